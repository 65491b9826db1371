"""Files that changed during an agent's scripts, and that its role may not change."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from remit.base import folders, paths
from remit.guards.access.facts import DiskFacts
from remit.guards.collisions.isolation import Bounds
from remit.guards.context import Context
from remit.ledger.changes.record import ChangedFile
from remit.ledger.changes.store import stamp_of, status_of
from remit.ledger.session import Session, file_name
from remit.model.effects import Unproven, Write
from remit.model.events import Event, ToolCall
from remit.model.roles import Role
from remit.model.verdicts import Verdict


def may_write(role: Role, path: str, event: Event, context: Context) -> bool:
    facts, write = DiskFacts(event, context), Write(path, follows_link=False)
    return all(facts.is_writable(limit, write) for limit in role.limits)


def among(files: Iterable[ChangedFile], role: Role, event: Event, context: Context) -> list[str]:
    """No call named these, so the hook could not judge them. A shared change blames nobody."""
    seen = [file.path for file in files if file.only_seen and not file.is_shared]
    bounds = Bounds(event, context)

    def is_forbidden(path: str) -> bool:
        if bounds.is_outside(path) or bounds.holding(path):
            return True
        return role.is_restricted and (
            context.protected.covers(path) or not may_write(role, path, event, context)
        )

    return list(filter(is_forbidden, seen))


def stamp_protected(call: ToolCall, verdict: Verdict, session: Session, context: Context) -> None:
    """Before a script runs unconfined. The record leaves these out where git ignores them."""
    runs_script = any(step.has(Unproven) and not step.sandboxed for step in verdict.steps)
    if runs_script and call.command and context.host.reports_call_ends and not verdict.confinement:
        session.write(_stamps_file(call), json.dumps({"version": 1, "stamps": _stamps(context)}))


def protected_changed(call: ToolCall, session: Session, context: Context) -> list[str]:
    if not (stored := session.read(_stamps_file(call))):
        return []
    Path(session.folder, _stamps_file(call)).unlink(missing_ok=True)
    before, now = json.loads(stored)["stamps"], _stamps(context)
    return sorted(path for path in before | now if before.get(path) != now.get(path))


def _stamps(context: Context) -> dict[str, str]:
    """Of the project's protected files. Those in home change with every other session."""
    root, own = context.locations.root, (folders.PACKAGE, folders.state(), folders.cache())
    tops = [
        path
        for path in context.protected.paths
        if paths.is_within(root, path) and path not in own and root != context.locations.home
    ]
    below = [
        f"{folder}/{name}" for top in tops for folder, _, names in os.walk(top) for name in names
    ]
    return {path: stamp_of(status) for path in tops + below if (status := status_of(path))}


def _stamps_file(call: ToolCall) -> str:
    return f"stamps-{file_name(call.id)}"
