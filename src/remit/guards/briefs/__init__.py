"""What each agent is told when it starts."""

from remit.guards import access, confinement
from remit.guards.access.scratch import folder_to_name
from remit.guards.briefs import wording
from remit.guards.context import Context
from remit.guards.spend import models
from remit.ledger.notes import due
from remit.model import tiers
from remit.model.events import BriefLost, Event, ToolCall
from remit.model.roles import Role
from remit.model.verdicts import Verdict


def deliver(event: Event, verdict: Verdict, context: Context) -> None:
    if not (context.session and context.session.is_duplicate()):
        verdict.context.append(brief_for(verdict.caller, context, event))


def note_loss(event: BriefLost, verdict: Verdict, context: Context) -> None:
    if context.session:
        with due(context.session, event.caller.id).editing() as pending:
            pending.lacks_brief = True


def repeat(call: ToolCall, verdict: Verdict, context: Context) -> None:
    if context.session and (note := due(context.session, call.caller.id)).read().lacks_brief:
        with note.editing() as pending:
            pending.lacks_brief = False
        verdict.context.append(brief_for(verdict.caller, context, call))


def brief_for(role: Role, context: Context, event: Event | None = None) -> str:
    is_confined = confinement.is_on_for(role, context)
    setting = wording.Setting(
        context.host.traits,
        None if is_confined else confinement.prefix_for(role, context),
        is_attended=context.host.traits.can_ask and not context.host.is_headless,
        scratch=folder_to_name(role, event, context),
        is_confined=is_confined,
    )
    if not role.is_main:
        return wording.agent_brief(role, setting)
    agents, others = access.startable(role, context), context.agent_role("")
    parent = event or Event()
    setting.models = {tier: models.name_of("model", tier, parent, context) for tier in tiers.MODELS}
    return wording.main_brief(role, agents, others, context.policy.budgets, setting)
