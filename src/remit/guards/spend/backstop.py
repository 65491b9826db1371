"""Ending an agent that no spawn or workflow wrapper kept within its limits."""

from remit.guards.context import Context
from remit.guards.origins import cite, cite_origin
from remit.guards.spend import approvals, budgets, launches, models, wording
from remit.ledger.notes import due
from remit.model import tiers
from remit.model.denials import Denial
from remit.model.events import ToolCall
from remit.model.roles import Role
from remit.model.verdicts import Verdict


def stop_past_limits(call: ToolCall, verdict: Verdict, context: Context) -> None:
    """Not a teammate with a session of its own, whose spawn was judged, or put to the user."""
    if call.caller.id is not None and not call.is_reporting:
        stop = _past_budget(call, verdict, context)
        verdict.objection = stop or _above_ceiling(call, verdict.caller, context)


def _past_budget(call: ToolCall, verdict: Verdict, context: Context) -> Denial | None:
    """An agent that found no place tries again, as one may have come free since it started."""
    if not (context.session and (note := due(context.session, call.caller.id)).exists()):
        return None
    with note.editing() as pending:
        spent = budgets.admit(call, verdict, context) if pending.no_place else None
        pending.no_place = spent is not None
    if spent is None:
        return None
    return wording.started_past_budget(spent.key, cite_origin(spent, context.locations))


def _above_ceiling(call: ToolCall, role: Role, context: Context) -> Denial | None:
    """By the model and effort that the agent really runs with."""
    if not call.caller.type:  # a helper of the host's own, whose model nobody can choose
        return None
    for axis, value, ceiling in (
        ("model", call.caller.model, role.max_model),
        ("effort", call.caller.effort, role.max_effort),
    ):
        if not ceiling:
            continue
        if axis == "effort":
            value = launches.efforts_of(call.caller.id or "", context).get(value, value)
        got = tiers.rank(axis, models.tier_of(value, context) if axis == "model" else value)
        if got is None or got <= tiers.LADDERS[axis].index(ceiling):
            continue
        if approvals.covers(call, role.name or "", axis, got, context):
            continue
        if not (choice := context.host.agents.choice(axis, ceiling, "", call)).is_fixed:
            name = models.name_of(axis, ceiling, call, context) or ceiling
            origin = cite(role, f"max_{axis}", context.locations)
            return wording.above_ceiling(axis, value, origin, name, choice.obstacle)
    return None
