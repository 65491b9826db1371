"""What an agent is told, generated from the role that is enforced."""

from collections.abc import Iterable

from msgspec import Struct

from remit.base.secrets import SECRET_PATHS
from remit.base.text import printable, quoted, some_of
from remit.guards.origins import as_written
from remit.hosts.protocol import Traits
from remit.model.effects import GIT_LEVELS, REMOTE_LEVELS
from remit.model.roles import ANY, Origin, Role
from remit.model.tiers import rank

_CUT = "\n[remit: the rest is cut, to fit the host's limit]"
_LIST_LIMIT = 600
_WRITERS_LIMIT = 2500

_GIT = {
    "read": "Use git only to read, fetch, and clone into the temp folder: no add, commit, stash, "
    "checkout or push.",
    "commit": "With git you may read, fetch, add named paths, commit, restore or unstage named "
    "files that hold only your changes, and make a worktree in the temp folder. "
    "Do not add -A, amend, stash, switch branches, skip hooks or push.",
    "push": "With git you may stage, unstage, commit, tag, merge, revert, cherry-pick, pull and "
    "push; make and switch branches, and delete merged ones; add and remove worktrees; and "
    "continue or abort anything. Do not force, amend, rebase, reset to a commit, stash or skip "
    "hooks.",
}
_REMOTE = {
    "none": "Do not use the network or MCP tools.",
    "read": "You may read from the network, but not change anything remote.",
    "local": "You may read from the network, and change services on localhost but no others.",
}
_DESTRUCTIVE = (
    "Do not wipe or reset a database, volume, disk or remote resource. Stop a process by its id, "
    "never by name."
)
_BUDGETS = {
    "spawns_per_prompt": "At most {} agents may start per prompt.",
    "spawns_per_session": "At most {} agents may start per session.",
    "dollars_per_session": "All subagents together may spend ${:.2f} in this session.",
}

_ASKED = {
    "write": "other files",
    "git": "other uses of git",
    "remote": "more use of the network",
    "unproven": "a program that cannot run in the sandbox",
    "destructive": "a destructive command",
    "spawn": "other agents",
    "max_model": "a model above the ceiling",
    "max_effort": "an effort above the ceiling",
}


class Setting(Struct):
    host: Traits
    sandbox: str | None  # what to put before a command to run it there, where one works
    is_attended: bool = True  # someone could answer a question
    scratch: str = ""  # the folder in which the role may make files of its own
    is_confined: bool = False  # commands go there by themselves
    models: dict[str, str] = {}  # what a spawn calls each tier; empty if it cannot ask for it


def agent_brief(role: Role, setting: Setting) -> str:
    who = f"a subagent of type {quoted(role.name)}" if role.name else "a subagent"
    lines = [f"[remit] You are {who}, with {_access_phrase(role)}."]
    lines += _limits(role, setting)
    if role.is_restricted:
        lines.append(
            "A hook enforces this. If a call is denied, do not look for a way round: go on with "
            "the rest, and say in your report exactly what is still needed."
        )
    if role.max_calls is not None:
        lines.append(f"Report within {role.max_calls} tool calls.")
    if role.max_dollars is not None:
        lines.append(f"Report before you have spent ${role.max_dollars:.2f}.")
    if not all(one.write == ["**"] or one.writes_anywhere for one in role.limits):
        lines.append(
            "To suggest a change to a file that you may not change, make it with an editing tool, "
            "if you have one: it is denied, but kept as a proposal, and your parent is told."
        )
    if role.check_reports:
        lines.append("The files and line numbers that your report cites will be checked.")
    return _fit([*lines, *role.brief], setting.host.context_limit)


