"""An objection, worded as a next step: the offending part, the rule and its file, what to do."""

from __future__ import annotations

from remit import effects, verdict
from remit.rules.citing import cite
from remit.text import clip, inert, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from remit.effects import Effect
    from remit.policy.roles import Role
    from remit.rules.access import Objection
    from remit.rules.citing import ShowPath


def deny(
    objection: Objection,
    role: Role,
    *,
    tool: str,
    command: str | None,
    show_path: ShowPath,
    sandbox_advice: str = "",
) -> verdict.Verdict:
    effect = objection.effect
    advice = effect.advice if effect and objection.rule != "secrets" else ""
    if advice and sandbox_advice.startswith("Run it"):  # a plainer spelling may not be enough
        advice = f"{advice.rstrip('.')}; or r{sandbox_advice[1:]}"
    denied = verdict.denial(
        objection.rule,
        f"{_part(objection, tool, command)} {_deed(objection, show_path)}.",
        f"Rule: {_rule(objection, role, show_path)}.",
        advice or sandbox_advice or _next_step(objection.rule, role),
        role=role,
    )
    denied.step, denied.effect = objection.step, effect
    return denied


def _part(objection: Objection, tool: str, command: str | None) -> str:
    step, effect = objection.step, objection.effect
    if command is None or step is None:
        return f"The tool {quoted(tool)}"
    whole = command[slice(*step.span)].strip()
    word = command[slice(*effect.span)].strip() if effect else ""
    if word and effect and effect.reason:  # the reason speaks of that very word
        return quoted(word) + (f" in {quoted(whole)}" if whole not in ("", word) else "")
    return quoted(whole or word or command)


def _deed(objection: Objection, show_path: ShowPath) -> str:
    if objection.effect is None:
        return "is on a deny list"
    if objection.rule == "protected":
        return f"would change {quoted(show_path(str(objection.entry)), 200)}"
    return describe(objection.effect, show_path)


def describe(effect: Effect, show_path: ShowPath) -> str:
    """What an effect does, as the rest of a sentence."""
    target = quoted(show_path(effect.target or ""), 200)
    if effect.kind == effects.WRITE and effect.target is None:
        return "writes to a path that cannot be known"
    below = " and what is below it" if effect.tree else ""
    return {
        effects.READ: f"reads {target}{below}",
        effects.WRITE: f"writes {target}{below}",
        effects.GIT: f'needs git = "{effect.target}"',
        effects.REMOTE: f"{'changes' if effect.target == 'write' else 'reads'} something remote",
        effects.SPAWN: f"starts a {target} agent",
        effects.ENVIRONMENT: f"shows {target if effect.target else 'the environment'}",
        effects.SANDBOX: "runs a program in the sandbox",
    }.get(effect.kind) or clip(inert(effect.reason), 400).rstrip(".")


def _rule(objection: Objection, role: Role, show_path: ShowPath) -> str:
    if objection.rule == "protected":
        return "no restricted role may change Remit's, Claude Code's or git's own configuration"
    if objection.rule == "forbidden":
        return f"no restricted role may run that ({cite(role, 'access', show_path)})"
    if objection.rule == "permissions":
        return f"{objection.entry} in Claude Code's settings, which also holds inside the sandbox"
    entry = objection.entry
    if objection.rule == "secrets" and entry is None:
        entry = next(pattern for pattern in role.secrets if not pattern.startswith("!"))
    return cite(role, objection.rule, show_path, entry)


def _next_step(rule: str, role: Role) -> str:
    if rule == "secrets":
        return "Go on without it, and name what you needed instead of reading it another way."
    if rule == "forbidden":
        return "Say the same with plainer commands, or leave it to the user."
    if not role.is_main:
        hand_over = "describe the exact change in your report so that main can apply it"
        if rule == "spawn":
            return "Do the work yourself, or say in your report which agent main should start."
    elif rule in ("write", "git", "remote", "unproven"):
        hand_over = "delegate it to a subagent that may do it, using the Agent tool"
    else:
        hand_over = "ask the user how to go on"
    if rule == "write" and role.write:
        where = "the project" if role.write == ["**"] else clip(inert(", ".join(role.write)), 200)
        return f"Keep to {where}, spelling each path out, or {hand_over}."
    return f"Do not try another way: {hand_over}."
