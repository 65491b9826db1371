"""The last word on each agent before its first request, where the host asks for one.

A workflow's agent is judged in full here. Any other has had a `Spawn`, and only gets its defaults.
"""

from msgspec import Struct

from remit.base.text import quoted
from remit.guards import access
from remit.guards.context import Context
from remit.guards.origins import cite
from remit.guards.spend import approvals, budgets, limits, models, tier_rule
from remit.guards.spend.tier_rule import Ruling
from remit.ledger.notes import Note
from remit.ledger.session import Session, file_name
from remit.model.agents import Choice, Source
from remit.model.denials import Denial
from remit.model.events import AgentLaunched, AgentLaunching, ToolCall
from remit.model.roles import Role
from remit.model.tiers import EFFORTS, rank
from remit.model.verdicts import Rewrite, Verdict
from remit.model.workflows import AgentCall


class CallFacts(Struct):
    """What a call said of the agents that it starts, which their launches do not show."""

    caller_type: str | None = None  # None for main
    named_efforts: list[str] = []  # an agent at any other level has inherited it
    asked_types: list[str] = []  # that the user was asked about


class _Noted(Struct):
    """For a call, its facts. For an agent, what its requests get instead of each effort."""

    facts: CallFacts | None = None
    efforts: dict[str, str] = {}


def note_call(call: ToolCall, facts: CallFacts, context: Context) -> None:
    if context.session and context.host.asks_before_launch:
        with _note(context.session, call.id).editing() as noted:
            noted.facts = facts


def efforts_named_in(calls: list[AgentCall], parents: str, is_wrapped: bool) -> list[str]:
    """Those that a script may have asked for. No agent inherits more than its parent has.

    A wrapper has given its own calls their defaults, so there a computed level is never inherited.
    """
    written, inherited = {call.effort for call in calls}, rank("effort", parents)
    return [
        level
        for place, level in enumerate(EFFORTS)
        if level in written
        or (None in written and (is_wrapped or place != inherited))
        or (inherited is not None and place > inherited)
    ]


def judge(launch: AgentLaunching, verdict: Verdict, context: Context) -> None:
    spawn = launch.call
    if spawn.resumed_agent:
        if efforts := efforts_of(spawn.resumed_agent, context):
            verdict.objection = Rewrite("default_effort", spawn.input | {"efforts": efforts})
        return
    role = context.agent_role(spawn.agent_type)
    facts = _note(context.session, spawn.id).read().facts if context.session else None
    ruling = models.ruling_for(role, "model", spawn.model, spawn.agent_type, launch, context)
    if _stands(ruling, launch, context):
        ruling = Ruling("model", ruling.choice)
    if launch.place:
        if ruling.notice and context.session and context.session.first_time(ruling.notice):
            verdict.notices.append(ruling.notice)
        _refuse(launch, role, ruling, facts, verdict, context)
    if verdict.denial:
        return
    lowered = _lowered_efforts(launch, role, facts, context)
    if rules := [one.rule for one in (ruling, *lowered) if one.rule]:
        given = context.host.agents.with_tiers(
            spawn, {"model": ruling.value} if ruling.rule else {}
        )
        efforts = {one.choice.value: one.value for one in lowered}
        verdict.objection = Rewrite(rules[0], given | {"efforts": efforts})


def note_efforts(event: AgentLaunched, verdict: Verdict, context: Context) -> None:
    if context.session and event.agent_id and event.efforts:
        with _note(context.session, event.agent_id).editing() as noted:
            noted.efforts = event.efforts


def efforts_of(agent_id: str, context: Context) -> dict[str, str]:
    """What its requests get instead of each level. Its events still name the level that it had."""
    return _note(context.session, agent_id).read().efforts if context.session else {}


def _note(session: Session, id: str) -> Note[_Noted]:
    return Note(session, "launch", _Noted, f"launch-{file_name(id)}")


def _refuse(
    launch: AgentLaunching,
    role: Role,
    ruling: Ruling,
    facts: CallFacts | None,
    verdict: Verdict,
    context: Context,
) -> None:
    if facts and (barred := _barred(launch.call.agent_type, facts, context)):
        verdict.objection = barred
    elif ruling.rule and ruling.replacement is None:
        verdict.objection = tier_rule.denial(role, [ruling], context.locations)
    else:
        limits.hold_spawn(launch, verdict, context)
    if not verdict.denial:
        budgets.reserve_launch(launch, verdict, context)


def _barred(agent_type: str, facts: CallFacts, context: Context) -> Denial | None:
    name = facts.caller_type
    caller = context.main_role() if name is None else context.agent_role(name)
    if agent_type in facts.asked_types or access.may_start(caller, agent_type, context):
        return None
    return Denial(
        rule="spawn",
        part=f"This {quoted(agent_type)} agent",
        deed="is of a type that you may not start",
        origin=cite(caller, "spawn", context.locations),
        advice="Give the call a type that you may start, or ask the user.",
        role=caller,
    )


def _stands(ruling: Ruling, launch: AgentLaunching, context: Context) -> bool:
    """Whether a choice stays as it is, though a rule is against it."""
    if ruling.choice.source == Source.FORK or (ruling.is_breach and not launch.place):
        return True
    return ruling.is_breach and approvals.covers_launch(launch.call, ruling, context)


def _lowered_efforts(
    launch: AgentLaunching, role: Role, facts: CallFacts | None, context: Context
) -> list[Ruling]:
    """The host settles an agent's effort only after its launch, so each level gets a ruling."""
    usual = context.host.agents.choice("effort", "", launch.call.agent_type, launch)
    if usual.is_fixed or usual.source == Source.FORK or not (facts or launch.place):
        return []
    may_inherit = facts and role.default_effort != "required"
    named = facts.named_efforts if facts and may_inherit else EFFORTS
    choices = (Choice(level, Source.CALL if level in named else usual.source) for level in EFFORTS)
    rulings = (tier_rule.rule_on(role, "effort", choice) for choice in choices)
    return [one for one in rulings if one.rule and not _stands(one, launch, context)]
