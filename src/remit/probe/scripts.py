"""What the scripted model says.

A script is a list of turns. A turn is a string (text, which ends the model's turn), a tool call,
a list of parallel tool calls, or a function that takes the request and returns one of those. A
finished script answers "done". A conversation plays the script whose marker it was sent last.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

from remit.probe.results import Json, Request

Reply = str | Json | list[Json]
Turn = Reply | Callable[[Request], Reply]
Script = Sequence[Turn]

SIDE = "side"  # requests that belong to no script, such as those for a session's title

_MARKER = re.compile(r"\[\[script:([\w.-]+)\]\]")


def marker(name: str) -> str:
    """Text that makes the conversation which receives it play the script `name`."""
    text = f"[[script:{name}]]"
    if not _MARKER.fullmatch(text):
        raise ValueError(f"a script's name is made of letters, digits, '_', '.' and '-': {name!r}")
    return text


def call(tool: str, /, **tool_input: Any) -> Json:
    return {"type": "tool_use", "name": tool, "input": tool_input}


def bash(command: str, **extra: Any) -> Json:
    return call("Bash", command=command, **extra)


def spawn(script: str, /, **extra: Any) -> Json:
    """Start a foreground general-purpose agent on `script`. `key=None` leaves a key out."""
    fields = {
        "description": script,
        "prompt": marker(script),
        "subagent_type": "general-purpose",
        "run_in_background": False,
        **extra,
    }
    return call("Agent", **{key: value for key, value in fields.items() if value is not None})


def named_in(text: str) -> list[str]:
    return _MARKER.findall(text)


def blocks_of(reply: Reply) -> list[Json]:
    if isinstance(reply, str):
        return [{"type": "text", "text": reply}]
    return reply if isinstance(reply, list) else [reply]
