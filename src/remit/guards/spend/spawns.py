"""The model and effort of a spawn: filled in, required or capped."""

from remit.guards import questions
from remit.guards.context import Context
from remit.guards.spend import approvals, launches, models, tier_rule
from remit.model.events import Spawn
from remit.model.verdicts import Rewrite, Verdict


def judge_tiers(spawn: Spawn, verdict: Verdict, context: Context) -> None:
    role, agents = context.agent_role(spawn.agent_type), context.host.agents
    rulings = [
        models.ruling_for(role, axis, asked, spawn.agent_type, spawn, context)
        for axis, asked in (("model", spawn.model), ("effort", spawn.effort))
    ]
    verdict.notices += [one.notice for one in rulings if one.notice]
    acting = sorted((one for one in rulings if one.rule), key=lambda one: not one.is_breach)
    asked = [
        one
        for one in acting
        if questions.asks_about_tier(verdict.caller, role, one.rule, one.rank)
        and questions.has_audience(spawn, context)
    ]
    acting = [one for one in acting if one not in asked]
    can_fill_in = spawn.may_rewrite or context.host.asks_before_launch
    if acting and (acting[0].is_breach or not can_fill_in):
        verdict.objection = tier_rule.denial(role, acting, context.locations)
    elif acting and spawn.may_rewrite:
        filled = agents.with_tiers(spawn, {one.axis: one.value for one in acting})
        verdict.objection = Rewrite(acting[0].rule, filled)
    elif not (spawn.may_rewrite or spawn.effort):  # the launch fills in the defaults
        launches.note_call(spawn, launches.CallFacts(verdict.caller.name), context)
    verdict.questions += [tier_rule.denial(role, [one], context.locations) for one in asked]
    for one in asked if verdict.question else ():
        approvals.note(spawn, spawn.agent_type, one, context)
