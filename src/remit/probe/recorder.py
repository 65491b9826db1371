"""A hook that saves what it is given, and the reading of what it saved."""

import marshal
import os
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path

from remit.probe.results import HookCall, Json

EVENTS = (
    "SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure",
    "SubagentStart", "SubagentStop", "Stop",
)  # fmt: skip

# One file for each call, renamed into place, so that parallel or killed hooks tear nothing.
# It starts for every event, and importing `json` and `os` would take most of its time.
_PROGRAM = """\
import marshal, posix, sys, time
name = f"{sys.argv[1]}/{time.time_ns()}-{posix.getpid()}"
with open(name, "wb") as file:
    marshal.dump((sys.stdin.buffer.read(), posix.environ), file)
posix.rename(name, name + ".call")
"""


def command(folder: Path) -> str:
    program = folder / "record.py"
    program.write_text(_PROGRAM)
    return shlex.join([sys.executable, "-I", "-S", str(program), str(folder)])


def settings(events: Iterable[str], folder: Path) -> Json:
    handlers = [{"hooks": [{"type": "command", "command": command(folder)}]}]
    return {"hooks": dict.fromkeys(events, handlers)}


def calls(folder: Path) -> list[HookCall]:
    return [_read(path) for path in sorted(folder.glob("*.call"))]


def _read(path: Path) -> HookCall:
    stdin, variables = marshal.loads(path.read_bytes())
    environment = {os.fsdecode(name): os.fsdecode(value) for name, value in variables.items()}
    return HookCall(stdin=stdin.decode(), environment=environment)
