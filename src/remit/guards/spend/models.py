"""The tier of any model, and the ruling on the one that a new agent would get."""

from msgspec.structs import replace

from remit.base.globs import star_matches
from remit.guards.context import Context
from remit.guards.spend import tier_rule
from remit.guards.spend.tier_rule import Ruling
from remit.model import tiers
from remit.model.events import Event
from remit.model.roles import Role
from remit.policy.layers import Layer


def tier_of(model: str, context: Context) -> str:
    """Empty if it is not known. `[models]` never lowers a family, or it could lift a ceiling."""
    if tier := context.host.agents.tier(model):
        return tier
    own = tiers.FAMILIES.get(tiers.family(model)) or context.host.agents.least_tier(model)
    policy = context.policy
    managed = [policy.managed] if policy.managed else []
    listed = _listed(model, managed) or _listed(model, policy.layers)
    return max(filter(None, (own, listed)), key=tiers.MODELS.index, default="")


def name_of(axis: str, value: str, parent: Event, context: Context) -> str:
    """What a spawn asks for to get a value of the ladder. Empty if the host has no such model."""
    if axis != "model" or not value:
        return value
    policy = context.policy
    layers = filter(None, (policy.managed, *reversed(policy.layers)))
    settings = (setting for layer in layers for setting in layer.models if setting.key == value)
    listed = [name.strip() for setting in settings for name in setting.value if "*" not in name]
    top = tiers.MODELS.index(value)
    for name in context.host.agents.model_names(value, listed, parent):
        if (tiers.rank("model", tier_of(name, context)) or 0) <= top:
            return name
    return ""


def ruling_for(
    role: Role, axis: str, asked: str, agent_type: str, parent: Event, context: Context
) -> Ruling:
    """The tier rule, on what the host would pick. It names no value that the host would ignore."""

    def obstacle(value: str) -> str:
        if value and not name_of(axis, value, parent, context):
            return f"[models] names no {value} model that {context.host.traits.name} can start"
        return context.host.agents.choice(axis, value, agent_type, parent).obstacle

    choice = context.host.agents.choice(axis, asked, agent_type, parent)
    if axis == "model":
        choice = replace(choice, tier=tier_of(choice.value, context))
    ruling = tier_rule.rule_on(role, axis, choice)
    if ruling.rule and (cause := obstacle(ruling.value)):
        usable = [value for value in tiers.LADDERS[axis] if not obstacle(value)]
        ruling = tier_rule.obstructed(role, ruling, cause, usable)
    field = context.host.traits.effort_field if axis == "effort" else axis
    return replace(ruling, field=field, value=name_of(axis, ruling.value, parent, context))


def _listed(model: str, layers: list[Layer]) -> str:
    """The longest pattern decides. One that names no family is only for models that have none."""
    matches = [
        (len(pattern), tiers.MODELS.index(setting.key))
        for layer in layers
        for setting in layer.models
        for pattern in setting.value
        if model and star_matches(pattern.strip().lower(), model.lower().removesuffix("[1m]"))
        if tiers.family(pattern) or not tiers.family(model)
    ]
    return tiers.MODELS[max(matches)[1]] if matches else ""
