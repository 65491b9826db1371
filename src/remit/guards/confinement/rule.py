"""Whether a command would do its job in the sandbox, and which part of it must stay outside."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise

from msgspec import Struct

from remit.guards.access.rule import Objection
from remit.model import effects
from remit.model.effects import Step
from remit.model.roles import Role
from remit.shell.syntax.limits import Allowance, Refusal
from remit.shell.syntax.nodes import Group, Pipeline, Script, Simple, Subshell
from remit.shell.syntax.parser import parse

# These act through a daemon, a privilege or the desktop, none of which the sandbox can reach.
_NEED_THE_MACHINE = re.compile(
    "apk|apt|apt-get|at|brew|colima|crontab|dnf|doas|docker|docker-compose|kind|launchctl|minikube"
    "|mount|nerdctl|open|osascript|pacman|pkexec|podman|podman-compose|reboot|screen|service"
    "|shutdown|snap|su|sudo|systemctl|systemd-run|tmux|umount|vagrant|xdg-open|yum"
)
_SIGNAL = ("kill", "killall", "pkill")  # in the sandbox, they reach only what the command started
_INSTALLS = re.compile(
    r"(?:(?:python[\d.]* -m |uv )?pip[\d.]*|pipx|uv tool|npm|pnpm|yarn|bun|poetry|pdm|pipenv|gem"
    r"|bundle|composer|cargo|conda|mamba) (?:install|i|ci|add|update|upgrade)(?: |$)"
    r"|go get |uv add "
)
_OFFLINE = {"--offline", "--no-index", "--local", "--help"}
_LOOPBACK = re.compile(r"(?:^|//|@)(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?:[:/]|$)")


class Need(Enum):
    """What a step needs that the sandbox does not give."""

    TO_LAST = auto()
    MACHINE = auto()
    NETWORK = auto()
    TO_OUTLIVE = auto()
    OWN_SANDBOX = auto()


class Obstacle(Struct):
    need: Need
    step: Step


class Parts(Struct):
    inside: str
    outside: str = ""


def is_closed_to(role: Role) -> bool:
    return any(limit.unproven == "deny" for limit in role.limits)


def is_wanted_by(role: Role) -> bool:
    return not is_closed_to(role) and any(one.unproven == "sandbox" for one in role.limits)


def is_answered(objection: Objection) -> bool:
    """Whether the sandbox holds the role to the rule that made this objection."""
    match objection.rule, objection.effect:
        case ("unproven", _) | ("write", effects.Write(None)):
            return True
        case "secrets", effects.Write():
            # The copy of the secret is empty. A writer could put that in the place of the real one.
            return objection.role.level == 0
    return False


def is_meant_to_last(step: Step) -> bool:
    return any(
        isinstance(effect, effects.Destructive | effects.Replays)
        or (isinstance(effect, effects.Git) and effect.level != "read")
        or (isinstance(effect, effects.Remote) and effect.level == "write")
        for effect in step.all_effects
    )


def divide(
    role: Role, command: str, steps: list[Step], *, has_network: bool
) -> Parts | list[Obstacle]:
    script = _parsed(command)
    parts, outside = _leading_network_stages(command, script, steps) or (Parts(command), [])
    inside = [step for step in steps if step not in outside]
    return obstacles(role, command, inside, has_network=has_network) or parts


def obstacles(role: Role, command: str, steps: list[Step], *, has_network: bool) -> list[Obstacle]:
    script = _parsed(command)
    has_jobs = _has_jobs(script)
    found = [
        Obstacle(need, step)
        for step in steps
        if not step.sandboxed and (need := _need(step, has_network, has_jobs))
    ]
    if script and script[-1].in_background:
        spans = [node.span for pipeline in script[-1].pipelines for node in pipeline.commands]
        last = [step for step in steps if spans and step.span[0] >= spans[0][0]]
        found += [Obstacle(Need.TO_OUTLIVE, step) for step in last if not step.sandboxed]
    if role.level == 0:
        found += [Obstacle(Need.TO_LAST, step) for step in _unused_edits(steps)]
    return found


def starts_jobs(command: str) -> bool:
    return _has_jobs(_parsed(command))


def _has_jobs(script: Script) -> bool:
    nodes = (node for chain in script for one in chain.pipelines for node in one.commands)
    return any(chain.in_background for chain in script) or any(
        _has_jobs(node.body) for node in nodes if isinstance(node, Subshell | Group)
    )


def _unused_edits(steps: list[Step]) -> Iterator[Step]:
    """An install or a formatter's run is of use in the sandbox only to a later test or diff."""
    for step in reversed(steps):
        is_unproven = step.has(effects.Unproven) and not step.sandboxed
        if is_unproven and step.is_edit:
            yield step
        elif is_unproven or step.words[:1] in (["git"], ["diff"]):
            return