def main_brief(
    role: Role, agents: list[Role], others: Role, budgets: dict[str, Origin], setting: Setting
) -> str:
    """`agents` are the roles of the known types that main may start; `others` is for the rest."""
    lines = ["[remit] A hook holds each agent in this session to a policy."]
    if role.is_restricted:
        lines += [f"You have {_access_phrase(role)}.", *_limits(role, setting)]
    writers = [agent for agent in agents if agent.can_write]
    lines += _who_writes(agents, others, setting.host.default_agent)
    if writers and not role.can_write:
        lines.append("Delegate every change of files to one of those that can.")
    elif writers and _access(role) == "read-only":
        lines.append("Delegate every other change of files to one of those that can.")
    lines += _tiers(agents, setting)
    for key, origin in budgets.items():
        lines.append(_BUDGETS[key].format(origin.value))
    return _fit([*lines, *role.brief], setting.host.context_limit)


def _who_writes(agents: list[Role], others: Role, usual_type: str) -> list[str]:
    """Where the list of writers is cut, it says nothing of "any other"."""
    agents = sorted(agents, key=lambda agent: agent.name != usual_type)
    writers = [_with_paths(agent) for agent in agents if agent.can_write]
    readers = [str(agent.name) for agent in agents if not agent.can_write]
    if not writers:
        only_readers = "Subagents are read-only: they can propose a change, but not make it."
        return [only_readers] if agents else []
    lines = [f"Subagents that can change files: {_listed(writers, _WRITERS_LIMIT)}."]
    if not others.can_write and len(", ".join(writers)) <= _WRITERS_LIMIT:
        lines.append("Any other is read-only, and can only propose a change.")
    elif readers:
        lines.append(f"These are read-only, and can only propose a change: {_listed(readers)}.")
    return lines


def _access_phrase(role: Role) -> str:
    has_exceptions = _access(role) == "read-only" and role.can_write
    return f"{_access(role)} access" + (", but for what follows" if has_exceptions else "")


def _access(role: Role) -> str:
    access = min(role.limits or [role], key=lambda one: one.level).access
    return "limited" if access == "full" and role.is_restricted else access


def _limits(role: Role, setting: Setting) -> list[str]:
    limits = role.limits
    if not limits:
        return []
    git = min((one.git for one in limits), key=GIT_LEVELS.index)
    remote = min((one.remote for one in limits), key=REMOTE_LEVELS.index)
    lines = [
        _write(one, setting.host.name)
        for one in limits
        if role.can_write or not one.has_write_paths
    ]
    lines.append(_scratch(role, setting.scratch))
    lines += [_GIT.get(git, ""), _REMOTE.get(remote, ""), _unproven(limits, setting)]
    lines += [_DESTRUCTIVE for one in limits if one.destructive == "deny"]
    for one in limits:
        lines += _lists(one)
    lines.append(_questions(role, setting))
    return [f"- {line}" for line in dict.fromkeys(lines) if line]


def _questions(role: Role, setting: Setting) -> str:
    if not (role.ask and setting.is_attended):
        return ""
    topics = ", ".join(_ASKED[rule] for rule in role.ask)
    return (
        f"Where the task needs it, make the call all the same for: {topics}. The user is then "
        "asked. After a refusal, do not try another way."
    )


def _scratch(role: Role, folder: str) -> str:
    if not folder or all(one.writes_anywhere for one in role.limits):
        return ""
    others = " Leave what others made there alone." if role.level == 0 else ""
    return f"For scratch, make new files and folders directly in {printable(folder)}.{others}"


def _write(role: Role, host_name: str) -> str:
    if not role.has_write_paths:
        return (
            "Do not create, change or delete files, with a tool or through the shell (redirections "
            "too), other than scratch, plan and memory files."
        )
    where = "in the project" if role.write == ["**"] else f"that match {_listed(role.write)}"
    scope = "" if role.writes_anywhere else f"Change only files {where}, by plain paths. "
    return f"{scope}Leave {host_name}'s settings and agents, Remit's files and git's config alone."


