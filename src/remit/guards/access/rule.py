"""Holding a call's effects against a role."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from remit.base.globs import star_matches
from remit.guards.access import links
from remit.model import effects
from remit.model.commands import allows, denies
from remit.model.effects import GIT_LEVELS, REMOTE_LEVELS, Effect, Step, Write
from remit.model.events import ToolCall
from remit.model.names import normal_name
from remit.model.roles import Role


class Facts(Protocol):
    """What only the disk knows. Each is asked for when it is needed, and no sooner."""

    def secret_pattern(self, role: Role, path: str) -> str | None: ...
    def secrets_below(self, role: Role, folder: str) -> list[str]: ...
    def protected_path(self, write: Write, step: Step, steps: list[Step]) -> str | None: ...
    def is_git_data(self, write: Write) -> bool: ...
    def is_writable(self, role: Role, write: Write) -> bool: ...
    def project_write(self, path: str | None) -> Write: ...
    def is_kept(self, write: Write, kept: list[Write]) -> bool: ...
    def is_temporary(self, write: Write) -> bool: ...
    def writes_only_scratch(self, role: Role, step: Step) -> bool: ...
    def agent_role(self, agent_type: str) -> Role: ...
    def is_callers_role(self, name: str, folder: str | None) -> bool: ...
    def host_rule_against(self, step: Step) -> str | None: ...


class Objection(Struct):
    rule: str
    role: Role  # the caller's own, or the managed one that binds it
    step: Step | None = None
    effect: Effect | None = None
    entry: object = None  # the item of a list that decided, or the protected path


def find_objection(
    caller: Role, call: ToolCall, steps: list[Step], facts: Facts
) -> Objection | None:
    found = (foremost(objections(role, call, steps, facts)) for role in caller.limits)
    return next(filter(None, found), None)


def foremost(found: Iterable[Objection]) -> Objection | None:
    """The first objection that the sandbox could not answer; else the first of all."""
    first = None
    for objection in found:
        if objection.rule != "unproven":
            return objection
        first = first or objection
    return first


def may_spawn(role: Role, agent_type: str, agent_role: Callable[[str], Role]) -> bool:
    child = agent_role(agent_type)
    if role.spawn is None:
        return child.level <= role.level
    names = {normal_name(agent_type), normal_name(child.alias or agent_type)}
    return any(star_matches(normal_name(glob), name) for glob in role.spawn for name in names)


def objections(role: Role, call: ToolCall, steps: list[Step], facts: Facts) -> Iterator[Objection]:
    """All that one of a caller's `limits` has against a call, in order."""
    for pattern in role.deny_tools:
        if _names_tool(pattern, call):
            yield Objection("deny_tools", role, entry=pattern)
    tool_is_allowed = any(_names_tool(pattern, call) for pattern in role.allow_tools)
    kept: list[Write] = []  # the `--write` paths of the latest `remit run`
    is_unproven = False
    for step in steps:
        if objection := _against_command(role, step, facts):
            yield objection
        if step.sandboxed and kept and not role.writes_anywhere:
            for write in _writes_in_vain(step, kept, facts):
                yield Objection("write", role, step, write)
        elif step.has(effects.EntersSandbox):
            kept = [effect for effect in step.effects if isinstance(effect, Write)]
        yield from _copied_secrets(role, step, facts)
        is_allowed = any(allows(pattern, step.words) for pattern in role.allow_commands)
        found = [(effect, tool_is_allowed) for effect in step.shell_effects]
        found += [(effect, tool_is_allowed or is_allowed) for effect in step.effects]
        for effect, is_waived in found:
            if objection := _against_effect(role, step, steps, effect, is_waived, facts):
                is_unproven |= objection.rule == "unproven"
                yield objection
    if role.level == 0 and not is_unproven:  # else it is confined whole, links and all
        yield from _writes_through_new_links(role, steps, facts)


def _copied_secrets(role: Role, step: Step, facts: Facts) -> Iterator[Objection]:
    """A secret that is known by its place stops being one when its folder is copied or moved."""
    if step.sandboxed or not role.has_secrets:
        return
    sources = [one.path for one in step.effects if isinstance(one, effects.Read) and one.tree]
    trees = [one.path for one in step.effects if isinstance(one, Write) and one.tree]
    targets = [path for path in trees if path and path not in sources]
    for source in sources if targets else ():
        for name, target in product(facts.secrets_below(role, source), targets):
            if not facts.secret_pattern(role, copy := f"{target.rstrip('/')}/{name}"):
                pattern = facts.secret_pattern(role, f"{source}/{name}")
                yield Objection("secrets", role, step, Write(copy), pattern)
                return


