"""`undo` and `apply`, from the record and back into it."""

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from remit.base.errors import RemitError
from remit.base.paths import is_within
from remit.changes import swapping
from remit.changes.plan import Plan, holds, plan
from remit.guards.changes.reach import Reach, Scope
from remit.guards.changes.watch import OpenCall, open_calls, watching
from remit.ledger.changes.journal import Began, Ended
from remit.ledger.changes.record import Agent, Record, all_records
from remit.sandbox.saved import Saved


class Outcome(Struct):
    agent: Agent  # as the run left it
    plan: Plan
    saved_in: str = ""


def catch_up(record: Record, agent_id: str, scope: Scope) -> Agent:
    """With what the agent's open calls have changed so far. One that was stopped leaves some."""
    if any(call.agent == agent_id for call in open_calls(record, abandoned=True)):
        with watching(record, scope.is_secret) as watch:
            watch.look([one for one in watch.calls.values() if one.agent == agent_id], late=True)
    return record.agent(agent_id)


def replay(
    record: Record, agent: Agent, named: Sequence[str], scope: Scope, *, is_undo: bool
) -> Outcome:
    with record.session.lock("replay.lock", math.inf):
        _settle(record, record.agent(agent.id))
        agent = catch_up(record, agent.id, scope)
        for path in named:
            if not any(is_within(path, file) for file in agent.files | agent.proposals):
                raise RemitError(f"Agent {agent.id} changed or proposed nothing at {path}.")
        paths = agent.pending(named, is_undo=is_undo)
        outcome = Outcome(agent, plan(agent, paths, named, record.store, is_undo=is_undo))
        if paths and not outcome.plan.obstacles:
            with _accounted_for(record, agent, paths, scope):
                outcome.saved_in = _carry_out(outcome.plan, record, agent)
            outcome.agent = record.agent(agent.id)
    return outcome


def _carry_out(plan: Plan, record: Record, agent: Agent) -> str:
    swaps, saved = plan.needed, Saved()
    drafts = swapping.drafts_for(swaps)
    results = {path: swap.new.version if swap.new else None for path, swap in plan.swaps.items()}
    record.journal.add([Began(agent.id, plan.is_undo, results, list(drafts.values()))])
    try:
        swapping.swap_all(swaps, drafts, saved)
    except (OSError, RemitError):
        record.journal.add([Ended(agent.id, plan.is_undo, [])])
        raise
    finally:
        saved.close()
    record.journal.add([Ended(agent.id, plan.is_undo, list(results))])
    swapping.remove_empty_folders(swaps, agent.root)
    return saved.folder if saved.paths else ""


def _settle(record: Record, agent: Agent) -> None:
    """Notes how far a run got before it was killed, so that either command can go on from there."""
    if began := agent.interrupted:
        for draft in began.drafts:
            Path(draft).unlink(missing_ok=True)
        done = [path for path, new in began.results.items() if holds(path, new)]
        record.journal.add([Ended(agent.id, began.is_undo, done)])


@contextmanager
def _accounted_for(record: Record, agent: Agent, paths: list[str], scope: Scope) -> Iterator[None]:
    """An agent's run keeps to the files that the hook judged. The user's is blamed on no agent."""
    calls = [call for one in all_records() for call in open_calls(one)]
    judged = {path for call in calls for path in call.reach.replays.get(agent.id, ())}
    if judged and not judged.issuperset(paths):
        raise RemitError(f"Agent {agent.id} has more files than when this was allowed. Try again.")
    if judged or not open_calls(record):
        yield
        return
    call = OpenCall(f"remit-{os.getpid()}", None, Reach(paths))
    with watching(record, scope.is_secret) as watch:
        watch.begin(call)
    try:
        yield
    finally:
        with watching(record, scope.is_secret) as watch:
            watch.end([call] if call.id in watch.calls else [])
