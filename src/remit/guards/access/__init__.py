"""What a restricted caller may do. This is the one guard that fails closed."""

from remit.guards import questions
from remit.guards.access import pages, replays, scratch, wording
from remit.guards.access.facts import DiskFacts
from remit.guards.access.rule import Objection, find_objection, foremost, may_spawn, objections
from remit.guards.context import Context
from remit.model.denials import Denial
from remit.model.effects import Step
from remit.model.events import ToolCall
from remit.model.roles import Role
from remit.model.verdicts import Verdict


def judge_call(call: ToolCall, verdict: Verdict, context: Context) -> None:
    role = verdict.caller
    if call.is_reporting or not role.is_restricted:
        return
    verdict.steps = verdict.steps or steps_of(call, context)
    if context.session:
        pages.locate_pages(verdict.steps, context.session)
    objection = find_objection(role, call, verdict.steps, DiskFacts(call, context))
    if objection is None:
        return
    hand_over = who_else(role, call, verdict.steps, context)

    def worded(one: Objection) -> Denial:
        place = scratch.folder_to_name(role, call, context)
        return wording.denial(
            one, call, hand_over, context.locations, context.host.traits.name, place
        )

    found = all_objections(role, call, verdict.steps, context) if role.ask else [objection]
    if firm := foremost(one for one in found if not questions.asks_about(role, one.rule, one.role)):
        verdict.objection = worded(firm)
    elif questions.has_audience(call, context):
        verdict.questions += map(worded, sorted(found, key=lambda one: one.rule == "unproven"))
    else:
        verdict.objection = questions.unasked(worded(objection))


def steps_of(call: ToolCall, context: Context) -> list[Step]:
    return replays.spelled_out(context.host.steps(call))


def permits(role: Role, call: ToolCall, steps: list[Step], context: Context) -> bool:
    return not find_objection(role, call, steps, DiskFacts(call, context))


def all_objections(
    role: Role, call: ToolCall, steps: list[Step], context: Context
) -> list[Objection]:
    facts = DiskFacts(call, context)
    return [one for limit in role.limits for one in objections(limit, call, steps, facts)]


def may_start(role: Role, agent_type: str, context: Context) -> bool:
    return all(may_spawn(limit, agent_type, context.agent_role) for limit in role.limits)


def startable(main: Role, context: Context) -> list[Role]:
    """The roles of the types, and of the patterns of types, that main may put to work."""
    useless = context.host.traits.settings_editors
    names = [name for name in context.known_types() if name not in useless]
    names += [name for name in context.policy.agent_tables if "*" in name]
    return [context.agent_role(name) for name in names if may_start(main, name, context)]


def who_else(role: Role, call: ToolCall, steps: list[Step], context: Context) -> str:
    """How to hand a call over. Main and a subagent never send each other what neither may do."""
    taker = _taker(call, steps, context)
    return wording.hand_over(role, taker, steps, context.host.traits.spawn_tool)


def _taker(call: ToolCall, steps: list[Step], context: Context) -> wording.Taker:
    main, facts = context.main_role(), DiskFacts(call, context)
    against_main = all_objections(main, call, steps, context)
    if not against_main:
        return wording.Taker.MAIN
    if any(not find_objection(one, call, steps, facts) for one in startable(main, context)):
        return wording.Taker.SUBAGENT
    is_asked = all(questions.asks_about(main, one.rule, one.role) for one in against_main)
    if is_asked and questions.has_audience(call, context):
        return wording.Taker.MAIN_IF_ALLOWED
    return wording.Taker.USER