def _need(step: Step, has_network: bool, has_jobs: bool) -> Need | None:
    words = [word or "?" for word in step.words or [""]]
    program = words[0].rpartition("/")[2]
    if is_meant_to_last(step):
        return Need.TO_LAST
    if step.has(effects.EntersSandbox) or program == "remit":
        return Need.OWN_SANDBOX
    is_projects_own = "/" in words[0] and not words[0].startswith("/")
    may_reach_out = step.has(effects.Unproven, effects.Remote) and not is_projects_own
    if may_reach_out and _NEED_THE_MACHINE.fullmatch(program):
        return Need.MACHINE
    if may_reach_out and program in _SIGNAL and not has_jobs:
        return Need.MACHINE
    if program in ("disown", "setsid") or (program == "nohup" and has_jobs):
        return Need.TO_OUTLIVE
    if has_network or (has_jobs and any(map(_LOOPBACK.search, words))):  # to a server of its own
        return None
    installs = _INSTALLS.match(" ".join([program, *words[1:5]])) and _OFFLINE.isdisjoint(words)
    return Need.NETWORK if step.has(effects.Remote) or installs else None


def _leading_network_stages(
    command: str, script: Script, steps: list[Step]
) -> tuple[Parts, list[Step]] | None:
    """Cuts `gh api … | jq … | python3 …` after its last stage that needs the network.

    A `cd` before the pipeline is made on both sides.
    """
    pipelines = [one for chain in script for one in chain.pipelines]
    pipeline = next((one for one in pipelines if not _is_cd(one, steps)), None)
    if pipeline is None or not pipeline.commands or any(one.in_background for one in script):
        return None
    if pipeline.is_negated or pipeline.is_timed or pipeline.pipes_errors:
        return None
    reaching = [step.span[0] for step in steps if step.has(effects.Remote)]
    for last, following in pairwise(pipeline.commands):
        end, resume = last.span[1], following.span[0]
        if reaching and max(reaching) < end:
            before = command[: pipeline.commands[0].span[0]]
            outside = [step for step in steps if step.span[0] < end]
            # Text between the stages, or a here-document after them, would be lost in the cut.
            is_clean = command[end:resume].strip("\\ \t\n") == "|" and "<<" not in command[:end]
            if is_clean and all(map(_only_reads, outside)):
                return Parts(before + command[resume:], command[:end]), outside
            break
    return None


def _is_cd(pipeline: Pipeline, steps: list[Step]) -> bool:
    match pipeline.commands:
        case [Simple(words=[name, _], assignments=[], redirections=[], span=(start, end))]:
            within = [step for step in steps if start <= step.span[0] < end]
            return name.literal == "cd" and not any(step.all_effects for step in within)
    return False


def _only_reads(step: Step) -> bool:
    return all(
        isinstance(effect, effects.Read)
        or (isinstance(effect, effects.Git | effects.Remote) and effect.level == "read")
        for effect in step.all_effects
    )


def _parsed(command: str) -> Script:
    try:
        return parse(command, Allowance())[0]
    except Refusal:
        return []
