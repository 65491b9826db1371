"""Sessions of the real Codex CLI."""

import os
from collections.abc import Mapping, Sequence

import tomli_w

from remit.probe import recorder
from remit.probe.api import Billing, ScriptedApi
from remit.probe.base_workspace import API_KEY, BaseWorkspace
from remit.probe.codex import responses
from remit.probe.codex.app_server import Questioner
from remit.probe.results import MAIN, Json, Result
from remit.probe.scripts import Script, marker
from remit.probe.user import User

EVENTS = (
    "SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse",
    "SubagentStart", "SubagentStop", "Stop",
)  # fmt: skip
KEY_VARIABLE = "SCRIPTED_API_KEY"


class CodexWorkspace(BaseWorkspace):
    _PROGRAM = "`codex`"
    _CONFIG = ".codex"

    def _prepare(self) -> None:
        self.environment["CODEX_HOME"] = str(self.config)
        trust = {"projects": {str(self.project): {"trust_level": "trusted"}}}
        self.write(self.config / "config.toml", tomli_w.dumps(trust))

    def run(
        self,
        main: Script = (),
        scripts: Mapping[str, Script] | None = None,
        *,
        arguments: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
        sandbox: str = "workspace-write",
        trust_all: bool = True,
        capture: Sequence[str] = EVENTS,
        billing: Billing | None = None,
        cwd: str | os.PathLike[str] = ".",
        timeout: float = 60,
    ) -> Result:
        """Run `codex exec` once. Every process that it started has ended when this returns.

        trust_all: run hooks that nobody has trusted. Without it, no events are captured.
        """
        records = self._new_records()
        command = tomli_w.dumps({"command": recorder.command(records)}).strip()
        settings = [
            "model_provider=scripted",
            "model_providers.scripted.name=scripted",
            f"model_providers.scripted.env_key={KEY_VARIABLE}",
            # The home is under /tmp, and a real one is not writable. TMPDIR still is.
            "sandbox_workspace_write.exclude_slash_tmp=true",
            *(f'hooks.{event}=[{{hooks=[{{type="command",{command}}}]}}]' for event in capture),
        ]

        def launch(url: str) -> tuple[list[str], dict[str, str]]:
            address = f"model_providers.scripted.base_url={url}/v1"
            return [
                *("exec", "--skip-git-repo-check", "--sandbox", sandbox),
                *(["--dangerously-bypass-hook-trust"] if trust_all else []),
                *(f"--config={setting}" for setting in (*settings, address)),
                *arguments,
                marker(MAIN),
            ], {**(environment or {}), KEY_VARIABLE: API_KEY}

        api = ScriptedApi(responses, {**(scripts or {}), MAIN: main}, billing)
        return self._session(launch, api, User((), False, ()), records, cwd, timeout)

    def ask(
        self,
        calls: Mapping[str, Json],
        *,
        environment: Mapping[str, str] | None = None,
        cwd: str | os.PathLike[str] = ".",
        timeout: float = 30,
    ) -> tuple[dict[str, Json], str]:
        """Call methods of `codex app-server`. Returns its replies by method, and its stderr."""
        questioner, records = Questioner(calls), self._new_records()
        variables = {**(environment or {}), "CODEX_SQLITE_HOME": str(records)}
        api = ScriptedApi(responses, {})
        result = self._session(
            lambda _: (["app-server"], variables), api, questioner, records, cwd, timeout
        )
        return questioner.replies, result.stderr
