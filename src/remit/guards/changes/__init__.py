"""Keeping the before and after of each file that a subagent changes."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress

from remit.base.errors import described
from remit.guards.changes.reach import Scope
from remit.guards.changes.watch import OpenCall, Watch, open_calls, watching
from remit.guards.context import Context
from remit.ledger.changes import journal
from remit.ledger.changes.record import Record, all_records
from remit.ledger.changes.store import MEGABYTE
from remit.model import events
from remit.model.effects import Step
from remit.model.events import Event, Spawn, ToolCall
from remit.model.roles import Role
from remit.model.verdicts import Verdict

LARGEST_TOTAL = 2000 * MEGABYTE  # of all sessions' stores


def follow(event: Event, verdict: Verdict, context: Context) -> None:
    """Brings the record up to date with any event. A fault here blocks nothing."""
    if not context.session or not context.host.reports_call_ends:
        return
    record, agent = Record(context.session), event.caller.id
    try:
        if agent:
            record.note_activity(agent)
        _follow(event, verdict, record, context)
    except Exception as error:
        if agent:
            with suppress(OSError):
                record.journal.add([journal.Missed(agent)])
        notice = f"Some of an agent's changes were not recorded: {described(error)}"
        if context.session.first_time(notice):
            verdict.notices.append(notice)


def _follow(event: Event, verdict: Verdict, record: Record, context: Context) -> None:
    agent = event.caller.id
    _end_unheard(event, record, context)
    match event:
        case events.SessionStarted():
            _make_room()
        case events.AgentStarted() if _may_write(verdict.caller):
            record.join(event, context.locations.root)
        case ToolCall() if _may_run(verdict, context) and (agent or record.exists()):
            _begin(event, verdict.steps, record, context)
        case events.CallReturned(background_task=task) if task:
            _keep_open(event.call, task, verdict, record, context)
        case events.CallFailed() if context.host.edits(event.call):
            _end(lambda call: call.id == event.call.id, record, context, Watch.fail)
        case events.CallReturned(call=Spawn(), agent_id=str(child), in_background=False):
            _finish(child, None, record, context)  # one that ran out of turns has sent no event
        case events.CallReturned() | events.CallFailed():
            _end(lambda call: call.id == event.call.id, record, context)
        case events.CallsAnswered():
            answered = {call.id for call, _ in event.results}
            _end(lambda call: call.id in answered and not call.task, record, context, Watch.dismiss)
        case events.UserPrompted():
            _end(lambda call: call.agent is None and not call.task, record, context)
        case events.TasksFinished(task_ids):
            _end(lambda call: (call.task or call.agent) in task_ids, record, context)
            for task in task_ids:
                record.leave(task)
        case _ if agent and _is_last(event, verdict):
            running = event.running_tasks if isinstance(event, events.AgentFinished) else None
            _finish(agent, running, record, context)


def _end_unheard(event: Event, record: Record, context: Context) -> None:
    """An edit whose end was not told by its caller's next event has failed or was refused."""
    own = event.call if isinstance(event, events.CallReturned) else event
    own_id = own.id if isinstance(own, ToolCall) else ""

    def has_ended(call: OpenCall) -> bool:
        return call.may_end_unheard and call.agent == event.caller.id and call.id != own_id

    _end(has_ended, record, context, Watch.fail)


def _finish(agent: str, running: list[str] | None, record: Record, context: Context) -> None:
    """Only an agent in the background leaves its commands running. It is woken when they end."""

    def has_ended(call: OpenCall) -> bool:
        if running is None:
            return call.agent == agent
        if call.agent == agent:
            return call.task not in running or agent not in running
        return bool(call.task) and call.task not in running

    if any(call.agent == agent or has_ended(call) for call in open_calls(record)):
        with watching(record, Scope(context).is_secret) as watch:
            watch.end(list(filter(has_ended, watch.calls.values())))
            left = [call for call in watch.calls.values() if call.agent == agent]
            watch.look(left)
            for call in left:
                call.since = time.time()
    record.leave(agent)


def _is_last(event: Event, verdict: Verdict) -> bool:
    denial = verdict.denial
    return denial.ends_agent if denial else isinstance(event, events.AgentFinished)


def _may_write(role: Role) -> bool:
    return all(
        limit.write or limit.unproven == "run" or limit.allow_commands or limit.allow_tools
        for limit in role.limits
    )


def _may_run(verdict: Verdict, context: Context) -> bool:
    """In audit mode, even a call that is denied runs. So may one that the user is asked about."""
    if not context.enforced_session:
        return True
    return not verdict.denial and (bool(verdict.questions) or _may_write(verdict.caller))


def _begin(call: ToolCall, steps: list[Step], record: Record, context: Context) -> None:
    if not call.id or call.is_reporting or isinstance(call, Spawn):
        return
    scope, agent = Scope(context), call.caller.id
    if reach := scope.reach(call, steps or context.host.steps(call)):
        record.join(call, context.locations.root)
        with watching(record, scope.is_secret) as watch:
            is_command = call.command is not None
            watch.begin(OpenCall(call.id, agent, reach, is_command, call.may_end_unheard))


def _keep_open(
    call: ToolCall, task: str, verdict: Verdict, record: Record, context: Context
) -> None:
    if call.caller.id is None and _may_run(verdict, context):
        _begin(call, [], record, context)  # it may outlast the start of the first agent
    if any(one.id == call.id for one in open_calls(record)):
        with watching(record, Scope(context).is_secret) as watch:
            watch.calls[call.id].task = task


def _end(
    has_ended: Callable[[OpenCall], bool],
    record: Record,
    context: Context,
    how: Callable[[Watch, list[OpenCall]], None] = Watch.end,
) -> None:
    if any(map(has_ended, open_calls(record))):
        with watching(record, Scope(context).is_secret) as watch:
            how(watch, list(filter(has_ended, watch.calls.values())))


def _make_room() -> None:
    total = 0
    for record in all_records():
        total += record.size
        if total > LARGEST_TOTAL:
            shutil.rmtree(record.folder, ignore_errors=True)
