"""What agents and users are told about confined commands."""

import re

from remit.base.text import clip, printable, quoted
from remit.guards.confinement.rule import Need, starts_jobs
from remit.guards.origins import as_written
from remit.model.locations import Locations
from remit.model.roles import Role
from remit.sandbox.report import RunReport

_MOST_NAMED = 5
_NEEDS = {
    Need.TO_LAST: "is meant to make a change that lasts",
    Need.MACHINE: "needs the machine's services, processes or privileges",
    Need.NETWORK: "needs the network",
    Need.TO_OUTLIVE: "is meant to outlive the call",
    Need.OWN_SANDBOX: "starts Remit",
}


def label(role: Role, is_confined: bool, attempt: int) -> str:
    """The comment line that tells a command from another caller's of the same text."""
    who = re.sub(r"[^\w:.-]", "_", "main" if role.is_main else role.name or "agent")[:60]
    number = f" ({attempt})" if attempt > 1 else ""
    return f"# remit: {'confined ' * is_confined}for {who}{number}\n"


def split_it(part: str, need: Need) -> str:
    advice = (
        f"It would run in the sandbox, but {quoted(part)} {_NEEDS[need]}. Split the command: run "
        "that in a call of its own, and pass data on through a file in the temp folder."
    )
    if need is Need.TO_OUTLIVE:
        advice += " If it is a server to test, start it with a plain `&` in the command that tests."
    return advice


def no_help(part: str, need: Need, hand_over: str) -> str:
    if need is Need.TO_OUTLIVE:
        hand_over = "start it and use it in one command, or have the tool run it in the background"
    return f"The sandbox is no help, as {quoted(part)} {_NEEDS[need]}: {hand_over}."


def policy_table(role: Role) -> str:
    """Where a line would change what the role may do."""
    name = role.name or ""
    key = name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else as_written(name)
    table = "[main]" if role.is_main else f"[agent.{key}]" if name else "[subagents]"
    return table + " in the managed policy too" * bool(role.bound and role.bound.is_restricted)


def after_run(command: str, report: RunReport, limits: str) -> str:
    """Empty if the sandbox made no difference that is known. `limits` may follow."""
    jobs = "its background jobs ended with it" * starts_jobs(command)
    facts = [
        printable(text).rstrip(".") + "."
        for text in (report.discarded, *report.notes, jobs)
        if text
    ]
    said = " ".join([*(fact[0].upper() + fact[1:] for fact in facts), limits]).strip()
    return said and clip(f"[remit] {quoted(command)} ran in a sandbox. {said}", 4000)


def what_was_shut(report: RunReport, table: str, where: Locations) -> str:
    """All that could have made a command fail, each with the policy line that opens it."""
    if report.network:
        shut = ["the machine's Unix sockets were closed, so connect by TCP"]
    else:
        shut = ['the network and local services were closed (remote = "local")']
    if report.hidden:
        nearest = sorted(report.hidden, key=lambda path: not path.startswith(where.root + "/"))
        names = list(map(where.shown, nearest))
        # Outside the project lie the user's keys and the host's, which no test should be given.
        opening = "!" + (names[0] if nearest[0].startswith(where.root + "/") else "PATH")
        shut.append(f"hidden: {_some(names)} (secrets = {as_written([opening])})")
    if report.unset:
        shut.append(f'variables unset: {_some(report.unset)} (allow_commands = ["COMMAND *"])')
    writes = "outside the project were closed" if report.discards else "were closed"
    shut.append(f'writes {writes}, but for scratch and your own paths (write = ["PATH"])')
    return (
        "If it failed, that may be the sandbox's doing, and is then no regression: "
        f"{'; '.join(shut)}. In brackets is the line that the user can put under {table} to open "
        'each, and allow_commands = ["COMMAND *"] runs a command with no sandbox.'
    )


def in_background(command: str) -> str:
    return (
        f"[remit] {quoted(command)} runs in a sandbox with no network, so your other calls may not "
        "reach a server that it starts. To test one, start it with `&` in the command that tests."
    )


def killed(command: str) -> str:
    return (
        f"[remit] {quoted(command)} was killed in a sandbox, so its changes may not have been kept."
    )


def not_started(command: str, cause: str) -> str:
    return f"[remit] {quoted(command)} needed the sandbox, which failed: {printable(cause)}"


def escaped(command: str, who: str, *, was_refused: bool) -> str:
    """A clause."""
    subject = f"{printable(who)}'s command {quoted(command)}"
    if was_refused:
        return f"{subject} did not find its ticket, and was not run"
    return f"{subject} seems to have run outside the sandbox, so its changes may have lasted"


def fallen_back(cause: str) -> str:
    return (
        f"Confinement is off for the rest of this session, because {cause}. Such commands are now "
        "denied. Run `remit doctor --live`."
    )


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    listed = ", ".join(clip(printable(name), 100) for name in names[:_MOST_NAMED])
    return listed + (f" and {more:,} more" if more > 0 else "")
