"""Why Claude Code would ignore a whole settings file."""

import json
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from remit.base.files import read_text
from remit.hosts.claude.events import TOOL_CALLS
from remit.hosts.common.payloads import table
from remit.model.events import Json

_TYPES = {
    "object": (dict,), "list": (list,), "number": (int, float), "string": (str,), "boolean": (bool,)
}  # fmt: skip
_NEEDED_BY_HANDLER = {"command": "command", "http": "url", "prompt": "prompt", "agent": "prompt"}
_ABSENT = object()


@cache
def known_keys() -> Json:
    return tomllib.loads(read_text(Path(__file__).with_name("settings_types.toml")))


def reasons(path: str) -> list[str]:
    """Empty for a file with no fault that is known to be fatal."""
    try:
        text = read_text(path, "replace")
        settings = json.loads(text if text.strip() else "{}")
    except OSError as error:
        return [f"it cannot be read ({error.strerror})"]
    except (ValueError, RecursionError) as error:
        return [f"it is not plain JSON ({error})"]
    if not isinstance(settings, dict):
        return ["it is not a JSON object"]
    return [*_wrong_values(settings), *_wrong_hooks(table(settings, "hooks"))]


def _wrong_values(settings: Json) -> Iterator[str]:
    for name, types in _TYPES.items():
        for key in known_keys()[name]:
            value = _at(settings, key)
            choices = known_keys()["choices"].get(key)
            if value is _ABSENT:
                continue
            if type(value) not in types:
                yield f"{key} must be a JSON {name}"
            elif choices and value not in choices:
                yield f"{key} must be one of: {', '.join(choices)}"
    if settings.get("cleanupPeriodDays") == 0:
        yield "cleanupPeriodDays must be at least 1"


def _at(value: Any, dotted_key: str) -> Any:
    for key in dotted_key.split("."):
        value = value.get(key, _ABSENT) if isinstance(value, dict) else _ABSENT
    return value


def _wrong_hooks(hooks: Json) -> Iterator[str]:
    """A bad entry is merely skipped, except at an event where it could have denied a call."""
    for event in TOOL_CALLS:
        groups = hooks.get(event, [])
        if not isinstance(groups, list):
            yield f"hooks.{event} must be a JSON list"
            continue
        for index, group in enumerate(groups):
            if problem := _wrong_group(group):
                yield f"hooks.{event}[{index}] {problem}"


def _wrong_group(group: object) -> str | None:
    if not isinstance(group, dict) or not isinstance(group.get("hooks"), list):
        return 'needs a list named "hooks"'
    if not isinstance(group.get("matcher", ""), str):
        return 'has a "matcher" that is not a string'
    for handler in group["hooks"]:
        if not isinstance(handler, dict) or not isinstance(handler.get("type"), str):
            return 'has a hook with no "type"'
        needed = _NEEDED_BY_HANDLER.get(handler["type"])
        if needed and not isinstance(handler.get(needed), str):
            return f'has a hook with no "{needed}" string'
        timeout = handler.get("timeout", 1)
        if type(timeout) not in _TYPES["number"] or timeout <= 0:
            return 'has a "timeout" that is not a positive number'
    return None
