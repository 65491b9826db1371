"""Claude Code as an `Inspection`. The modules beside this one do the work."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

from remit.hosts.claude.checks import client, entries, live, rewriters
from remit.hosts.claude.checks.configuration import Configuration
from remit.hosts.claude.checks.samples import samples
from remit.hosts.claude.host import ClaudeCode
from remit.hosts.claude.locations import store_name
from remit.hosts.claude.setup.registration import HOOKS
from remit.hosts.claude.wiring import mods, switches
from remit.hosts.common.entries import are_standard
from remit.hosts.common.hook_line import PORTABLE_SCOPES
from remit.hosts.installation import Registration, Roles
from remit.hosts.protocol import Host
from remit.model import tiers
from remit.model.events import Event
from remit.model.findings import Finding
from remit.model.roles import Role


class ClaudeInspection:
    top_model = "opus"
    modest_model = "sonnet"
    hookless_flags = "--bare, --safe-mode, --restricted or --setting-sources"

    def __init__(self, shell: Mapping[str, str], client_path: Path | None) -> None:
        self._config = Configuration(shell, client_path)
        where = self._config.locations
        # The settings were found by these, so a settings file's "env" must not move them.
        folders = {
            "HOME": where.home,
            "CLAUDE_CONFIG_DIR": where.config,
            "CLAUDE_PROJECT_DIR": where.launch,
        }
        self.host: Host = ClaudeCode(self._config.environment | folders)

    @property
    def client_version(self) -> str:
        return ".".join(map(str, self._config.client.version if self._config.client else ()))

    @property
    def reports_call_ends(self) -> bool:
        return not self._config.has_only_version_1

    def registrations(self) -> list[Registration]:
        return [
            Registration(
                source.path,
                source.scope,
                source.scope in PORTABLE_SCOPES,
                source.repair,
                are_standard(source.entries, HOOKS, source.scope),
                partial(samples, self._config, source),
            )
            for source in self._config.registrations
        ]

    def session_start(self) -> Event:
        setting, _ = self._config.setting("model")
        model = str(self.host.environment.get("ANTHROPIC_MODEL") or setting or "")
        if tiers.rank("model", model) is None:
            model = "opus"  # left to itself, main runs on it
        return self.host.event({"hook_event_name": "SessionStart", "model": model})

    def last_session(self) -> float:
        where = self.host.locations
        folder = Path(where.config, "projects", store_name(where.launch, self._config.environment))
        return max((file.lstat().st_mtime for file in folder.glob("*.jsonl")), default=0)

    def how_to_unset(self, variable: str) -> str:
        return switches.how_to_unset(self._config, variable)

    def check_settings_files(self) -> Iterable[Finding]:
        return switches.check_files(self._config)

    def check_registration(self, deadline: float) -> Iterable[Finding]:
        return entries.check(self._config, deadline)

    def check_switches(self, is_main_limited: bool) -> Iterable[Finding]:
        yield from switches.check_settings(self._config)
        yield from switches.check_environment(self._config, is_main_limited)

    def check_other_hooks(self) -> Iterable[Finding]:
        return [*mods.check(self._config), *rewriters.check(self._config)]

    def check_client(self, agent_roles: list[Role]) -> Iterable[Finding]:
        return client.check(self._config.client, agent_roles, self.host.locations)

    def check_live(
        self, roles_on: Callable[[Host], Roles], tell: Callable[[str], None], capture: Path | None
    ) -> Iterable[Finding]:
        return live.prove(self._config, roles_on, tell, capture)
