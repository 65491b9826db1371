"""Spawn budgets. Counters that cannot be used let every spawn pass, and say so."""

import os
import time
from collections.abc import Callable
from typing import TypeVar

from remit.base.text import printable
from remit.guards.context import Context
from remit.guards.origins import cite_origin
from remit.guards.spend import wording
from remit.guards.spend.counters import Counters, Hold
from remit.ledger.notes import Note, due
from remit.ledger.session import file_name
from remit.model.denials import Denial
from remit.model.events import (
    AgentFinished,
    AgentLaunched,
    AgentLaunching,
    AgentStarted,
    CallFailed,
    CallReturned,
    CallsAnswered,
    Event,
    Spawn,
    ToolCall,
    UserPrompted,
)
from remit.model.names import normal_name
from remit.model.roles import Origin
from remit.model.verdicts import Verdict

Answer = TypeVar("Answer")

_TRANSCRIPT_LAG = 0.25  # seconds; a host writes its transcript in batches


def reserve(spawn: Spawn, verdict: Verdict, context: Context) -> None:
    """The last word on a spawn that nothing else objects to."""
    if not (budgets := context.policy.spawn_budgets):
        return
    call = spawn.id or os.urandom(8).hex()
    names = [normal_name(spawn.agent_type), normal_name(spawn.agent_name)]

    def hold(counters: Counters) -> tuple[Origin | None, bool]:
        if spawn.resumed_agent in counters.started:
            return None, False
        is_full = counters.exhausted(budgets) is not None
        may_free_up = is_full and _release_refused(counters, spawn, context)
        return counters.hold(call, Hold(spawn.caller.id, names, time.time()), budgets), may_free_up

    spent, may_free_up = _with_counters(hold, verdict, context) or (None, False)
    if spent and may_free_up:
        time.sleep(_TRANSCRIPT_LAG)
        spent, _ = _with_counters(hold, verdict, context) or (None, False)
    if spent:
        verdict.objection = denial(spent, context)


def reserve_launch(launch: AgentLaunching, verdict: Verdict, context: Context) -> None:
    """A workflow's agent holds its place as a spawn does, so its start is not counted again."""
    if budgets := context.policy.spawn_budgets:
        hold = Hold(launch.caller.id, [normal_name(launch.call.agent_type)], time.time())
        spent = _with_counters(lambda one: one.hold(launch.place, hold, budgets), verdict, context)
        if spent:
            verdict.objection = denial(spent, context)


def settle_launch(event: AgentLaunched, verdict: Verdict, context: Context) -> None:
    if event.place:
        _with_counters(lambda one: one.answer(event.place, event.agent_id), verdict, context)


def places_left(event: Event, verdict: Verdict, context: Context) -> tuple[int, Origin] | None:
    """With the budget that says so. None without a budget."""

    def look(counters: Counters) -> tuple[int, Origin] | None:
        _release_refused(counters, event, context)
        return counters.tightest(context.policy.spawn_budgets)

    return _with_counters(look, verdict, context) if context.policy.spawn_budgets else None


def count_start(event: AgentStarted, verdict: Verdict, context: Context) -> None:
    """Nothing can block a start, so an agent with no place is left to the backstop."""
    if context.session and admit(event, verdict, context):
        with due(context.session, event.caller.id).editing() as pending:
            pending.no_place = True


def admit(event: Event, verdict: Verdict, context: Context) -> Origin | None:
    """Count the calling agent. Returns the budget that has no place for it."""
    agent, budgets = event.caller, context.policy.spawn_budgets
    has_spawn = agent.type != context.host.traits.workflow_agent

    def start(counters: Counters) -> Origin | None:
        return counters.start(agent.id or "", agent.type, budgets, has_spawn=has_spawn)

    return _with_counters(start, verdict, context)


def settle(result: CallReturned | CallFailed, verdict: Verdict, context: Context) -> None:
    """A spawn's place is spent or given back."""

    def answer(counters: Counters) -> None:
        if isinstance(result, CallFailed):
            counters.answer(result.call.id, None)
        elif result.agent_id is not None:
            counters.answer(result.call.id, result.agent_id)
        elif not result.in_background:  # or its start, which may come later, takes the place
            counters.answer_unnamed(result.call.id)

    if isinstance(result.call, Spawn):
        _with_counters(answer, verdict, context)


def end_batch(event: CallsAnswered, verdict: Verdict, context: Context) -> None:
    """A spawn that still holds a place was refused, by another hook, a rule or the user."""
    if spawns := [call.id for call, _ in event.results if isinstance(call, Spawn)]:
        _with_counters(lambda one: one.release(spawns), verdict, context)


def end_turn(event: UserPrompted | AgentFinished, verdict: Verdict, context: Context) -> None:
    """The host has answered all of this caller's spawns, whether or not it told the hook."""
    session = context.session
    if not (session and Note(session, "counters", Counters).exists()):
        return
    is_users = isinstance(event, UserPrompted) and session.read(_wakeup_file(event.text)) is None
    is_new_prompt = is_users and not session.is_duplicate()

    def end(counters: Counters) -> None:
        counters.release(counters.waiting_for(event.caller.id))
        if is_new_prompt:
            counters.this_prompt = 0

    _with_counters(end, verdict, context)


def note_wakeup(call: ToolCall, verdict: Verdict, context: Context) -> None:
    """A loop's wake-up can be told from the user's prompt only by the text that was scheduled."""
    if call.later_prompt and context.session:
        context.session.write(_wakeup_file(call.later_prompt), "")


def denial(budget: Origin, context: Context) -> Denial:
    return wording.no_place_left(budget.key, cite_origin(budget, context.locations))


def _wakeup_file(prompt: str) -> str:
    return f"wakeup-{file_name(prompt.strip())}"


def _release_refused(counters: Counters, event: Event, context: Context) -> bool:
    """Where no event follows a refusal, or none has yet, the transcript shows it.

    Returns whether a later look could free another place.
    """
    failed = context.host.transcripts.failed_calls(event) if counters.waiting() else None
    # Also one whose place a later call's agent has taken, which then moves to that call.
    counters.release([call for call in counters.held if call in (failed or ())])
    return failed is not None and bool(counters.waiting())


def _with_counters(
    use: Callable[[Counters], Answer], verdict: Verdict, context: Context
) -> Answer | None:
    if context.session is None:
        return use(Counters())
    note, notices = Note(context.session, "counters", Counters), verdict.notices
    try:
        with note.editing() as counters:
            if note.was_damaged and context.policy.spawn_budgets:
                notices.append("The spawn counters were unreadable, so the budget starts afresh.")
            counters.release_stale(time.time())
            return use(counters)
    except OSError as error:
        if context.policy.spawn_budgets:
            notices.append(
                f"The spawn budget is skipped: its counters fail ({printable(str(error))})."
            )
        return None
