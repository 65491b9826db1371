"""The decision function, behind the hook, `check`, `replay` and `doctor` alike.

The modules beside it gather facts and ask the rules. Each is imported only by the events that
need it, since the hook pays for every import on every call.
"""

from __future__ import annotations

import os

from remit.decide.context import Context
from remit.host.events import AGENT_TOOLS
from remit.ledger import project
from remit.verdict import Verdict, denial

TYPE_CHECKING = False
if TYPE_CHECKING:
    from remit.host.events import Event
    from remit.policy.roles import Role

__all__ = ["Context", "decide", "judge"]


def decide(event: Event, context: Context) -> Verdict:
    """What happens: the policy's verdict, unless a switch or audit mode sets it aside."""
    policy = context.policy
    paused_until = project.paused_until(context.locations.root)
    is_off = bool(paused_until) or context.is_switched_off("REMIT")
    if not is_off and policy.mode == "enforce":
        verdict = judge(event, context)
    else:
        verdict = (
            judge(event, context.under(policy.switched_off())) if policy.managed else Verdict()
        )
        if not is_off and not verdict.denies:
            verdict.audited = judge(event, context, enforced=False)
    if event.agent_id is None and (policy.problems or paused_until or event.name == "SessionStart"):
        from remit.decide.notices import notices_for

        verdict.notices += notices_for(event, context, paused_until)
    return verdict


def judge(event: Event, context: Context, *, enforced: bool = True) -> Verdict:
    """The policy's verdict. Access fails closed; all the rest fails open, and says so."""
    caller = context.caller_role(event)
    verdict = Verdict(role=caller)
    if event.is_tool_call and caller.is_restricted:
        verdict = _judge_access(event, caller, context)
    verdict.caller = caller
    session = context.session
    is_due = session is not None and os.path.exists(session.due_file(event.agent_id))
    is_watched = not caller.is_main and (verdict.denies or caller.max_model or caller.max_effort)
    if event.is_tool_call and not (event.is_spawn or is_due or is_watched):
        return verdict
    try:
        if event.is_tool_call:
            ruled = _judge_call(event, caller, verdict, context, is_due)
        else:
            ruled = _on_event(event, caller, context)
        if ruled:
            ruled.caller, ruled.steps = caller, verdict.steps
            verdict = ruled
        if enforced and session and (is_due or verdict.denies or not event.is_tool_call):
            from remit.decide import receipts

            receipts.exchange(event, verdict, session)
    except Exception as error:
        verdict.notices.append(f"A tier, budget or brief was skipped after a fault: {_told(error)}")
    return verdict


def fault(error: BaseException) -> Verdict:
    return denial(
        "fault",
        f"This call could not be judged ({_told(error)}), so it is denied.",
        "Try a plainer call; if that fails too, tell the user to run `remit doctor`.",
    )


def _judge_access(event: Event, caller: Role, context: Context) -> Verdict:
    try:
        from remit.decide.access import judge_access

        return judge_access(event, caller, context)
    except Exception as error:
        verdict = fault(error)
        verdict.role = caller
        return verdict


def _judge_call(
    event: Event, caller: Role, access: Verdict, context: Context, is_due: bool
) -> Verdict | None:
    """What a tool call may cost."""
    if not caller.is_main:
        from remit.decide import backstop

        stop = backstop.past_budget(event, context) if is_due else None
        if stop := stop or backstop.above_ceiling(event, caller, context):
            return stop
    if access.denies or not event.is_spawn:
        return None
    if event.tool not in AGENT_TOOLS:
        from remit.decide.workflows import judge_workflow

        return judge_workflow(event, caller, context)
    from remit.decide.spawns import judge_agent_call

    _note_teammate(event, context)
    verdict = judge_agent_call(event, context)
    if verdict.denies or not context.policy.budgets:
        return verdict
    from remit.decide.budgets import reserve

    return reserve(event, verdict, context)


def _on_event(event: Event, caller: Role, context: Context) -> Verdict:
    """Starts, stops, prompts and results."""
    from remit.decide import budgets

    verdict = Verdict(role=caller)
    session = context.session
    if event.name in ("SessionStart", "SubagentStart") and not (session and session.is_twin()):
        from remit.decide.briefs import brief_for

        verdict.context.append(brief_for(caller, context))
    try:
        _note_teammate(event, context)
        verdict.notices += budgets.track(event, context)
    except OSError as error:  # the brief is still due
        verdict.notices.append(f"Spawns cannot be counted: {_told(error)}")
    # The host's own helpers, such as the one that compacts, stop with no type and make no report.
    if event.name == "SubagentStop" and event.agent_type and caller.check_reports:
        from remit.decide.reports import check_report

        return check_report(event, caller, context) or verdict
    return verdict


def _note_teammate(event: Event, context: Context) -> None:
    if context.session and event.tool in AGENT_TOOLS and "name" in event.tool_input:
        from remit.decide.teammates import note_spawn

        try:
            note_spawn(event, context.session)
        except OSError:
            pass  # the teammate is then an unknown identity, which gets [subagents]


def _told(error: BaseException) -> str:
    from remit.text import clip, inert

    text = str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}"
    return clip(inert(text), 200)
