"""Sessions of the real Claude Code client."""

import os
from collections.abc import Mapping, Sequence

from remit.probe import messages, recorder
from remit.probe.api import Billing, ScriptedApi
from remit.probe.base_workspace import API_KEY, BaseWorkspace
from remit.probe.results import MAIN, Result
from remit.probe.scripts import Script, marker
from remit.probe.user import User


class Workspace(BaseWorkspace):
    _PROGRAM = "Claude Code's `claude`"
    _CONFIG = ".claude"

    def _prepare(self) -> None:
        self.environment["CLAUDE_CONFIG_DIR"] = str(self.config)
        self.environment["CLAUDE_CODE_TMPDIR"] = self.environment["TMPDIR"]
        answers_to_first_run = {
            "hasCompletedOnboarding": True,
            "bypassPermissionsModeAccepted": True,
            "customApiKeyResponses": {"approved": [API_KEY[-20:]], "rejected": []},
            "projects": {str(self.project): {"hasTrustDialogAccepted": True}},
        }
        self.write(self.config / ".claude.json", answers_to_first_run)

    def run(
        self,
        main: Script = (),
        scripts: Mapping[str, Script] | None = None,
        *,
        allow: Sequence[str] = (),
        arguments: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
        prompts: Sequence[str] = (marker(MAIN),),
        interactive: bool = False,
        answers: Sequence[bool] = (),
        capture: Sequence[str] = recorder.EVENTS,
        billing: Billing | None = None,
        cwd: str | os.PathLike[str] = ".",
        timeout: float = 60,
    ) -> Result:
        """Run one session. Every process that it started has ended when this returns.

        allow:    permission rules to grant, so that a denial can only be a hook's.
        prompts:  what the user says, in turn. With none, `arguments` can be a subcommand.
        answers:  in a terminal, yes or no to each permission prompt, in turn.
        capture:  the hook events to record in the result.
        billing:  takes a request and gives the token counts to bill for it.
        """
        api = ScriptedApi(messages, {**(scripts or {}), MAIN: main}, billing)
        user = User(prompts, interactive, answers)
        records = self._new_records()
        # A terminal session would start in auto mode. `--permission-mode` still chooses it.
        permissions = {"allow": list(allow), "defaultMode": "default"}
        settings = {**recorder.settings(capture, records), "permissions": permissions}
        options = ["--settings", str(self.write(records / "settings.json", settings))]

        def launch(url: str) -> tuple[list[str], dict[str, str]]:
            return [*(options if prompts else []), *arguments, *user.arguments], {
                **(environment or {}),
                "ANTHROPIC_BASE_URL": url,
                "ANTHROPIC_API_KEY": API_KEY,
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            }

        return self._session(launch, api, user, records, cwd, timeout)
