"""Keeping subagents, of any access level, out of each other's work. Main is never held to it."""

from remit.base.errors import described
from remit.guards import access, faults
from remit.guards.collisions import claims, isolation
from remit.guards.context import Context
from remit.ledger.changes.record import Record
from remit.model.denials import Denial
from remit.model.events import ToolCall
from remit.model.verdicts import Verdict


def prevent(call: ToolCall, verdict: Verdict, context: Context) -> None:
    """Comes after confinement and questions, as neither answers a collision."""
    if not call.caller.id or call.is_reporting or context.policy.lifted or _is_settled(verdict):
        return
    try:
        denial = isolation.judge(call, verdict, context)
    except Exception as error:
        denial = faults.denial(error)
    if denial := denial or _judge_claims(call, verdict, context):
        verdict.objection, verdict.questions = denial, []


def _judge_claims(call: ToolCall, verdict: Verdict, context: Context) -> Denial | None:
    """Unlike isolation, this blocks nothing after a fault."""
    if not (session := context.session) or not (record := Record(session)).exists():
        return None
    try:
        steps = verdict.steps or access.steps_of(call, context)
        denial, warnings = claims.judge(call, steps, record, context)
    except Exception as error:
        notice = f"A call was not checked against other agents' changes: {described(error)}"
        verdict.notices += [notice] if session.first_time(notice) else []
        return None
    if not verdict.denial:
        verdict.context += [one for one in warnings if session.first_time(f"{call.caller.id}{one}")]
    return denial


def _is_settled(verdict: Verdict) -> bool:
    """A denial by `git` or `unproven` yields, since its advice would only lead to this one."""
    denial = verdict.denial
    return bool(denial and not (denial.rule in ("git", "unproven") and verdict.caller.can_write))
