"""Agents that will not work as their definitions say."""

from collections.abc import Iterator

from remit.base import identity
from remit.base.text import printable, some_of
from remit.doctor.setup import Setup
from remit.guards.context import Context
from remit.hosts.selection import DEFAULT_HOST, installation_of
from remit.model.findings import Finding, ok, warning
from remit.model.roles import Origin

_ALL_SUBAGENTS = "[subagents]"


def check_dropped(setup: Setup) -> Iterator[Finding]:
    host = setup.context.host
    for path, cause in host.agents.dropped().items():
        yield warning(
            f"{host.traits.name} does not load {setup.shown(path)}: {cause}.",
            "Mend the file, or move it out of that folder.",
        )


def check_editors(context: Context) -> Iterator[Finding]:
    """Those that lose their editing tools, unless their own table or a managed policy says so."""
    traits, origin = context.host.traits, None
    own, built_in = [], []
    for definition in context.host.agents.definitions():
        role = context.agent_role(definition.name)
        cause = role.origins.get("write") or role.origins.get("access")
        is_meant = (cause and cause.table != _ALL_SUBAGENTS) or (
            role.bound and not role.bound.can_write
        )
        if not definition.can_edit or role.can_write or is_meant:
            continue
        origin = cause
        if not definition.built_in:
            own.append(definition.name)
        elif definition.name == traits.default_agent:
            built_in.append(definition.name)
    if not (own or built_in):
        return
    lose = "would lose" if context.policy.mode == "audit" else "lose"
    text = f"These agents {lose} their editing tools: {some_of([*own, *built_in], 400)}."
    fix = _how_to_switch(origin, context)
    # That the built-in agent only reads is the point of the default policy.
    yield warning(text, fix) if own else ok(f"{text} {fix}")


def _how_to_switch(origin: Origin | None, context: Context) -> str:
    """The command names a scope that is in use, so that it registers the hook nowhere new."""
    where = context.locations
    user, _, local = where.policy_files
    if origin and origin.file == local:  # it would overrule a new preset
        shown = printable(where.shown(local))
        return f'To let them edit, set access = "declared" under {_ALL_SUBAGENTS} in {shown}.'
    installation = installation_of(context.host)
    files = installation.settings_files()
    in_use = {scope for path, scope in files.items() if installation.is_registered_in(path)}
    words = [identity.spelling(context.environment), "init --preset declared --force"]
    if installation.name != DEFAULT_HOST:
        words.append(f"--host {installation.name}")
    if "user" in in_use and (origin is None or origin.file == user):
        words.append("--scope user")
    elif "project" in in_use:
        words.append("--scope project")
    if context.policy.mode == "audit":
        words.append("--audit")
    return f"To let them edit, run `{printable(' '.join(words))}`."
