"""Codex as an `Installation`."""

from collections.abc import Mapping

from msgspec.structs import replace

from remit.base.edits import Edit
from remit.hosts.codex.host import Codex
from remit.hosts.codex.setup.places import with_entries_in_place
from remit.hosts.codex.setup.registration import HOOKS, HOW_TO_TRUST, hooks_files, hooks_path
from remit.hosts.codex.setup.trial import sample, sample_write
from remit.hosts.common.entries import entries_for, entries_in
from remit.hosts.common.hook_line import fallback_of, hook_line
from remit.hosts.common.hooks_file import HooksFile
from remit.hosts.common.settings import read_settings
from remit.hosts.common.source import fallback_for
from remit.hosts.installation import Installation, Sample


class CodexInstallation(Installation):
    name = "codex"
    scopes = ("project", "user")  # it has no personal file in a project
    activation = f"Codex skips the hook without a word until you trust it. {HOW_TO_TRUST}"

    def __init__(self, shell: Mapping[str, str]) -> None:
        self.host = Codex({name: shell[name] for name in shell.keys() - {"REMIT"}})

    def settings_files(self) -> dict[str, str]:
        return hooks_files(self.host)

    def is_registered_in(self, path: str) -> bool:
        return bool(entries_in(read_settings(path)))

    def registering(self, scope: str, if_missing: str | None = None) -> Edit:
        file = HooksFile(hooks_path(scope, self.host))
        fallback = fallback_for(scope, file.settings, if_missing)
        if commands := [entry.command for entry in entries_in(file.settings)]:
            # Another source would change the line, and so cost every teammate their trust.
            fallback = replace(fallback, source=fallback_of(commands).source)
        return file.registering(entries_for(HOOKS, scope, fallback), with_entries_in_place)

    def unregistering(self, path: str) -> Edit:
        return HooksFile(path).registering([], with_entries_in_place)

    def sample_writes(self, scope: str) -> list[Sample]:
        return [
            sample(
                f"A subagent ({agent_type}) tries to write notes.txt",
                hook_line(HOOKS, scope, "PreToolUse"),
                sample_write(self.host.locations.root, agent_type),
                self.host.environment,
            )
            for agent_type in ("default", "explorer")
        ]
