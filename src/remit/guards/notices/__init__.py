"""What the user is told about Remit's own state."""

import time
from contextlib import suppress

from remit.base.text import printable
from remit.guards.context import Context
from remit.guards.notices import settings, vanished
from remit.guards.notices.policy import broken_files, policy_warnings
from remit.ledger import project
from remit.model.events import (
    CallReturned,
    Event,
    Identity,
    SessionStarted,
    SettingsChanged,
    ToolCall,
    UserPrompted,
)
from remit.model.verdicts import Verdict

_SEEN_BY_USER = (SessionStarted, UserPrompted, ToolCall, CallReturned)


def about_remit(event: Event, context: Context) -> list[str]:
    """A pause or a broken file is told at each start and prompt, and once in between."""
    if event.caller.id is not None or isinstance(event, SettingsChanged):
        return []  # these cannot reach the user
    session, starts = context.session, isinstance(event, SessionStarted)
    notices = broken_files(context) + (list(map(str, policy_warnings(context))) if starts else [])
    if context.paused_until:
        clock = time.strftime("%H:%M on %d %b", time.localtime(context.paused_until))
        notices.append(f"Paused until {clock}. `remit resume` ends the pause.")
    if starts:
        notices += _switches(context) + _new_client(context)
    if session is None or not notices:
        return notices
    new = [notice for notice in notices if session.first_time(notice)]
    repeats = starts or isinstance(event, UserPrompted)
    return notices if repeats and not session.is_duplicate() else new


def tell_of_lapses(event: Event, verdict: Verdict, context: Context) -> None:
    """What has weakened the guard unasked. Each thing is told once."""
    is_seen = event.caller.identity == Identity.MAIN and isinstance(event, _SEEN_BY_USER)
    if not (context.session and is_seen):
        return
    # Nobody may read what a headless session prints, so that does not count for the others.
    audience = "headless" if context.host.is_headless else "attended"
    with suppress(OSError):  # without its notes Remit would repeat itself; `doctor` names that
        if isinstance(event, UserPrompted):  # a change of settings or policy can set these
            verdict.notices += filter(context.session.first_time, _switches(context))
        verdict.notices += settings.tell_of_change(event, context)
        if not settings.only_lingers(event, context):
            verdict.notices += vanished.tell_once(audience, context)
        if isinstance(event, SessionStarted) and not context.is_off:
            verdict.notices += _about_wiring(audience, context)


def about_unsupported_host(context: Context) -> list[str]:
    notice = (
        f"{context.host.traits.name} is not supported, because its hooks do not tell a subagent "
        "from main. Remit enforces nothing in this session."
    )
    return [notice] if context.session and context.session.first_time(notice) else []


def why_set_aside(context: Context) -> str | None:
    if context.is_switched_off("REMIT"):
        return "REMIT=off is set"
    if context.paused_until:
        return "Remit is paused"
    return "The policy is in audit mode" if context.policy.mode == "audit" else None


def _about_wiring(audience: str, context: Context) -> list[str]:
    wiring, root = context.host.wiring, context.locations.root
    found = [(root, finding) for finding in wiring.overrulers() if finding.is_fault]
    found += wiring.old_registrations().items()  # one at user scope is the same in every project
    return [
        printable(str(finding))
        for place, finding in found
        if project.notes(place).first_time(f"{audience} {finding}")
    ]


def _switches(context: Context) -> list[str]:
    if context.is_switched_off("REMIT"):
        rest = ", apart from the managed policy" if context.policy.managed else ""
        return [f"Switched off by REMIT=off{rest}."]
    if context.policy.mode == "audit":
        return ["Audit mode: nothing is denied or changed. `remit log` shows what would be."]
    return []


def _new_client(context: Context) -> list[str]:
    version = context.host.version
    if not (version and context.session and project.is_new_client(version)):
        return []
    return [
        f"{context.host.traits.name} is now {version}. `remit doctor --live` proves, at no "
        "cost, that the guard still holds."
    ]
