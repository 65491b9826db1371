"""The sandbox, as the way to run a command that cannot be proved harmless.

`rule` says whether a command would do its job there, and `readiness` whether the session can send
it there. `ticketing` then leaves the ticket that the command's shell finds through the `gate`.
Where the session cannot, `offer` adds a `remit run` line to the denial.
"""

import os
from contextlib import suppress

from msgspec.structs import replace

from remit.base.errors import described
from remit.base.identity import spelling
from remit.base.paths import is_within
from remit.base.text import shell_word
from remit.guards import access
from remit.guards.access.rule import Objection
from remit.guards.access.scratch import known_writes
from remit.guards.confinement import readiness, rule, ticketing, wording
from remit.guards.confinement.limits import limits_for
from remit.guards.confinement.offer import offer_sandbox, prefix_for
from remit.guards.confinement.rule import is_wanted_by
from remit.guards.context import Context
from remit.hosts.sandboxing import enclosing_sandbox
from remit.model.events import Event, SessionStarted, ToolCall
from remit.model.roles import Role
from remit.model.verdicts import Confinement, Verdict
from remit.sandbox import status
from remit.sandbox.limits import Limits

__all__ = ["is_wanted_by", "offer_sandbox", "prefix_for"]


def prepare_shells(event: Event, context: Context) -> None:
    """Even while Remit is paused or only audits, as that can change during the session."""
    is_wanted = not context.is_switched_off("REMIT") or context.policy.managed
    if isinstance(event, SessionStarted) and context.session and is_wanted:
        with suppress(OSError):  # without the line, commands are denied instead
            ticketing.add_line(context, context.session)


def confine(call: ToolCall, verdict: Verdict, context: Context) -> None:
    """Lets a command pass, if the sandbox answers all that is held against it."""
    denial = verdict.denial or next(iter(verdict.questions), None)
    role, command = verdict.caller, call.command
    if not (denial and denial.effect and command) or rule.is_closed_to(role):
        return
    if not rule.is_answered(Objection(denial.rule, role, effect=denial.effect)):
        return
    objections = access.all_objections(role, call, verdict.steps, context)
    if not (objections and all(map(rule.is_answered, objections))):
        return
    is_unfollowed = context.session and not context.host.shells.is_followed(call)
    if is_unfollowed or readiness.why_off(context):
        return
    limits = limits_for(role, context, call.folder, call)
    if _cannot_hold(limits, call.folder, context) or _loses_notes(call, verdict, limits, context):
        return
    parts = rule.divide(role, command, verdict.steps, has_network=limits.network)
    if isinstance(parts, rule.Parts):
        line = _line(role, parts, context)
        verdict.objection = Confinement(denial, line, parts.inside, parts.outside)
    elif verdict.denial and not any(one.need is rule.Need.OWN_SANDBOX for one in parts):
        objected = [objection.step for objection in objections]
        if not any(one.step in objected for one in parts):
            advice = wording.split_it(command[slice(*parts[0].step.span)], parts[0].need)
            verdict.objection = replace(denial, advice=advice, sandbox_line="")


def keep_tickets(event: Event, verdict: Verdict, context: Context) -> None:
    """The last word on every event. A command is confined only once its ticket is written."""
    try:
        if context.session:
            ticketing.handle(event, verdict, context, context.session)
    except Exception as error:
        if verdict.confinement:
            verdict.objection, verdict.labelled = verdict.confinement.denial, None
        notice = f"A command's ticket could not be kept: {described(error)}"
        if context.session and context.session.first_time(notice):
            verdict.notices.append(notice)


def is_on_for(role: Role, context: Context) -> bool:
    """Whether the role's unproven commands run confined."""
    return is_wanted_by(role) and not (readiness.why_off(context) or why_unheld(role, context))


def why_unheld(role: Role, context: Context) -> str | None:
    """Why this machine's sandbox cannot keep just what the role may write, as a clause."""
    root = context.locations.root
    return _cannot_hold(limits_for(role, context, root), root, context)


def _cannot_hold(limits: Limits, folder: str, context: Context) -> str | None:
    starts = {start for rules in limits.write for start in rules.fixed_starts(folder)}
    whole = [path for path in starts if all(rules.matches(path) for rules in limits.write)]
    enclosing = enclosing_sandbox(context.environment)
    return status.cannot_hold(
        map(os.path.realpath, whole), limits.surroundings.protected, enclosing
    )


def _loses_notes(call: ToolCall, verdict: Verdict, limits: Limits, context: Context) -> bool:
    """Every role may write its plans and memory, but the sandbox does not keep them."""
    return any(
        context.host.is_own_file(path, call)
        and not is_within(os.path.realpath(limits.scratchpad), path)
        and not all(rules.matches(path) for rules in limits.write)
        for path in known_writes(verdict.steps)
    )


def _line(role: Role, parts: rule.Parts, context: Context) -> str:
    name = "main" if role.is_main else role.name or context.host.traits.default_agent
    start = f"{spelling(context.environment)} run --as {shell_word(name)} --"
    line = f"{start} bash -c {shell_word(parts.inside)}"
    return f"( {parts.outside} ) | {line}" if parts.outside else line
