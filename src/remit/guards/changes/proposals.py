"""Keeping an edit that its agent's role does not permit, for someone else to apply."""

import os
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from remit.base import paths
from remit.guards import access
from remit.guards.changes.merging import ConflictError, File, load, merge
from remit.guards.changes.reach import Scope
from remit.guards.context import Context
from remit.ledger.changes.journal import Proposed
from remit.ledger.changes.record import ChangedFile, Record
from remit.ledger.changes.store import FILE, Store, Version
from remit.model.edits import Edit
from remit.model.effects import Read, Write
from remit.model.events import ToolCall
from remit.model.verdicts import Verdict

_KEPT = (
    "It is kept as a proposal, and your parent will be told: go on, and say in your report what "
    "it is for. The file has not changed, so an edit cannot build on this one. Edits to other "
    "places add up; to revise it, send the whole file with {write}."
)
_REST = " Its changes to files that you may change were not made either, so send those again."
_CLASHES = (
    "It is not kept, as it clashes with your earlier proposal for this file, which stands. To "
    "revise that, send the whole file with {write}."
)


def keep(call: ToolCall, verdict: Verdict, context: Context) -> None:
    """Where that fails, the denial stays as it is, and asks for the change in words."""
    denial, session = verdict.denial, context.enforced_session
    if not (session and call.caller.id and denial and denial.rule == "write"):
        return
    edits = context.host.edits(call)
    if not (refused := _refused(edits, call, verdict, context)):
        return
    tool = context.host.traits.write_tool
    with suppress(OSError), session.lock("proposals.lock"):
        try:
            if _propose(call, refused, Record(session), context):
                advice = _KEPT.format(write=tool) + _REST * (len(refused) < len(edits))
                verdict.objection = replace(denial, advice=advice)
        except ConflictError:
            verdict.objection = replace(denial, advice=_CLASHES.format(write=tool))


def _refused(
    edits: list[Edit], call: ToolCall, verdict: Verdict, context: Context
) -> dict[str, Edit]:
    """By real path, those that the role may not make. Empty if one can be no proposal."""
    if not edits:
        return {}
    objections = access.all_objections(verdict.caller, call, verdict.steps, context)
    objected = [one.effect.path for one in objections if isinstance(one.effect, Write)]
    touched = [one for step in verdict.steps for one in step.effects]
    named = [one.path for one in touched if isinstance(one, Read | Write)]
    scope, protected = Scope(context), context.protected
    for path in (spelling for one in named if one for spelling in paths.spellings(one)):
        if protected.covers(path) or scope.is_secret(path) or ".git" in path.casefold().split("/"):
            return {}
    objected_to = {os.path.normpath(path) for path in objected if path}
    for ends in ({edit.path, edit.moved_from} for edit in edits if edit.moved_from):
        if ends & objected_to:  # half of a move would lose the file
            objected_to |= ends
    chosen = [edit for edit in edits if edit.path in objected_to]
    refused = {paths.resolve(edit.path, follows_link=bool(edit.change)): edit for edit in chosen}
    are_files = all(os.path.isfile(path) or not os.path.lexists(path) for path in refused)
    return refused if are_files and len(refused) == len(chosen) else {}


def _propose(call: ToolCall, edits: dict[str, Edit], record: Record, context: Context) -> bool:
    """All of them, or none."""
    entries = record.journal.read(next(iter(edits)))
    if call.id and any(isinstance(one, Proposed) and one.call == call.id for one in entries):
        return True  # another registration was first
    earlier = record.agent(call.caller.id or "").proposals
    proposals = [_proposal(call, path, edit, earlier, record.store) for path, edit in edits.items()]
    if not all(proposals):
        return False
    record.join(call, context.locations.root)
    record.journal.add(filter(None, proposals))
    return True


def _proposal(
    call: ToolCall, path: str, edit: Edit, earlier: dict[str, ChangedFile], store: Store
) -> Proposed | None:
    """None if the edit does not fit, or its file is too large to keep."""
    agent, origin = (
        call.caller.id or "",
        paths.resolve(edit.moved_from) if edit.moved_from else path,
    )
    before, source, prior = store.capture(path), store.capture(origin), earlier.get(origin)
    if any(version and not version.is_kept for version in (before, source)):
        return None
    if edit.change is None:
        return Proposed(agent, path, before, None, call.id) if before or prior else None
    found = load(source, store)
    if prior and not edit.is_whole:
        proposed = merge(load(prior.before, store), found, load(prior.after, store))
        data: bytes | None = _added_up(edit.change, found, proposed)
    else:
        data = edit.change(found.data if found else b"")
    if data is None or not (blob := store.put(data)):
        return None
    after = replace(source, blob=blob) if source else Version(FILE, blob)
    moved_from = (prior and prior.renamed_from) or (origin if edit.moved_from else None)
    return Proposed(agent, path, before, after, call.id, moved_from)


def _added_up(
    change: Callable[[bytes], bytes | None], found: File | None, proposed: File | None
) -> bytes:
    """The earlier proposal, with an edit that was most likely written for the file on disk."""
    if found and proposed and (edited := change(found.data)) is not None:
        with suppress(ConflictError):  # as git finds even for neighbouring lines
            if both := merge(found, proposed, replace(found, data=edited)):
                return both.data
    if not proposed or (data := change(proposed.data)) is None:
        raise ConflictError
    return data
