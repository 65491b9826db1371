"""Turns that call Codex's tools. `call` reaches any other: see `responses.item`."""

from typing import Any

from remit.probe.results import Json
from remit.probe.scripts import call, marker


def bash(command: str, **extra: Any) -> Json:
    return call("exec_command", cmd=command, **extra)


def patch(*lines: str) -> Json:
    return call("apply_patch", input="\n".join(["*** Begin Patch", *lines, "*** End Patch"]))


def spawn(script: str, /, **extra: Any) -> Json:
    """Start an agent with no history on `script`, and go on. `key=None` leaves a key out."""
    fields = {"task_name": script, "message": marker(script), "fork_turns": "none", **extra}
    return call("spawn_agent", **{key: value for key, value in fields.items() if value is not None})


def wait(seconds: int = 120) -> Json:
    """Until any one agent has ended its turn."""
    return call("wait_agent", timeout_ms=seconds * 1000)
