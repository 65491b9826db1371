"""Filling, requiring and capping a new agent's model and effort."""

from msgspec import Struct

from remit.base.text import quoted
from remit.guards.origins import cite
from remit.model import tiers
from remit.model.agents import Choice, Source
from remit.model.denials import Denial
from remit.model.locations import Locations
from remit.model.roles import Role

NO_WAY_ROUND = (
    "No call can change that, so do not try again. Work without the agent, and tell the user to "
    "change that setting or the rule"
)

_SUGGESTED = {"model": "sonnet", "effort": "medium"}


class Ruling(Struct):
    axis: str
    choice: Choice
    rule: str = ""  # the key that acts, if any
    value: str = ""  # what the call should say
    is_breach: bool = False  # the caller has to choose, so the value may not be filled in
    notice: str = ""
    obstacle: str = ""  # why the usual value is of no use; `value` is then empty if none is
    field: str = ""  # in which the call says it

    @property
    def rank(self) -> int:
        """Of what the agent would run with. One that is not known counts as the lowest."""
        return tiers.rank(self.axis, self.choice.tier or self.choice.value) or 0

    @property
    def replacement(self) -> str | None:
        """For a running script, which cannot be asked to choose again. None refuses the agent."""
        is_required = self.is_breach and self.rule.startswith("default_")
        return None if is_required else self.value or None


def rule_on(role: Role, axis: str, choice: Choice) -> Ruling:
    """`role` is that of the agent to be started, and `axis` is "model" or "effort"."""
    ruling, ladder = Ruling(axis, choice), tiers.LADDERS[axis]
    default: str = getattr(role, f"default_{axis}")
    ceiling: str | None = getattr(role, f"max_{axis}")
    top = ladder.index(ceiling) if ceiling else len(ladder) - 1
    got = tiers.rank(axis, choice.tier or choice.value)
    inherits = choice.source == Source.INHERITED

    if choice.is_fixed:
        if got is not None and got > top:
            ruling.notice = f"max_{axis} is skipped: the environment forces {quoted(choice.value)}."
    elif inherits and default == "required":
        ruling.rule, ruling.is_breach = f"default_{axis}", True
        ruling.value = ladder[min(top, ladder.index(_SUGGESTED[axis]))]
    elif inherits and default != "inherit":
        wanted = min(top, ladder.index(default))
        if got is None or wanted < got:
            ruling.rule, ruling.value = f"default_{axis}", ladder[wanted]
    elif got is not None and got > top:
        ruling.rule, ruling.value, ruling.is_breach = f"max_{axis}", ladder[top], True
    elif choice.value and got is None and ceiling:
        ruling.notice = f"{quoted(choice.value)} is no known {axis}, so tiers cannot rank it."
        ruling.notice += " Name it under [models]." if axis == "model" else ""
    return ruling


def obstructed(role: Role, ruling: Ruling, obstacle: str, usable: list[str]) -> Ruling:
    """The host would ignore the ruling's value. A default then gives way, and a ceiling holds."""
    axis, choice, ladder = ruling.axis, ruling.choice, tiers.LADDERS[ruling.axis]
    top = ladder.index(getattr(role, f"max_{axis}") or ladder[-1])
    permitted = [value for value in usable if ladder.index(value) <= top]
    if ruling.rank > top:
        notice = f"An agent would run above max_{axis}, because {obstacle}."
        value = permitted[-1] if permitted else ""
        return Ruling(axis, choice, f"max_{axis}", value, True, notice, obstacle)
    if ruling.is_breach and permitted:
        return Ruling(axis, choice, ruling.rule, permitted[0], is_breach=True)
    return Ruling(axis, choice, notice=f"{ruling.rule} is skipped, because {obstacle}.")


def denial(role: Role, acting: list[Ruling], where: Locations) -> Denial:
    breaches = [one for one in acting if one.is_breach] or acting
    found = " and ".join(
        f"would run with {one.axis} {quoted(one.choice.value)}"
        if one.rule.startswith("max_")
        else f"would inherit its {one.axis}"
        for one in breaches
    )
    fields = " and ".join(f'{one.field or one.axis}: "{one.value}"' for one in acting)
    step = f"Send the same call again with {fields}"
    if any(one.choice.source == Source.FORK for one in breaches):
        step = f"A fork always inherits, so start another agent type, with {fields}"
    elif any(one.is_breach for one in breaches):
        step += ", or another permitted value that suits the task"
    if blocked := next((one for one in breaches if one.obstacle), None):
        found += f", because {blocked.obstacle}"
        step = step if blocked.value else NO_WAY_ROUND
    hint = f" ({role.hint.strip().rstrip('.')})" if role.hint.strip() else ""
    return Denial(
        rule=breaches[0].rule,
        part=f"This {quoted(role.name or '')} agent",
        deed=found,
        origin="; ".join(cite(role, one.rule, where) for one in breaches),
        advice=f"{step}{hint}.",
        role=role,
    )
