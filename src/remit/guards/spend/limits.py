"""Limits in calls and dollars. One that cannot be measured lets the call pass, and says so."""

import os

from remit.base.errors import RemitError
from remit.base.text import printable, quoted
from remit.guards.context import Context
from remit.guards.notices import relay
from remit.guards.origins import cite_origin
from remit.guards.spend import limit_rule, meter
from remit.guards.spend.limit_rule import Limit, Run
from remit.ledger.notes import LockedNote, Note
from remit.ledger.session import Session, file_name
from remit.model.events import AgentFinished, AgentStarted, CallsAnswered, Event, ToolCall
from remit.model.roles import Origin
from remit.model.verdicts import Verdict

_CALLS_WITHOUT_TRANSCRIPT = 10


def hold_call(call: ToolCall, verdict: Verdict, context: Context) -> None:
    role, session = verdict.caller, context.session
    has_limit = role.max_calls is not None or _counts_dollars(verdict, context)
    if session and has_limit and not (role.is_main or call.is_reporting):
        with _run(session, call).editing() as run:
            _hold(call, run, session, verdict, context)


def hold_spawn(event: Event, verdict: Verdict, context: Context) -> None:
    """Main is never stopped, but at the session's limit it starts no more agents."""
    budget, session = context.policy.dollar_budget, context.session
    if budget and session and (reading := _reading(event, session, verdict, context)):
        limit = _limit(budget, reading.session_dollars, context)
        if limit.is_reached:
            verdict.objection = limit_rule.no_more_agents(limit)


def note_answers(event: CallsAnswered, verdict: Verdict, context: Context) -> None:
    """Counts requests, since one can hold many calls."""
    if context.session and not verdict.caller.is_main and _counts_dollars(verdict, context):
        _reading(event, context.session, verdict, context)
    if context.session and (note := _run(context.session, event)).exists():
        with note.editing() as run:
            run.hears_requests = True
            counted = [call.id for call, _ in event.results if call.id in run.recent]
            if run.told_at is not None and counted and counted[0] not in run.ignored:
                run.ignored.append(counted[0])


def start_run(event: AgentStarted | AgentFinished, verdict: Verdict, context: Context) -> None:
    """An agent that is resumed has its own limits afresh."""
    if not (session := context.session):
        return
    is_metered = _counts_dollars(verdict, context)
    reading = _reading(event, session, verdict, context) if is_metered else None
    if (note := _run(session, event)).exists() or (reading and reading.dollars):
        with note.editing() as run:
            if run.is_over or not run.calls:
                run.calls, run.recent, run.warned, run.ignored = 0, [], [], []
                run.dollars_before = reading.dollars if reading else 0
                run.told_at, run.is_over = None, False


def end_run(event: AgentFinished, verdict: Verdict, context: Context) -> None:
    if not (session := context.session):
        return
    if _counts_dollars(verdict, context):
        _reading(event, session, verdict, context)
    if (note := _run(session, event)).exists():
        with note.editing() as run:
            run.is_over = True


def expect_resume(event: AgentFinished, verdict: Verdict, context: Context) -> None:
    if not context.host.traits.announces_agents:
        start_run(event, verdict, context)


def _hold(call: ToolCall, run: Run, session: Session, verdict: Verdict, context: Context) -> None:
    role, is_metered = verdict.caller, _counts_dollars(verdict, context)
    calls = run.calls_before(call.id or os.urandom(8).hex())
    reading = _reading(call, session, verdict, context) if is_metered else None
    amounts: list[tuple[Origin | None, float]] = [(role.origins.get("max_calls"), calls)]
    if reading:
        amounts.append((role.origins.get("max_dollars"), reading.dollars - run.dollars_before))
        amounts.append((context.policy.dollar_budget, reading.session_dollars))
        if calls >= _CALLS_WITHOUT_TRANSCRIPT and not reading.requests:
            _say("Dollar limits leave out an agent: it has no transcript.", session, verdict)
    limits = [_limit(origin, used, context) for origin, used in amounts if origin]
    reached = next((limit for limit in limits if limit.is_reached), None)
    if reached is None:
        near = [limit for limit in limits if limit.is_near and limit.rule not in run.warned]
        run.warned += [limit.rule for limit in near]
        if calls == run.calls - 1:  # a new call that passes, so any limit has been raised
            run.told_at, run.ignored = None, []
        verdict.context += map(limit_rule.warning, near)
        return
    reading = reading or _reading(call, session, verdict, context)
    requests = reading.requests if reading else 0
    if run.has_gone_on(requests):
        verdict.objection, run.is_over = limit_rule.stop(reached), True
    elif call.tool != context.host.traits.message_tool:
        verdict.objection = limit_rule.report_now(reached)
    run.told_at = requests if run.told_at is None else run.told_at


def _reading(
    event: Event, session: Session, verdict: Verdict, context: Context
) -> meter.Reading | None:
    try:
        in_dollars = _counts_dollars(verdict, context) or _has_max_dollars(context)
        reading = meter.read(event, session, context, in_dollars=in_dollars)
    except (OSError, RemitError) as error:
        _say(f"Dollar limits are skipped: {printable(str(error))}", session, verdict)
        return None
    for model in set(reading.unpriced):
        fix = "Name its tier under [models], or give it a price."
        _say(
            f"Dollar limits leave out {quoted(model)}, which has no price. {fix}", session, verdict
        )
    return reading


def _say(notice: str, session: Session, verdict: Verdict) -> None:
    if session.first_time(notice):
        relay.say(notice, session, verdict)


def _counts_dollars(verdict: Verdict, context: Context) -> bool:
    return verdict.caller.max_dollars is not None or context.policy.dollar_budget is not None


def _has_max_dollars(context: Context) -> bool:
    """For any agent, since one reading moves the meters of all."""
    return any(role.max_dollars is not None for role in context.agent_roles())


def _limit(origin: Origin, used: float, context: Context) -> Limit:
    return Limit(origin.key, cite_origin(origin, context.locations), origin.value, used)


def _run(session: Session, event: Event) -> Note[Run]:
    return LockedNote(session, "run", Run, f"tally-{file_name(event.caller.id or '')}")
