"""Putting `remit run` before the parts of a command that need it."""

from collections.abc import Callable

from msgspec import Struct

from remit.base.text import quoted, shell_word
from remit.guards.confinement.rule import is_meant_to_last
from remit.model import effects
from remit.model.commands import allows
from remit.model.effects import Step
from remit.model.roles import Role
from remit.shell import BUILTINS

LONGEST_LINE = 600  # a longer line is described, not repeated
_KEYWORDS = ("do", "then", "else", "elif", "if", "while", "until", "time", "{", "!")


class Offer(Struct):
    line: str  # or, for a long command, where to put the prefix
    takes_script: bool = False  # the line has a gap for the command


def prefix(remit: str, writes: list[str], *, network: bool = False) -> str:
    """What to put before a command. `remit` is how to start Remit here."""
    options = [f"--write {shell_word(path)}" for path in writes] + ["--network"] * network
    return " ".join([remit, "run", *options, "--"])


def wants_network(role: Role, steps: list[Step]) -> bool:
    """Whether an unproven command is known to need the network, and the role may open it."""
    return all(limit.remote == "write" for limit in role.limits) and any(
        step.has(effects.Unproven) and step.has(effects.Remote) for step in steps
    )


def may_move(steps: list[Step]) -> bool:
    return any(step.words[:1] in (["cd"], ["pushd"], ["popd"]) for step in steps)


def offer(
    role: Role, command: str, steps: list[Step], start: str, passes: Callable[[str], bool]
) -> Offer | None:
    """The first line that `passes`. `start` is the `prefix`."""
    parts = _parts_to_wrap(role, command, steps)
    plans = [parts] if parts else []  # each lists the parts to wrap, or none for the whole line
    if not any(map(_may_start_a_sandbox, steps)):
        # Separate sandboxes share no files, but one round the whole line also swallows its
        # redirections, commits and fetches.
        lasting = any(step.has(effects.Write, effects.Git, effects.Remote) for step in steps)
        if not any(map(is_meant_to_last, steps)):
            plans.insert(len(plans) if lasting or len(parts) == 1 else 0, [])
    for plan in plans:
        line = _wrap(command, plan, start)
        if not passes(line):
            continue
        if len(line) <= LONGEST_LINE and line.isprintable():
            return Offer(line)
        if not plan:
            return Offer(f"{start} bash -c '...'", takes_script=True)
        places = [
            f"`{_start_of(command, part, start)}` before {quoted(command[slice(*part.span)], 40)}"
            for part in plan[:3]
        ]
        return Offer(f"put {' and '.join(places)}{', and so on' if plan[3:] else ''}.")
    return None


def wraps_remit(steps: list[Step]) -> bool:
    """Whether an unproven program starts Remit, as in `uv run remit run`."""
    remits = [step for step in steps if _may_start_a_sandbox(step)]
    wrappers = [step for step in steps if step not in remits and step.has(effects.Unproven)]
    return any(_holds(wrapper, remit) for wrapper in wrappers for remit in remits)


def unwrapped(command: str, steps: list[Step], start: str) -> str:
    """The line without this `prefix` before its commands."""
    spans = {step.span for step in steps if step.has(effects.EntersSandbox)}
    places = {command.find(start + " ", *span) for span in spans} - {-1}
    for at in sorted(places, reverse=True):
        command = command[:at] + command[at + len(start) + 1 :]
    return command


def _parts_to_wrap(role: Role, command: str, steps: list[Step]) -> list[Step]:
    """The simple commands that hold all that is unproven. Empty if one cannot be wrapped."""
    whole_commands = [step for step in steps if _begins_command(command[: step.span[0]])]
    parts: dict[int, Step] = {}
    for step in steps:
        if step.sandboxed or not is_unproven(role, step):
            continue
        around = [other for other in whole_commands if _holds(other, step)]
        if not around:
            return []
        part = min(around, key=lambda other: other.span[1] - other.span[0])
        nests = any(_may_start_a_sandbox(other) and _holds(part, other) for other in steps)
        if nests or not part.words or part.words[0] in BUILTINS:
            return []
        parts[part.span[0]] = part
    return [parts[at] for at in sorted(parts)]


def is_unproven(role: Role, step: Step) -> bool:
    is_allowed = all(
        limit.unproven == "run" or any(allows(one, step.words) for one in limit.allow_commands)
        for limit in role.limits
    )
    found = step.shell_effects if is_allowed else step.all_effects
    return any(isinstance(effect, effects.Unproven) for effect in found)


def _may_start_a_sandbox(step: Step) -> bool:
    """Sandboxes do not nest."""
    program = (step.words[0] or "") if step.words else ""
    return step.has(effects.EntersSandbox) or program.rpartition("/")[2] == "remit"


def _holds(outer: Step, inner: Step) -> bool:
    return outer.span[0] <= inner.span[0] and inner.span[1] <= outer.span[1]


def _begins_command(before: str) -> bool:
    """Whether a step after this text is the shell's own command, and not one in a wrapper."""
    before = before[-200:].rstrip(" \t").removesuffix("\\\n").rstrip(" \t")
    return not before or before[-1] in "();&|\n" or before.rpartition(" ")[2].strip() in _KEYWORDS


def _wrap(command: str, parts: list[Step], start: str) -> str:
    if not parts:
        return f"{start} bash -c {shell_word(command)}"
    line = command
    for part in reversed(parts):
        at = part.span[0]
        line = f"{line[:at]}{_start_of(command, part, start)} {line[at:]}"
    return line.strip()


def _start_of(command: str, part: Step, start: str) -> str:
    """Assignments go inside too, as they could steer Remit itself."""
    name, equals, _ = command[slice(*part.span)].partition("=")
    return f"{start} env" if equals and name.isidentifier() else start
