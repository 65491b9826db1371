"""Codex as an `Inspection`."""

import os
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from pathlib import Path

from remit.base.files import contents_of
from remit.base.text import quoted
from remit.hosts.codex.checks import entries, live, survey
from remit.hosts.codex.host import Codex
from remit.hosts.codex.settings import codex_home
from remit.hosts.codex.setup.registration import HOOKS, hooks_files
from remit.hosts.codex.setup.trial import sample, sample_write
from remit.hosts.codex.transcripts import opening
from remit.hosts.common.entries import are_standard
from remit.hosts.common.hook_line import PORTABLE_SCOPES, is_hook_line
from remit.hosts.common.locations import CONFIG_VARIABLE
from remit.hosts.common.payloads import table
from remit.hosts.common.rewriters import mentions_rewriting
from remit.hosts.installation import Registration, Roles, Sample
from remit.hosts.protocol import Host
from remit.model.events import Event
from remit.model.findings import Finding, fault, ok, warning
from remit.model.roles import Role

_SESSIONS_EXAMINED = 200  # Codex files them by day, not by project


class CodexInspection:
    top_model = "opus"
    modest_model = "sonnet"
    hookless_flags = "--disable hooks"
    reports_call_ends = True

    def __init__(self, shell: Mapping[str, str], client_path: Path | None) -> None:
        self.host: Host = Codex(shell)
        self._client_path = client_path
        self._sources = entries.sources_of(self.host)

    @cached_property
    def _survey(self) -> survey.Survey:
        return survey.take(self.host, self._client_path)

    @property
    def client_version(self) -> str:
        return self._survey.version

    def registrations(self) -> list[Registration]:
        return [
            Registration(
                one.path,
                one.scope,
                one.scope in PORTABLE_SCOPES,
                one.repair,
                are_standard(one.entries, HOOKS, one.scope),
                partial(self._samples, one),
            )
            for one in self._sources
        ]

    def _samples(
        self, source: entries.Source, scratch: str, variables: Mapping[str, str]
    ) -> Iterator[Sample]:
        """An empty project shows that it can deny at all; this one, that it reads its policy."""
        shell = {name: value for name, value in variables.items() if name != "REMIT"}
        empty = shell | {CONFIG_VARIABLE: scratch + "/config"}
        write, here = sample_write(scratch), sample_write(self.host.locations.launch)
        for command in (entry.command for entry in source.entries if entry.event == "PreToolUse"):
            yield sample("a subagent's patch", command, write, empty)
            yield sample("main's patch", command, sample_write(scratch, None), empty)
            for line in ("echo x > f", "git log | head"):
                call = write | {"tool_name": "Bash", "tool_input": {"command": line}}
                yield sample(f"a subagent's `{line}`", command, call, empty)
            yield sample("a subagent's patch in this project", command, here, shell)

    def session_start(self) -> Event:
        model = self._survey.config.get("model") or ""
        return self.host.event({"hook_event_name": "SessionStart", "model": model})

    def last_session(self) -> float:
        files = Path(codex_home(self.host.environment)).glob("sessions/*/*/*/*.jsonl")
        for file in sorted(files, reverse=True)[:_SESSIONS_EXAMINED]:
            if opening(str(file)).get("cwd") == self.host.locations.launch:
                return os.path.getmtime(file)
        return 0

    def how_to_unset(self, variable: str) -> str:
        return f"Run `unset {variable}`, and remove it from your shell's profile."

    def check_settings_files(self) -> Iterator[Finding]:
        ours = [source.path for source in self._sources]
        marked = [one for one in hooks_files(self.host) if contents_of(one).startswith(BOM_UTF8)]
        for path in marked:
            text = f"Codex ignores {self.host.locations.shown(path)}: it has a byte-order mark."
            yield (fault if path in ours else warning)(text, "Save it as UTF-8 without one.")
        for complaint in self._survey.complaints:
            if not any(path in complaint for path in marked):
                yield warning(f"Codex says: {complaint}.", "Mend that in the file.")

    def check_registration(self, deadline: float) -> Iterable[Finding]:
        return entries.check(self.host, self._sources, self._survey, deadline)

    def check_switches(self, is_main_limited: bool) -> Iterator[Finding]:
        for key in ("hooks", "codex_hooks"):
            if table(self._survey.config, "features").get(key) is False:
                yield fault(
                    f"`[features] {key} = false` switches every hook off.",
                    "Remove it from Codex's config.toml: yours, or the project's.",
                )

    def check_other_hooks(self) -> Iterator[Finding]:
        where, variables = self.host.locations, self.host.environment
        for hook in self._survey.hooks:
            command = hook.command or ""
            if hook.event_name != "preToolUse" or is_hook_line(command):
                continue
            if mentions_rewriting({"command": command}, variables, where.launch, variables):
                yield warning(
                    f"{quoted(command)} in {where.shown(hook.source_path)} may rewrite calls. "
                    "Remit judges them as they were before.",
                    "Make sure that it adds nothing which the policy would deny.",
                )

    def check_client(self, agent_roles: list[Role]) -> Iterator[Finding]:
        found = self._survey
        if found.failure:
            yield warning(f"Codex could not be asked: {found.failure}.", "Pass --client PATH.")
        else:
            yield ok(f"Codex {found.version}, at {self.host.locations.shown(str(found.client))}.")

    def check_live(
        self, roles_on: Callable[[Host], Roles], tell: Callable[[str], None], capture: Path | None
    ) -> Iterable[Finding]:
        if not self._survey.client:
            return [fault("There is no client.", "Install Codex, or pass --client PATH.")]
        registered = [entry for source in self._sources for entry in source.entries]
        return live.prove(self._survey.client, self.host, registered, roles_on, tell, capture)
