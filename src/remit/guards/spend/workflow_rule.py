"""Holding a workflow's `agent()` calls to the tiers, before it runs and while it does."""

from collections.abc import Callable

from msgspec import Struct

from remit.base.text import printable, quoted
from remit.guards.origins import cite
from remit.guards.spend.tier_rule import Ruling
from remit.model import tiers
from remit.model.agents import Source
from remit.model.denials import Denial
from remit.model.locations import Locations
from remit.model.roles import Role
from remit.model.workflows import AgentCall

# For an agent type ("" for none, None for an unknown one), an axis and what the call says.
RuleOn = Callable[[str | None, str, str], Ruling]
RoleOf = Callable[[str | None], Role]

# The wrapper logs these, which is how the workflow's parent comes to hear of them.
WRAPPER_MESSAGES = {
    "spent": "[remit] The spawn budget ran out, so later agent() calls returned null without "
    "running. Finish with what you have, or ask the user.",
    "lowered": "[remit] Some agent() calls were lowered to max_model or max_effort.",
    "unnamed": "[remit] An agent() call was refused: the policy requires it to name its model "
    "or effort.",
    "barred": "[remit] An agent() call was refused: you may not start its agentType.",
}


class Finding(Struct):
    """A rule that acts on a call."""

    line: int
    role: Role
    ruling: Ruling


def findings(calls: list[AgentCall], rule_on: RuleOn, role_of: RoleOf) -> list[Finding]:
    """For all that can be known before the script runs, including rulings that only give notice."""
    computed = {
        (call.line, axis) for call in calls for axis, asked in _asked(call) if asked is None
    }
    return [
        Finding(call.line, role_of(call.agent_type), ruling)
        for call in calls
        for axis, asked in _asked(call)
        if call.agent_type is not None and asked is not None
        if (ruling := rule_on(call.agent_type, axis, asked)).rule or ruling.notice
        # Such as `args.model ?? undefined`, which inherits only if no model is given.
        if (call.line, axis) not in computed or ruling.choice.source != Source.INHERITED
    ]


def _asked(call: AgentCall) -> list[tuple[str, str | None]]:
    return [("model", call.model), ("effort", call.effort)]


def deny(found: list[Finding], file: str, where: Locations) -> Denial:
    """Every call that must change, in one message. `file` is empty for an inline script."""
    found = sorted(found, key=lambda one: not one.ruling.is_breach)
    breaches = list(dict.fromkeys(_breach(one.ruling) for one in found))
    rules = dict.fromkeys(cite(one.role, one.ruling.rule, where) for one in found)
    hints = dict.fromkeys(one.role.hint.strip().rstrip(".") for one in found)
    hint = "; ".join(filter(None, hints))
    may_choose = (
        ", or other permitted values that suit the task" if found[0].ruling.is_breach else ""
    )
    step = f"Edit {printable(where.shown(file))} and run it" if file else "Send the script"
    return Denial(
        rule=found[0].ruling.rule,
        part="This workflow's agents",
        deed=f"would {' and '.join(breaches)}",
        origin="; ".join(rules),
        advice=f"{step} again with these agent() options: {changes(found)}{may_choose}"
        + (f" ({hint})." if hint else "."),
        role=found[0].role,
    )


def deny_types(barred: list[AgentCall], types: list[str], caller: Role, where: Locations) -> Denial:
    return Denial(
        rule="spawn",
        part="This workflow",
        deed=f"starts {' and '.join(dict.fromkeys(map(quoted, types)))} agents "
        f"({lines([call.line for call in barred])}), which its caller may not start",
        origin=cite(caller, "spawn", where),
        advice="Give those calls an agentType that you may start, or ask the user.",
        role=caller,
    )


def changes(found: list[Finding]) -> str:
    """Such as: lines 3, 7 { model: "sonnet" }; line 9 { effort: "low" }."""
    by_line: dict[int, dict[str, str]] = {}
    found = [one for one in found if one.ruling.value]  # a host's setting may leave none
    for one in sorted(found, key=lambda one: (one.line, one.ruling.axis != "model")):
        options, axis = by_line.setdefault(one.line, {}), one.ruling.axis
        values = (one.ruling.value, options.get(axis, one.ruling.value))
        options[axis] = min(values, key=tiers.LADDERS[axis].index)
    by_change: dict[str, list[int]] = {}
    for line, options in by_line.items():
        change = ", ".join(f'{axis}: "{value}"' for axis, value in options.items())
        by_change.setdefault(change, []).append(line)
    return "; ".join(f"{lines(numbers)} {{ {change} }}" for change, numbers in by_change.items())


def lines(numbers: list[int]) -> str:
    numbers = sorted(set(numbers))
    return ("lines " if len(numbers) > 1 else "line ") + ", ".join(map(str, numbers))


def limits(
    agent_types: list[str],
    rule_on: RuleOn,
    may_start: Callable[[str | None], bool],
    places: int | None,
) -> dict[str, object] | None:
    """What the wrapper enforces: the tier rule's answer to all that a call can say.

    None if there is nothing to enforce.
    """
    rows = {name: may_start(name) and _outcomes(name, rule_on) for name in (None, "", *agent_types)}
    if places is None and all(row == {} for row in rows.values()):
        return None
    return {
        "version": 1,
        "places": places,
        "types": [[name, row] for name, row in rows.items() if name is None or row != rows[None]],
        "models": [*reversed(tiers.FAMILIES)],
        "efforts": tiers.EFFORTS,
        **WRAPPER_MESSAGES,
    }


def _outcomes(agent_type: str | None, rule_on: RuleOn) -> dict[str, list[list[str | None]]]:
    outcomes: dict[str, list[list[str | None]]] = {}
    for axis, ladder in tiers.LADDERS.items():
        for asked in ("", "inherit", *tiers.FAMILIES) if axis == "model" else ("", *ladder):
            if (ruling := rule_on(agent_type, axis, asked)).rule:
                outcomes.setdefault(axis, []).append([asked, ruling.replacement])
    return outcomes


def _breach(ruling: Ruling) -> str:
    if ruling.rule.startswith("max_"):
        cause = ruling.obstacle and f", because {ruling.obstacle}"
        return f"run with {ruling.axis} {quoted(ruling.choice.value)}{cause}"
    return f"inherit their {ruling.axis}"
