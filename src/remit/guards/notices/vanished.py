"""Policy files that were in force and are gone, as after `git stash -u` or a switch of branch."""

import os
from contextlib import suppress

from msgspec import Struct

from remit.base.text import printable
from remit.guards.context import Context
from remit.ledger import project
from remit.ledger.notes import Note
from remit.model.findings import Finding, fault, warning
from remit.model.locations import Locations


class _Policies(Struct):
    told: dict[str, list[str]] = {}  # for each file that has been in force, who knows it is gone


def start_afresh(locations: Locations, files: tuple[str, ...] = ()) -> None:
    """The user has chosen these files, so no other is missed."""
    with suppress(OSError), _note(locations).editing() as policies:
        policies.told = {path: [] for path in files if os.path.lexists(path)}


def findings(context: Context) -> list[Finding]:
    """One of several files is missed only until the user has been told."""
    with suppress(OSError):  # the state folder has a check of its own
        told = _note(context.locations).read().told
        missed = [path for path in told if not (context.policy.all_layers and told[path])]
        return [_finding(path, context) for path in missed if not os.path.lexists(path)]
    return []


def tell_once(audience: str, context: Context) -> list[str]:
    note = _note(context.locations)
    in_force: dict[str, list[str]] = {layer.path: [] for layer in context.policy.all_layers}

    def untold(told: dict[str, list[str]]) -> list[str]:
        return [path for path in told if audience not in told[path] and not os.path.lexists(path)]

    before = note.read().told
    if before | in_force == before and not untold(before):
        return []
    with note.editing() as policies:
        gone = untold(policies.told)
        policies.told |= in_force | {path: [*policies.told[path], audience] for path in gone}
    return [str(_finding(path, context)) for path in gone]


def _finding(path: str, context: Context) -> Finding:
    gone = f"The policy {printable(context.locations.shown(path))} is gone"
    fix = "If git took it, `git stash pop` or switch back."
    if context.policy.all_layers:
        return warning(f"{gone}, so its rules no longer apply.", fix)
    text = f"{gone}, so main is free and subagents are read-only."
    return fault(text, f"{fix} `remit init` writes a new one.")


def _note(locations: Locations) -> Note[_Policies]:
    """Of the launch folder, since the project's root can move when its policy goes."""
    return Note(project.notes(locations.launch), "policies", _Policies)
