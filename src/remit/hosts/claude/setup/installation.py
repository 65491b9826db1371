"""Claude Code as an `Installation`."""

from collections.abc import Mapping

from remit.base.edits import Edit
from remit.hosts.claude.callers import DEFAULT_AGENT
from remit.hosts.claude.host import ClaudeCode
from remit.hosts.claude.launches import mod_folder
from remit.hosts.claude.settings import settings_files
from remit.hosts.claude.setup import mod, registration
from remit.hosts.claude.setup.trial import sample, sample_write
from remit.hosts.claude.wiring import managed
from remit.hosts.common.entries import entries_in, with_entries
from remit.hosts.common.hook_line import hook_line
from remit.hosts.common.hooks_file import HooksFile
from remit.hosts.common.settings import read_settings
from remit.hosts.common.source import fallback_for
from remit.hosts.installation import Installation, Sample
from remit.hosts.protocol import Host
from remit.model.events import Json


class ClaudeInstallation(Installation):
    name = "claude"
    scopes = ("local", "project", "user", "managed")
    personal_files = (registration.PERSONAL_SETTINGS, f".claude/{mod_folder('local')}")

    def __init__(self, shell: Mapping[str, str]) -> None:
        environment = {name: shell[name] for name in shell.keys() - {"REMIT", "CLAUDE_PID"}}
        self.host: Host = ClaudeCode(environment)

    def settings_files(self) -> dict[str, str]:
        scopes: dict[str, str] = {}
        for scope, path in settings_files(self.host.locations):
            scopes.setdefault(path, scope)  # in the home folder, the project's file is the user's
        return scopes

    def is_registered_in(self, path: str) -> bool:
        return bool(entries_in(read_settings(path)))

    def registering(self, scope: str, if_missing: str | None = None) -> Edit:
        file = HooksFile(registration.settings_path(scope, self.host.locations))
        fallback = fallback_for(scope, file.settings, if_missing)
        return file.registering(registration.expected_entries(scope, fallback))

    def unregistering(self, path: str) -> Edit:
        return HooksFile(path).registering([])

    def companions(self, scope: str) -> list[Edit] | None:
        return mod.edits(scope, self.host.locations)

    def remove_companions(self, scope: str) -> str | None:
        return mod.remove(scope, self.host.locations)

    def managed_settings(self) -> Json:
        return with_entries({}, registration.expected_entries("managed"))

    def roll_out_steps(self) -> list[str]:
        return managed.roll_out_steps(self.host.locations)

    def plugin_removal(self) -> str | None:
        is_enabled = registration.plugin_entries(self.host.locations)
        return "claude plugin uninstall remit" if is_enabled else None

    def sample_writes(self, scope: str) -> list[Sample]:
        return [
            sample(
                f"A subagent ({agent_type}) tries to write notes.txt",
                hook_line(registration.HOOKS, scope, "PreToolUse"),
                sample_write(self.host.locations.root, agent_type),
                self.host.environment,
            )
            for agent_type in (DEFAULT_AGENT, "Explore")
        ]
