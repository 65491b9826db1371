"""Telling a parent what became of its child, along with the report."""

from collections.abc import Iterable

from remit.base.identity import spelling
from remit.guards.context import Context
from remit.guards.notices import relay
from remit.guards.receipts import strays, wording
from remit.guards.receipts.receipt import ListedFile, Receipt
from remit.guards.receipts.store import Receipts
from remit.ledger.changes.record import Agent, ChangedFile, Record, deletions_first
from remit.ledger.session import Session
from remit.model.events import AgentFinished, CallReturned, Event, TasksFinished
from remit.model.verdicts import Verdict


def deliver_result(result: CallReturned, verdict: Verdict, context: Context) -> None:
    """With the report of an agent in the foreground. For any other, note who is to be told."""
    session, child = context.enforced_session, result.run_id or result.agent_id
    if not session or not child or session.is_duplicate():
        return
    receipts = Receipts(session)
    if result.task_id is not None:
        receipts.note_run(result.task_id, child)
    if result.tool_uses or (result.tool_uses == 0 and result.has_report):
        with receipts.editing(child) as receipt:  # the host's count beats a transcript that is late
            receipt.type, receipt.idle = receipt.type or result.agent_type, not result.tool_uses
    if not result.in_background:
        _tell(receipts.take_child(child), result, verdict, session, context)
    elif result.caller.id is not None or result.is_teammate:  # no `TasksFinished` will follow
        receipts.adopt(result.caller.id, child)


def deliver_finished(event: TasksFinished, verdict: Verdict, context: Context) -> None:
    """With the news that an agent or workflow of main's has ended in the background."""
    session = context.enforced_session
    if not session or session.is_duplicate():
        return
    receipts = Receipts(session)
    for task in event.task_ids:
        if (run := receipts.run_of(task)) is None:
            _tell(receipts.take_child(task), event, verdict, session, context)
        else:
            taken = receipts.take_run(run, context.host.traits.workflow_agent)
            _tell(taken, event, verdict, session, context, is_workflow=True)
            verdict.context += wording.of_wrapper(context.host.workflows.logs(event, run))


def note_parent(event: AgentFinished, verdict: Verdict, context: Context) -> None:
    session, child = context.enforced_session, event.caller.id
    if session and child and not context.host.traits.announces_agents:
        Receipts(session).adopt(context.host.placements.of(child, event).parent, child)


def deliver_due(event: Event, verdict: Verdict, context: Context) -> None:
    """To a parent that gets no other news of its children, unless this verdict ends it."""
    session = context.enforced_session
    if session and not (verdict.denial and verdict.denial.ends_agent):
        receipts = Receipts(session)
        if finished := receipts.due_to(event.caller.id):
            _tell(receipts.take_families(finished), event, verdict, session, context)


def _tell(
    receipts: dict[str, Receipt],
    event: Event,
    verdict: Verdict,
    session: Session,
    context: Context,
    is_workflow: bool = False,
) -> None:
    if not receipts:
        return
    recorded = Record(session).agents()
    for agent_id, receipt in receipts.items():
        if receipt.finished or agent_id in recorded:
            _add_files(receipt, recorded.get(agent_id) or Agent(agent_id), context)
    proposed = [file.path for receipt in receipts.values() for file in receipt.proposed]
    may_apply = all(strays.may_write(verdict.caller, path, event, context) for path in proposed)
    reader = wording.Reader(context.locations, spelling(context.environment), may_apply)
    verdict.context += wording.to_parent(receipts, reader, is_workflow)
    if notice := wording.to_user(receipts, reader):
        relay.say(notice, session, verdict)


def _add_files(receipt: Receipt, agent: Agent, context: Context) -> None:
    receipt.type = receipt.type or agent.type
    receipt.changed = _listed(file for file in agent.files.values() if not file.is_undone)
    receipt.proposed = _listed(agent.proposals.values())
    receipt.is_unrecorded = agent.is_incomplete
    if not receipt.changed and context.host.reports_call_ends and not agent.may_have_more:
        found = context.host.agents.definition(receipt.type)
        receipt.changed_nothing = bool(found and found.can_edit and not found.built_in)


def _listed(files: Iterable[ChangedFile]) -> list[ListedFile]:
    ordered = deletions_first(files)
    return [ListedFile(one.path, one.kind, not one.after, one.is_shared) for one in ordered]
