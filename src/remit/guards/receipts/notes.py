"""Noting what becomes of an agent while it works."""

from collections.abc import Iterator
from contextlib import contextmanager

from remit.guards.context import Context
from remit.guards.receipts import aims, strays, wording
from remit.guards.receipts.receipt import Miss, Receipt
from remit.guards.receipts.store import Receipts
from remit.guards.spend import limit_rule
from remit.ledger.changes.record import Record
from remit.ledger.session import Session
from remit.ledger.summary import summarise
from remit.model import events
from remit.model.denials import Denial
from remit.model.events import Event, ToolCall
from remit.model.verdicts import Verdict


def note_start(event: events.AgentStarted, verdict: Verdict, context: Context) -> None:
    session, agent_id = context.enforced_session, event.caller.id
    # Only its first start, since a follow-up may well need no tool.
    if session and agent_id is not None and session.first_time(f"start of {agent_id}"):
        Receipts(session).mark_idle(agent_id)


def note_call(call: ToolCall, verdict: Verdict, context: Context) -> None:
    session, agent_id, denial = context.enforced_session, call.caller.id, verdict.denial
    if not session or agent_id is None or call.is_reporting:
        return
    receipts = Receipts(session)
    receipts.clear_idle(agent_id)
    if denial is None:
        subject = context.host.subject(call.tool, call.input)
        receipts.make_good(agent_id, lambda: aims.reached(call, subject, verdict.steps))
        strays.stamp_protected(call, verdict, session, context)
        return
    receipts.mark_ended(call.id)
    with _receipt(call, session, context) as receipt:
        if denial.rule in limit_rule.RULES:
            receipt.partial = denial.origin
        if denial.ends_agent:
            receipt.stopped = denial.explanation
        elif not session.is_duplicate():
            receipt.add_miss(_miss(call, denial, context))
    if denial.ends_agent:  # it will send no further event
        _finish(call, verdict, session, context)


def note_end(
    result: events.CallReturned | events.CallFailed, verdict: Verdict, context: Context
) -> None:
    """An agent hears at once what its script changed that its role does not permit."""
    session, agent_id, call = context.enforced_session, result.caller.id, result.call
    if not session or agent_id is None:
        return
    Receipts(session).mark_ended(call.id)
    if call.command is None or session.is_duplicate():
        return
    found, record = strays.protected_changed(call, session, context), Record(session)
    if record.journal.mentions_call(call.id):
        changed = record.agent(agent_id).files.values()
        by_call = [file for file in changed if call.id in file.changes[-1].calls]
        found += strays.among(by_call, verdict.caller, result, context)
    if found:
        verdict.context.append(wording.to_stray(found, context.locations))
        with _receipt(result, session, context) as receipt:
            receipt.add_strays(found)


def note_refusals(event: events.CallsAnswered, verdict: Verdict, context: Context) -> None:
    """A call that was answered, yet neither ran nor met a denial of Remit's, was refused."""
    session = context.enforced_session
    if not session or event.caller.id is None:
        return
    for call, answer in event.results:
        if context.host.expects_end(call, answer) and not Receipts(session).has_ended(call.id):
            with _receipt(event, session, context) as receipt:
                receipt.add_miss(_miss(call, None, context))


def note_overruled(call: ToolCall, session: Session, context: Context) -> None:
    if call.caller.id is not None:
        with _receipt(call, session, context) as receipt:
            receipt.overrule(call.id, _shown(call, context))


def note_citations(event: events.AgentFinished, wrong: str, context: Context) -> None:
    if session := context.enforced_session:
        with _receipt(event, session, context) as receipt:
            receipt.citations = wrong


def note_finish(event: events.AgentFinished, verdict: Verdict, context: Context) -> None:
    session, agent_id = context.enforced_session, event.caller.id
    if not session or agent_id is None or verdict.denial:
        return
    # The transcript has the last word, as the hook sees no call while it is paused.
    if Receipts(session).clear_idle(agent_id) and not context.host.transcripts.shows_work(event):
        with _receipt(event, session, context) as receipt:
            receipt.idle = True
    _finish(event, verdict, session, context)


def _finish(event: Event, verdict: Verdict, session: Session, context: Context) -> None:
    agent_id = event.caller.id or ""
    changed = Record(session).agent(agent_id).files.values()
    found = strays.among(changed, verdict.caller, event, context)
    with _receipt(event, session, context) as receipt:
        receipt.add_strays(found)
    Receipts(session).finish(agent_id)


def _miss(call: ToolCall, denial: Denial | None, context: Context) -> Miss:
    subject = context.host.subject(call.tool, call.input)
    aim = aims.missed(call, subject, denial)
    return Miss(_shown(call, context), denial.rule if denial else "", aim, call.id)


def _shown(call: ToolCall, context: Context) -> str:
    return f"{call.tool}: {summarise(context.host.subject(call.tool, call.input))[0]}"[:200]


@contextmanager
def _receipt(event: Event, session: Session, context: Context) -> Iterator[Receipt]:
    """That of the calling agent, which is still at work."""
    run = context.host.workflows.run_of(event)
    with Receipts(session).editing(event.caller.id or "") as receipt:
        receipt.type, receipt.run, receipt.finished = event.caller.type, run or receipt.run, False
        yield receipt
