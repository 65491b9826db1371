"""Limits in calls and dollars. One that cannot be measured lets the call pass, and says so."""

import os
import time

from remit.base.errors import RemitError
from remit.base.text import printable, quoted
from remit.guards.context import Context
from remit.guards.notices import relay
from remit.guards.origins import cite_origin
from remit.guards.spend import meter, wording
from remit.guards.spend.limit_rule import Limit, Run
from remit.guards.spend.meter import Reading
from remit.ledger.notes import LockedNote, Note
from remit.ledger.session import Session, file_name
from remit.model.events import AgentFinished, CallsAnswered, Event, ToolCall
from remit.model.roles import Origin
from remit.model.verdicts import Verdict

_CALLS_WITHOUT_TRANSCRIPT = 10


def hold_call(call: ToolCall, verdict: Verdict, context: Context) -> None:
    role, session = verdict.caller, context.session
    has_limit = role.max_calls is not None or _counts_dollars(verdict, context)
    if not (session and has_limit) or role.is_main or call.is_reporting:
        return
    reading = _dollars(call, verdict, context)
    note = _run(session, call)
    if not call.caller.id:
        with note.editing() as run:
            limits = _limits(run.calls, run, reading, verdict, context)
        if any(limit.is_reached for limit in limits):
            # A message may lift them. This can wait for longer than a lock may be held.
            context.host.transcripts.catch_up(call)
    with note.editing() as run:
        if not call.caller.id:
            _restart_if_woken(call, run, reading, context)
        _hold(call, run, reading, verdict, context)


def hold_spawn(event: Event, verdict: Verdict, context: Context) -> None:
    """Main is never stopped, but at the session's limit it starts no more agents."""
    if (budget := context.policy.dollar_budget) and (reading := _reading(event, verdict, context)):
        limit = _limit(budget, reading.session_dollars, context)
        if limit.is_reached:
            verdict.objection = wording.no_dollars_left(limit)


def note_answers(event: CallsAnswered, verdict: Verdict, context: Context) -> None:
    """Counts requests, since one can hold many calls."""
    if not context.session or verdict.caller.is_main:
        return
    _dollars(event, verdict, context)
    if (note := _run(context.session, event)).exists():
        with note.editing() as run:
            run.hears_requests = True
            counted = [call.id for call, _ in event.results if call.id in run.recent]
            if run.told_at is not None and counted and counted[0] not in run.ignored:
                run.ignored.append(counted[0])


def start_run(event: Event, verdict: Verdict, context: Context) -> None:
    """An agent that is resumed has its limits afresh, however its last run ended."""
    spent = reading.dollars if (reading := _dollars(event, verdict, context)) else 0
    if context.session and ((note := _run(context.session, event)).exists() or spent):
        with note.editing() as run:
            run.restart(spent)


def end_run(event: AgentFinished, verdict: Verdict, context: Context) -> None:
    if context.host.traits.announces_agents:
        _dollars(event, verdict, context)  # keeps its meter running until its last rows are in
    else:
        start_run(event, verdict, context)


def _restart_if_woken(call: ToolCall, run: Run, reading: Reading | None, context: Context) -> None:
    """No event tells that a teammate with a session of its own has been given more work.

    Its transcript does, but late: the message that began this run may only just have reached it.
    """
    woken = context.host.transcripts.last_woken(call)
    if not run.began or woken > run.began:
        run.restart(reading.dollars if reading else 0)
        run.began = max(time.time(), woken)


def _hold(
    call: ToolCall, run: Run, reading: Reading | None, verdict: Verdict, context: Context
) -> None:
    calls = run.calls_before(call.id or os.urandom(8).hex())
    if reading and calls >= _CALLS_WITHOUT_TRANSCRIPT and not reading.requests:
        _say("Dollar limits leave out an agent: it has no transcript.", verdict, context)
    limits = _limits(calls, run, reading, verdict, context)
    reached = next((limit for limit in limits if limit.is_reached), None)
    if reached is None:
        near = [limit for limit in limits if limit.is_near and limit.rule not in run.warned]
        run.warned += [limit.rule for limit in near]
        if calls == run.calls - 1:  # a new call that passes, so any limit has been raised
            run.told_at, run.ignored = None, []
        verdict.context += map(wording.warning, near)
        return
    reading = reading or _reading(call, verdict, context)
    requests = reading.requests if reading else 0
    if run.has_gone_on(requests):
        verdict.objection = wording.went_on(reached)
    elif call.tool != context.host.traits.message_tool:
        verdict.objection = wording.report_now(reached)
    run.told_at = requests if run.told_at is None else run.told_at


def _limits(
    calls: int, run: Run, reading: Reading | None, verdict: Verdict, context: Context
) -> list[Limit]:
    origins = verdict.caller.origins
    amounts: list[tuple[Origin | None, float]] = [(origins.get("max_calls"), calls)]
    if reading:
        amounts.append((origins.get("max_dollars"), reading.dollars - run.dollars_before))
        amounts.append((context.policy.dollar_budget, reading.session_dollars))
    return [_limit(origin, used, context) for origin, used in amounts if origin]


def _dollars(event: Event, verdict: Verdict, context: Context) -> Reading | None:
    """A reading, if the caller's dollars count."""
    return _reading(event, verdict, context) if _counts_dollars(verdict, context) else None


def _reading(event: Event, verdict: Verdict, context: Context) -> Reading | None:
    if not context.session:
        return None
    # One reading moves the meters of all agents, so another's limit needs prices too.
    in_dollars = _counts_dollars(verdict, context) or any(
        role.max_dollars is not None for role in context.agent_roles()
    )
    try:
        reading = meter.read(event, context.session, context, in_dollars=in_dollars)
    except (OSError, RemitError) as error:
        _say(f"Dollar limits are skipped: {printable(str(error))}", verdict, context)
        return None
    for model in set(reading.unpriced):
        notice = f"Dollar limits leave out {quoted(model)}, which has no price."
        _say(f"{notice} Name its tier under [models], or give it a price.", verdict, context)
    return reading


def _say(notice: str, verdict: Verdict, context: Context) -> None:
    if context.session and context.session.first_time(notice):
        relay.say(notice, context.session, verdict)


def _counts_dollars(verdict: Verdict, context: Context) -> bool:
    return verdict.caller.max_dollars is not None or context.policy.dollar_budget is not None


def _limit(origin: Origin, used: float, context: Context) -> Limit:
    return Limit(origin.key, cite_origin(origin, context.locations), origin.value, used)


def _run(session: Session, event: Event) -> Note[Run]:
    return LockedNote(session, "run", Run, f"limits-{file_name(event.caller.id or '')}")
