"""The tiers above a ceiling that the user was asked about, which the backstop must let run.

No event carries the answer. So while the call is open, it covers the type of agent that it names.
Once it has returned, it covers only what it started; and once it is refused, nothing.
"""

from msgspec import Struct
from msgspec.structs import replace

from remit.guards.context import Context
from remit.guards.spend.tier_rule import Ruling
from remit.ledger.notes import Note
from remit.model.events import (
    CallFailed,
    CallReturned,
    CallsAnswered,
    Event,
    Spawn,
    ToolCall,
    UserPrompted,
)
from remit.model.names import normal_name
from remit.model.verdicts import Verdict


class Approval(Struct, frozen=True):
    call: str
    caller: str | None
    agent_type: str  # as a normal name
    axis: str
    rank: int
    started: str = ""  # the id of the agent, or of the workflow's run
    is_used: bool = False  # so the answer was yes


class Approvals(Struct):
    entries: list[Approval] = []


def note(call: ToolCall, agent_type: str, ruling: Ruling, context: Context) -> None:
    if session := context.enforced_session:
        new = Approval(call.id, call.caller.id, normal_name(agent_type), ruling.axis, ruling.rank)
        with Note(session, "approvals", Approvals).editing() as approvals:
            approvals.entries += [] if new in approvals.entries else [new]


def covers(event: Event, agent_type: str, axis: str, rank: int, context: Context) -> bool:
    """Whether the calling agent may run at this rank."""
    if not (stored := _stored(context)):
        return False
    own_ids = ("", event.caller.id, context.host.workflows.run_of(event))
    with stored.editing() as approvals:
        for place, one in enumerate(approvals.entries):
            is_same = (one.agent_type, one.axis) == (normal_name(agent_type), axis)
            if is_same and rank <= one.rank and one.started in own_ids:
                approvals.entries[place] = replace(one, is_used=True)
                return True
    return False


def covers_launch(spawn: Spawn, ruling: Ruling, context: Context) -> bool:
    """Whether the user was asked about this by the call that starts the agent."""
    stored, wanted = _stored(context), (spawn.id, normal_name(spawn.agent_type), ruling.axis)
    return any(
        (one.call, one.agent_type, one.axis) == wanted and ruling.rank <= one.rank
        for one in (stored.read().entries if stored else ())
    )


def settle(event: Event, verdict: Verdict, context: Context) -> None:
    if stored := _stored(context):
        with stored.editing() as approvals:
            settled = (one if one.started else _after(one, event) for one in approvals.entries)
            approvals.entries = list(filter(None, settled))


def _after(approval: Approval, event: Event) -> Approval | None:
    """None if its call is over, and has started nothing."""
    match event:
        case CallReturned() | CallFailed() if event.call.id == approval.call:
            started = isinstance(event, CallReturned) and (event.run_id or event.agent_id)
            return replace(approval, started=started) if started else None
        case CallsAnswered() if any(call.id == approval.call for call, _ in event.results):
            return None
        case UserPrompted() if approval.caller is None and not approval.is_used:
            return None  # an interrupted call has no other end
    return approval


def _stored(context: Context) -> Note[Approvals] | None:
    stored = context.session and Note(context.session, "approvals", Approvals)
    return stored if stored and stored.exists() else None
