"""Turns that call Codex's tools. `call` reaches any other: see `responses.item`."""

from typing import Any

from remit.probe.results import Json, Request
from remit.probe.scripts import Turn, call, marker


def bash(command: str, **extra: Any) -> Json:
    return call("exec_command", cmd=command, **extra)


def patch(*lines: str) -> Json:
    return call("apply_patch", input="\n".join(["*** Begin Patch", *lines, "*** End Patch"]))


def spawn(script: str, /, **extra: Any) -> Json:
    """Start an agent with no history on `script`, and go on. `key=None` leaves a key out."""
    fields = {"task_name": script, "message": marker(script), "fork_turns": "none", **extra}
    return call("spawn_agent", **{key: value for key, value in fields.items() if value is not None})


def wait(seconds: int = 120) -> Turn:
    """Until main has one more message or report. Codex would wait in vain for one that it has."""

    def turn(request: Request) -> Json:
        news = sum(item["type"] == "agent_message" for item in request.body["input"])
        waits = sum(one.tool in ("wait_agent", "list_agents") for one in request.outcomes)
        if news > waits:
            return call("list_agents")
        return call("wait_agent", timeout_ms=seconds * 1000)

    return turn
