"""Remit's entries among the `hooks` of a JSON file."""

import copy
import re
from typing import Any, NamedTuple

from remit.hosts.common.fallback import USUAL, Fallback
from remit.hosts.common.hook_line import HookTable, fallback_of, hook_line, is_hook_line, is_marked
from remit.model.events import Json

TIMEOUT_SECONDS = 60


class Entry(NamedTuple):
    event: str
    matcher: str | None
    handler: Json

    @property
    def command(self) -> str:
        return str(self.handler["command"])


def entries_for(table: HookTable, scope: str, fallback: Fallback = USUAL) -> list[Entry]:
    """What this install registers at `local`, `project`, `user`, `plugin` or `managed` scope."""
    entries = []
    for event, matcher in table.events.items():
        command = hook_line(table, scope, event, fallback)
        handler = {"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}
        if event in table.tool_calls and table.blocks_on_failure:
            handler["onFailure"] = "block"  # or a hook that is killed lets the call through
        entries.append(Entry(event, matcher, handler))
    return entries


def entries_in(settings: Json) -> list[Entry]:
    """Remit's own entries, whichever install or release wrote them. Any shape of file will do."""
    hooks = settings.get("hooks")
    return [
        Entry(event, group.get("matcher"), handler)
        for event, groups in (hooks.items() if isinstance(hooks, dict) else ())
        for group in tables(groups)
        for handler in tables(group.get("hooks"))
        if is_ours(handler)
    ]


def with_entries(settings: Json, entries: list[Entry]) -> Json:
    """A copy in which these are Remit's only entries. All else stays as it is, and where it is."""
    present = entries_in(settings)
    if len(present) == len(entries) and all(entry in present for entry in entries):
        return settings
    settings = copy.deepcopy(settings)
    hooks = settings.setdefault("hooks", {})
    emptied = {entry.event for entry in present}
    for event in emptied:
        hooks[event] = [group for group in hooks[event] if _remains_without_ours(group)]
    for event, matcher, handler in entries:
        group = {"matcher": matcher, "hooks": [handler]} if matcher else {"hooks": [handler]}
        hooks.setdefault(event, []).append(group)
    for event in emptied:
        if not hooks[event]:
            del hooks[event]
    if not hooks:
        del settings["hooks"]
    return settings


def are_outdated(entries: list[Entry], expected: list[Entry]) -> bool:
    """Whether Remit wrote any of these otherwise than this install would."""
    written = {_any_python(entry.command) for entry in entries if is_marked(entry.command)}
    return not written <= {_any_python(entry.command) for entry in expected}


def are_standard(entries: list[Entry], table: HookTable, scope: str) -> bool:
    """Whether this install would write each of their commands, to the letter."""
    commands = [entry.command for entry in entries]
    expected = entries_for(table, scope, fallback_of(commands))
    return set(commands) <= {entry.command for entry in expected}


def _any_python(command: str) -> str:
    """An environment's `python` and `python3` are one program."""
    return re.sub(r"/python[\d.]*", "/python", command)


def _remains_without_ours(group: Any) -> bool:
    if not isinstance(group, dict) or not any(map(is_ours, tables(group.get("hooks")))):
        return True
    group["hooks"] = [handler for handler in group["hooks"] if not is_ours(handler)]
    return bool(group["hooks"])


def is_ours(handler: object) -> bool:
    command = handler.get("command") if isinstance(handler, dict) else None
    return isinstance(command, str) and is_hook_line(command)


def tables(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
