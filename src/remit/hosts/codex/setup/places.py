"""Changing Remit's entries without moving another hook: Codex keys its trust by position."""

import copy
from typing import Any

from remit.hosts.common.entries import Entry, entries_in, is_ours, tables
from remit.model.events import Json

_EMPTY_GROUP: Json = {"hooks": []}
_IDLE_HANDLER = {"type": "command", "command": "true # keeps the next hook's place, and its trust"}


def with_entries_in_place(settings: Json, entries: list[Entry]) -> Json:
    """A copy in which these are Remit's only entries. A gap stays wherever a hook follows it."""
    settings = copy.deepcopy(settings)
    hooks = settings.setdefault("hooks", {})
    handlers = {entry.event: entry.handler for entry in entries}
    for event in dict.fromkeys(entry.event for entry in [*entries, *entries_in(settings)]):
        groups = hooks.setdefault(event, [])
        _replace(groups, handlers.get(event))
        if not groups:
            del hooks[event]
    if not hooks:
        del settings["hooks"]
    return settings


def _replace(groups: list[Any], handler: Json | None) -> None:
    sound = [group for group in tables(groups) if isinstance(group.get("hooks"), list)]
    unmatched = [group["hooks"] for group in sound if not group.get("matcher")]
    places = [
        *((row, index) for row in unmatched for index, one in enumerate(row) if is_ours(one)),
        *((row, row.index(_IDLE_HANDLER)) for row in unmatched if _IDLE_HANDLER in row),
        *((row, 0) for row in unmatched if not row),
    ]
    vacated = [group for group in sound if any(map(is_ours, group["hooks"]))]
    for group in vacated:
        group["hooks"][:] = [_IDLE_HANDLER if is_ours(one) else one for one in group["hooks"]]
    if handler and places:
        row, index = places[0]
        row[index : index + 1] = [handler]
    for group in vacated:
        _trim(group["hooks"], _IDLE_HANDLER)
        if not group["hooks"]:
            group.pop("matcher", None)
    _trim(groups, _EMPTY_GROUP)
    if handler and not places:
        groups.append({"hooks": [handler]})


def _trim(items: list[Any], gap: Json) -> None:
    while items[-1:] == [gap]:
        items.pop()