def _writes_through_new_links(role: Role, steps: list[Step], facts: Facts) -> Iterator[Objection]:
    """Scratch must not be a way into the project. A later call sees where the link leads."""
    advice = "This call may put a link there and then follow it, so split it into two calls."
    for maker, link in links.possible_links(steps):
        if facts.is_temporary(link) and any(
            facts.is_kept(use, [link]) for use in links.uses(steps, maker, link)
        ):
            yield Objection("write", role, maker, replace(link, advice=advice))


def _writes_in_vain(step: Step, kept: list[Write], facts: Facts) -> Iterator[Write]:
    """The known writes that `--write` does not keep, in a run whose other changes do last.

    A temp file is meant to go, unless the same program changes a kept path, as a move does.
    """
    writes = [effect for effect in step.all_effects if isinstance(effect, Write) and effect.path]
    lost = [write for write in writes if not facts.is_kept(write, kept)]
    may_move = any(write in step.effects and write not in lost for write in writes)
    for write in lost:
        if (may_move and write in step.effects) or not facts.is_temporary(write):
            yield write


def _names_tool(pattern: str, call: ToolCall) -> bool:
    """As in a host's own rules, `mcp__server` stands for all of that server's tools.

    Some hosts spell the hyphens in such a name as underscores.
    """
    pattern, *names = (
        name.strip().lower().replace("-", "_") for name in (pattern, call.tool, *call.aliases)
    )
    is_server = pattern.startswith("mcp__") and names[0].startswith(pattern + "__")
    return is_server or any(star_matches(pattern, name) for name in names)


def _against_command(role: Role, step: Step, facts: Facts) -> Objection | None:
    for pattern in role.deny_commands:
        if denies(pattern, step.words):
            return Objection("deny_commands", role, step, entry=pattern)
    if step.sandboxed and (host_rule := facts.host_rule_against(step)):
        return Objection("permissions", role, step, entry=host_rule)
    return None


def _against_effect(
    role: Role, step: Step, steps: list[Step], effect: Effect, is_waived: bool, facts: Facts
) -> Objection | None:
    """No allow list opens secrets, protected files or Remit's own switches."""
    match effect:
        case effects.Read() if pattern := facts.secret_pattern(role, effect.path):
            return Objection("secrets", role, step, effect, pattern)
        case effects.Forbidden():
            # A git form that is merely not listed is the one kind that can be vouched for.
            is_git = ((step.words or [""])[0] or "").rpartition("/")[2] == "git"
            is_excused = is_git and (is_waived or step.sandboxed)
            return None if is_excused else Objection("forbidden", role, step, effect)
        case effects.EntersSandbox(str(name), folder) if not facts.is_callers_role(name, folder):
            return Objection("forbidden", role, step, effect)
        case effects.Destructive():
            pass  # a sandbox that has the network still reaches the database
        case _ if step.sandboxed:
            return None  # the sandbox hides the variables and keeps no write
        case effects.ShowsEnvironment() if role.has_secrets:
            return Objection("secrets", role, step, effect)
        case effects.Write() if path := facts.protected_path(effect, step, steps):
            return Objection("protected", role, step, effect, path)
    key = None if is_waived else _broken_key(role, step, effect, facts)
    return Objection(key, role, step, effect) if key else None


def _broken_key(role: Role, step: Step, effect: Effect, facts: Facts) -> str | None:
    match effect:
        case effects.Read() | effects.ShowsEnvironment():
            return None
        case effects.Write() if not (effect.is_worktree or facts.is_writable(role, effect)):
            return "write"
        case effects.Write():
            return "git" if role.git != "full" and facts.is_git_data(effect) else None
        case effects.ChangesSource(path):
            return None if facts.is_writable(role, facts.project_write(path)) else "write"
        case effects.Git(level, in_scratch):
            if in_scratch and facts.writes_only_scratch(role, step):
                level = in_scratch
            return "git" if _exceeds(GIT_LEVELS, level, role.git) else None
        case effects.Remote(level):
            return "remote" if _exceeds(REMOTE_LEVELS, level, role.remote) else None
        case effects.Destructive():
            return "destructive" if role.destructive == "deny" else None
        case effects.StartsAgent(agent_type):
            return None if may_spawn(role, agent_type, facts.agent_role) else "spawn"
        case effects.EntersSandbox():
            return "unproven" if role.unproven == "deny" else None
    return None if role.unproven == "run" else "unproven"


def _exceeds(levels: tuple[str, ...], needed: str, granted: str) -> bool:
    return levels.index(needed) > levels.index(granted)