def _unproven(limits: list[Role], setting: Setting) -> str:
    sandbox = setting.sandbox
    modes = {role.unproven for role in limits}
    if modes == {"run"}:
        return ""
    readers = "Reading commands (cat, grep, find, git log and the like) work as usual."
    if setting.is_confined:
        closed = (
            "" if all(one.remote in ("local", "write") for one in limits) else " with no network"
        )
        return (
            f"{readers} Run tests, linters and scripts as usual too: they run in a "
            f"sandbox{closed}, where a change that you may not make does not last."
        )
    if sandbox and "deny" not in modes:
        return (
            f"{readers} Run tests, linters, scripts and any other program as `{sandbox} COMMAND`: "
            "it has no network, and its other writes are discarded."
        )
    return (
        f"{readers} Do not run tests, scripts or other programs; if you need one, say so, and the "
        "user can add it to allow_commands."
    )


def _lists(role: Role) -> list[str]:
    named = {
        "You may also run": list(map(as_written, role.allow_commands)),
        "Never run": list(map(as_written, role.deny_commands)),
        "You may also use the tools": role.allow_tools,
        "Never use the tools": role.deny_tools,
    }
    lines = [f"{lead} {_listed(entries)}." for lead, entries in named.items() if entries]
    if role.has_secrets:
        own = [one for one in role.secrets if one not in SECRET_PATHS and one[0] != "!"]
        usual = [".env files, keys and credentials"] if SECRET_PATHS[0] in role.secrets else []
        lines.append(f"Do not print the environment, or read {_listed([*usual, *own])}.")
    if role.spawn is None:
        lines.append("Start only agents with no more access than yours.")
    elif not role.spawn:
        lines.append("Do not start agents.")
    elif role.spawn != ANY:
        lines.append(f"Start only these agents: {_listed(role.spawn)}.")
    return lines


def _with_paths(role: Role) -> str:
    paths = [path for one in role.limits if one.write != ["**"] for path in one.write]
    narrowed = [path for path in paths if path != "//**"]
    return f"{role.name} ({_listed(narrowed, 200)})" if narrowed else str(role.name)


def _tiers(agents: list[Role], setting: Setting) -> list[str]:
    """One line for each set of tiers. The commonest set stands for all the types not named."""
    groups: dict[str, list[str]] = {}
    for agent in agents:
        groups.setdefault(_tier(agent, setting.models), []).append(str(agent.name))
    usual = max(groups, key=lambda tier: len(groups[tier]), default="")
    lines = [
        f"- {_listed(names)}: {tier or 'leave both unset'}."
        for tier, names in groups.items()
        if tier != usual
    ]
    if usual:
        lines.append(f"- {'All others' if lines else 'All types'}: {usual}.")
    hints = dict.fromkeys(agent.hint.strip() for agent in agents if agent.hint.strip())
    host = setting.host
    calls = f"{host.spawn_tool} calls" + " and workflow agent() calls" * bool(host.workflow_agent)
    head = (
        f"The user asks you to set model and {host.effort_field} on {calls}, "
        "except where the agent's definition pins them or your own are lower:"
    )
    return [head, *lines, *hints] if lines else []


def _tier(role: Role, models: dict[str, str]) -> str:
    parts = []
    for axis in ("model", "effort"):
        default, ceiling = getattr(role, f"default_{axis}"), getattr(role, f"max_{axis}")
        if ceiling and (rank(axis, default) or 0) > (rank(axis, ceiling) or 0):
            default = ceiling
        default, ceiling = models.get(default, default), models.get(ceiling, ceiling)
        if default and default != "inherit":
            is_required = default == "required"
            parts.append(
                f"{axis} must be named" if is_required else f'{axis} "{default}" by default'
            )
        if ceiling:
            parts.append(f'{axis} at most "{ceiling}"')
    return ", ".join(parts)


def _listed(entries: Iterable[str], limit: int = _LIST_LIMIT) -> str:
    return some_of(list(entries), limit)


def _fit(lines: list[str], limit: int) -> str:
    text = "\n".join(dict.fromkeys(line.strip() for line in lines if line.strip()))
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * limit:
        return text
    return units[: 2 * (limit - len(_CUT))].decode("utf-16-le", "ignore") + _CUT
