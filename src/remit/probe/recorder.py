"""A hook that saves what it is given, and the reading of what it saved."""

import json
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
_PROGRAM = """\
import json, os, sys, time
name = f"{sys.argv[1]}/{time.time_ns()}-{os.getpid()}"
with open(name, "w") as file:
    json.dump({"stdin": sys.stdin.buffer.read().decode(), "environment": dict(os.environ)}, file)
os.rename(name, name + ".json")
"""


def settings(events: Iterable[str], folder: Path) -> Json:
    program = folder / "record.py"
    program.write_text(_PROGRAM)
    command = shlex.join([sys.executable, "-I", "-S", str(program), str(folder)])
    handlers = [{"hooks": [{"type": "command", "command": command}]}]
    return {"hooks": dict.fromkeys(events, handlers)}


def calls(folder: Path) -> list[HookCall]:
    return [HookCall(**json.loads(path.read_bytes())) for path in sorted(folder.glob("*-*.json"))]
