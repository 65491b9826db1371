"""Gathers what the briefs and the policy's warnings speak of."""

from __future__ import annotations

import os

from remit.rules import brief
from remit.text import inert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from remit.decide.context import Context
    from remit.policy.roles import Role


def brief_for(role: Role, context: Context) -> str:
    sandbox = _sandbox_prefix(role, context)
    if not role.is_main:
        return brief.agent_brief(role, sandbox)
    return brief.main_brief(role, _startable(role, context), context.policy.budgets, sandbox)


def known_types(context: Context) -> list[str]:
    """Each type that has a definition or a table of its own."""
    from remit.host.definitions import all_definitions
    from remit.names import normal_name

    defined = all_definitions(context.locations.launch, context.locations.config)
    names = [name for name in context.policy.agent_tables if "*" not in name]
    names += [definition.name for definition in defined]
    return sorted({normal_name(name): name for name in names}.values(), key=str.lower)


def policy_warnings(context: Context) -> list[str]:
    """What the user should hear of: broken files, and valid ones that cannot be what was meant."""
    where = context.locations
    warnings = broken_files(context)
    main = context.policy.main_role()
    if not main.can_write and not any(role.can_write for role in _startable(main, context)):
        warnings.append(
            "Under this policy nobody can change files. Give an agent "
            'access = "worker", or set access = "declared" under [subagents].'
        )
    for path in where.policy_files:
        folder, name = os.path.split(path)
        beside = os.listdir(folder) if os.path.isdir(folder) and not os.path.exists(path) else []
        for other in beside:
            if other.lower() == name:
                warnings.append(
                    f"{where.shown(f'{folder}/{other}')} is not read. Rename it {name}."
                )
    return warnings


def broken_files(context: Context) -> list[str]:
    return [
        inert(f"{context.locations.shown(path)} is broken: {problem}")
        for path, problem in context.policy.problems.items()
    ]


def _startable(main: Role, context: Context) -> list[Role]:
    from remit.decide.access import Facts
    from remit.host.events import Event
    from remit.rules.access import may_spawn

    facts = Facts(Event({"hook_event_name": "SessionStart"}), context)
    # It exists to edit the settings, which are protected, so it is no use as a writer.
    names = [name for name in known_types(context) if name != "statusline-setup"]
    return [
        context.agent_role(name)
        for name in names
        if all(may_spawn(limit, name, facts) for limit in main.limits)
    ]


def _sandbox_prefix(role: Role, context: Context) -> str | None:
    if not any(limit.unproven == "sandbox" for limit in role.limits):
        return None
    from remit.decide import sandboxing
    from remit.sandbox import status

    if status.unavailable():
        return None
    return sandboxing.brief_prefix(role, context)
