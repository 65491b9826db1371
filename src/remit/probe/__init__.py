"""Run the real Claude Code client against a scripted API: no key, no tokens, no network.

    with Workspace(client) as workspace:
        workspace.write(".claude/settings.json", {"hooks": ...})
        result = workspace.run([spawn("scout")], {"scout": [bash("touch x"), "my report"]})
        assert result.outcomes("scout")[0].is_error

See docs/dev/testing-hooks.md.
"""

from remit.probe.results import HookCall, Outcome, Request, Result
from remit.probe.scripts import bash, call, marker, spawn
from remit.probe.workspace import Workspace

__all__ = [
    "HookCall",
    "Outcome",
    "Request",
    "Result",
    "Workspace",
    "bash",
    "call",
    "marker",
    "spawn",
]
