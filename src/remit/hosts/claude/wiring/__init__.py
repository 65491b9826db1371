"""Claude Code as `Wiring`: the few of the doctor's checks that a running hook makes too."""

import re

from remit.hosts.claude.events import SPAWNS_AND_WRITERS
from remit.hosts.claude.wiring import mods, switches
from remit.hosts.claude.wiring.sources import Sources, shortfall
from remit.model.denials import PREFIX
from remit.model.events import ToolCall
from remit.model.findings import Finding, fault, warning

_REFUSALS = ("PreToolUse:", "<tool_use_error>")


class Wiring(Sources):
    def loss(self) -> Finding | None:
        entries = [entry for source in self.loaded for entry in source.entries]
        if any(one.event == "PreToolUse" and not shortfall(one, None) for one in entries):
            return next(switches.check_settings(self), None)
        fix = "Undo that (`git stash pop`, or switch back), or run `remit init`."
        return next(switches.check_files(self), fault("Remit's hook is no longer in them.", fix))

    def old_registrations(self) -> dict[str, Finding]:
        gains = (
            "tests that run in a sandbox instead of being denied, a record of what commands "
            "change, and a warning when a denial is overruled or the hook is dropped"
        )
        return {
            source.path: warning(
                f"The hook in {self.shown(source.path)} is from an earlier release. It works, but "
                f"renewing it adds {gains}.",
                source.repair,
            )
            for source in self.registrations
            if source.is_of_version_1
        }

    def overrulers(self) -> list[Finding]:
        return mods.loaded(self)

    def ran_unreported(self, call: ToolCall, answer: str) -> bool:
        """The answer has no mark of failure, so it counts only where a mod could be the cause."""
        is_refused = PREFIX in answer or answer.startswith(_REFUSALS)
        is_reported = re.fullmatch(SPAWNS_AND_WRITERS, call.tool)
        return not (is_refused or is_reported) and bool(self.overrulers())
