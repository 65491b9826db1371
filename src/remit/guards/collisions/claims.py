"""A running agent's claim on the files that it has changed."""

import os
import time

from remit.guards.changes.reach import checkout_of
from remit.guards.changes.watch import open_calls
from remit.guards.collisions import family, wording
from remit.guards.collisions.targets import Target, targets
from remit.guards.context import Context
from remit.ledger.changes.record import Agent, ChangedFile, Kind, Record
from remit.ledger.changes.store import same
from remit.model.denials import Denial
from remit.model.effects import Manner, Replays, Step
from remit.model.events import ToolCall

# An agent that the user stops sends no event.
IDLE_SECONDS = 10 * 60


def judge(
    call: ToolCall, steps: list[Step], record: Record, context: Context
) -> tuple[Denial | None, list[str]]:
    """The denial, or else a warning for each claimed file that the call amends."""
    caller = call.caller.id or ""
    # A folder costs nobody anything, and `undo` and `apply` keep what others did.
    found = [
        target
        for target in targets([step for step in steps if not step.sandboxed])
        if not (target.write.makes_folder or isinstance(target.write, Replays))
    ]
    if not found:
        return None, []
    warnings = []
    for agent in record.agents(os.path.commonpath([one.path for one in found])).values():
        claimed = filter(_is_claimed, agent.files.values())
        hits = [(one, file) for file in claimed for one in found if _hits(one, file)]
        if not hits or agent.id == caller or not _is_running(agent, record):
            continue
        if agent.id in family.ancestors(caller, call, context):
            continue
        who = wording.agent(agent.id, agent.type)
        for target, file in hits:
            amends = target.write.manner is Manner.AMENDS
            if (amends and target.tree) or not _is_still_there(file, record):
                continue
            shown = context.locations.shown(file.path)
            if not amends:
                return wording.claimed(call, target.step, shown, who, is_gone=not file.after), []
            warnings.append(wording.also_changed(shown, who))
    return None, warnings


def _is_claimed(file: ChangedFile) -> bool:
    return any(not (change.shared_with or change.is_undone) for change in file.changes)


def _is_still_there(file: ChangedFile, record: Record) -> bool:
    """Main or the user may have restored, removed or brought back the file since."""
    now = record.store.capture(file.path)
    return bool(now) == bool(file.after) and not same(now, file.before)


def _hits(target: Target, file: ChangedFile) -> bool:
    if not target.reaches(file.path):
        return False
    if target.path == file.path:
        return True
    if not target.is_gits:
        return file.kind is not Kind.DELETED
    # A new file is taken to be untracked. It may have been staged, so a restore counts for it too.
    is_spared = target.write.manner is Manner.REMOVES_UNTRACKED and file.kind is not Kind.ADDED
    return not is_spared and checkout_of(os.path.dirname(file.path)) == checkout_of(target.path)


def _is_running(agent: Agent, record: Record) -> bool:
    active = record.last_active(agent.id)
    return active is not None and (
        time.time() - active < IDLE_SECONDS
        or any(call.agent == agent.id and call.is_command for call in open_calls(record))
    )
