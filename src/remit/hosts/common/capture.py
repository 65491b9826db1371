"""Saving what the client gave its hooks, for people who write their own."""

import re
from pathlib import Path

from remit.probe import HookCall


def save(calls: list[HookCall], folder: Path) -> int:
    """Each input exactly as it came, and the names of the variables. Overwrites no other run's."""
    if not calls:
        return 0
    run = str(calls[0].payload["session_id"])[:8]
    for number, call in enumerate(calls, 1):
        payload = call.payload
        caller = "subagent" if "agent_id" in payload else "main"
        parts = (run, f"{number:02}", payload["hook_event_name"], payload.get("tool_name"), caller)
        name = re.sub(r"[^\w-]", "_", "-".join(filter(None, parts)))
        (folder / f"{name}.json").write_bytes(call.stdin.encode())
    names = sorted({name for call in calls for name in call.environment})
    (folder / f"{run}-environment.txt").write_bytes("".join(f"{one}\n" for one in names).encode())
    return len(calls)
