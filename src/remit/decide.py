"""The decision function, behind the hook, `check`, `replay` and `doctor` alike."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from remit.base.errors import described
from remit.guards import (
    access,
    briefs,
    call_ids,
    changes,
    collisions,
    confinement,
    faults,
    notices,
    overruled,
    questions,
    reports,
    teammates,
)
from remit.guards.access import pages, scratch
from remit.guards.changes import proposals
from remit.guards.collisions import own_work
from remit.guards.context import Context
from remit.guards.notices import relay, settings
from remit.guards.receipts import delivery, notes
from remit.guards.spend import (
    approvals,
    backstop,
    budgets,
    launches,
    limits,
    spawns,
    workflows,
)
from remit.model import events
from remit.model.events import Event
from remit.model.verdicts import Verdict

Guard = Callable[[Any, Verdict, Context], None]


class Guards(Struct):
    until_denied: tuple[Guard, ...] = ()
    always: tuple[Guard, ...] = ()  # these come after, and see how the others decided


_MAY_CALL = (
    backstop.stop_past_limits,
    limits.hold_call,
    own_work.fit_git_levels,
    access.judge_call,
)
_MAY_SPAWN = (*_MAY_CALL, limits.hold_spawn)
_NEW_AGENT = (teammates.note_name, questions.note_mode, spawns.judge_tiers, budgets.reserve)
_RECONSIDER = (confinement.offer_sandbox, confinement.confine, collisions.prevent, proposals.keep)
_NEWS = (delivery.deliver_due, relay.tell_user)
_NOTE_CALL = (scratch.claim, changes.follow, notes.note_call, overruled.note_denial)
_AFTER_CALL = (*_RECONSIDER, *_NOTE_CALL, briefs.repeat, *_NEWS)
_SETTLE = (approvals.settle, scratch.settle, changes.follow)
_CALL_ENDED = (budgets.settle, *_SETTLE, notes.note_end, overruled.check_end)
_BATCH_ENDED = (budgets.end_batch, limits.note_answers, *_SETTLE, notes.note_refusals)
_COUNT_AGENT = (budgets.count_start, limits.start_run, changes.follow, notes.note_start)

GUARDS: dict[type[Event], Guards] = {
    events.ToolCall: Guards((*_MAY_CALL, budgets.note_wakeup, pages.note_page), _AFTER_CALL),
    events.Spawn: Guards((*_MAY_SPAWN, *_NEW_AGENT), _AFTER_CALL),
    events.WorkflowCall: Guards((*_MAY_SPAWN, workflows.judge_script), _AFTER_CALL),
    events.AgentLaunching: Guards((launches.judge,)),
    events.AgentLaunched: Guards(always=(launches.note_efforts, budgets.settle_launch)),
    events.CallReturned: Guards(
        always=(teammates.note_id, *_CALL_ENDED, delivery.deliver_result, *_NEWS)
    ),
    events.CallFailed: Guards(always=_CALL_ENDED),
    events.CallsAnswered: Guards(always=(*_BATCH_ENDED, overruled.check_answers)),
    events.SettingsChanged: Guards((settings.hold_change,)),
    events.SessionStarted: Guards(always=(briefs.deliver, changes.follow)),
    events.UserPrompted: Guards(
        always=(budgets.end_turn, approvals.settle, changes.follow, *_NEWS)
    ),
    events.TasksFinished: Guards(always=(changes.follow, delivery.deliver_finished, *_NEWS)),
    events.AgentStarted: Guards(always=(briefs.deliver, *_COUNT_AGENT, delivery.deliver_due)),
    events.AgentFinished: Guards(
        (budgets.end_turn, reports.check, limits.end_run),
        (changes.follow, delivery.note_parent, notes.note_finish),
    ),
    events.BriefLost: Guards(always=(briefs.note_loss,)),
}


def decide(event: Event, context: Context) -> Verdict:
    """What happens: the policy's verdict, unless a switch or audit mode sets it aside."""
    if not context.host.traits.is_supported:
        return Verdict(context.main_role(), notices=notices.about_unsupported_host(context))
    call_ids.match_end(event, context)
    confinement.prepare_shells(event, context)
    is_off = context.is_off or settings.only_lingers(event, context)
    if not is_off and context.policy.mode == "enforce":
        verdict = judge(event, context)
    else:
        managed = context.under(context.policy.switched_off())
        verdict = (
            judge(event, managed) if context.policy.managed else _empty_verdict(event, managed)
        )
        if not is_off and not verdict.denial:
            verdict.audited = judge(event, context)
    call_ids.note_start(event, verdict, context)
    confinement.keep_tickets(event, verdict, context)
    verdict.notices += notices.about_remit(event, context)
    _consult(notices.tell_of_lapses, event, verdict, context)
    relay.put_off(verdict, context)
    return verdict


def judge(event: Event, context: Context) -> Verdict:
    """The policy's verdict."""
    verdict, guards = _empty_verdict(event, context), GUARDS.get(type(event), Guards())
    for guard in guards.until_denied:
        if not verdict.denial:
            _consult(guard, event, verdict, context)
    for guard in guards.always:
        _consult(guard, event, verdict, context)
    return verdict


def _empty_verdict(event: Event, context: Context) -> Verdict:
    return Verdict(context.caller_role(event))


def _consult(guard: Guard, event: Event, verdict: Verdict, context: Context) -> None:
    """Access fails closed. The rest fails open, and says so."""
    try:
        guard(event, verdict, context)
    except Exception as error:
        if guard is access.judge_call:
            verdict.objection = faults.denial(error)
        else:
            skipped = f"A tier, budget or brief was skipped after a fault: {described(error)}"
            verdict.notices += [skipped] if skipped not in verdict.notices else []
