"""The `remit run` line, for a denied command in a session that cannot confine it."""

from msgspec.structs import replace

from remit.guards import access
from remit.guards.confinement import lines, rule, wording
from remit.guards.confinement.readiness import no_sandbox
from remit.guards.confinement.trial import Trial
from remit.guards.context import Context
from remit.model.effects import Unproven
from remit.model.events import ToolCall
from remit.model.roles import Role
from remit.model.verdicts import Verdict


def offer_sandbox(call: ToolCall, verdict: Verdict, context: Context) -> None:
    """Gives an unproven command's denial the `remit run` line, or says why there is none."""
    denial, role = verdict.denial, verdict.caller
    if not (denial and call.command and isinstance(denial.effect, Unproven)):
        return
    plainer = denial.effect.advice
    offer = _offer(call, call.command, verdict, context)
    if isinstance(offer, str):
        verdict.objection = replace(denial, advice=plainer or offer)
        return
    if plainer:  # which may not be enough
        advice = f"{plainer.rstrip('.')}; or run it"
    elif role.is_main:
        hand_over = access.who_else(role, call, verdict.steps, context)
        advice = f"If its changes must last, {hand_over}; if not, run it"
    else:
        advice = "Run it"
    advice += " where its writes cannot last" + (
        ", as the script of:" if offer.takes_script else ":"
    )
    verdict.objection = replace(denial, advice=advice, sandbox_line=offer.line)


def prefix_for(role: Role, context: Context) -> str | None:
    """What the role puts before a command at the project root. None if it has no sandbox."""
    if not rule.is_wanted_by(role) or no_sandbox(context):
        return None
    call = ToolCall(tool=context.host.traits.shell_tool, folder=context.locations.root)
    return Trial(role, call, context).prefix()


def _offer(call: ToolCall, command: str, verdict: Verdict, context: Context) -> lines.Offer | str:
    """A line that the role may run, or else what to do without one."""
    role, steps = verdict.caller, verdict.steps
    if rule.is_closed_to(role):
        return _without_sandbox(role, "Use plain reading commands")
    if cause := no_sandbox(context):
        obstacle = f"No sandbox works here ({cause}), so use plain reading commands"
        return _without_sandbox(role, obstacle)
    has_network = lines.wants_network(role, steps)
    for found in rule.obstacles(role, command, steps, has_network=has_network):
        if found.need is not rule.Need.OWN_SANDBOX and lines.is_unproven(role, found.step):
            hand_over = access.who_else(role, call, steps, context)
            return wording.no_help(command[slice(*found.step.span)], found.need, hand_over)
    trial = Trial(role, call, context)
    prefix = trial.prefix(may_move=lines.may_move(steps), network=has_network)
    if offer := lines.offer(role, command, steps, prefix, trial.passes):
        return offer
    if lines.wraps_remit(steps):
        return f"Start Remit directly, as `{prefix} COMMAND`."
    # As in `NAME=value remit run -- test`: what stands before the sandbox belongs inside it.
    bare = lines.unwrapped(command, steps, prefix)
    if bare != command and (
        offer := lines.offer(role, bare, trial.steps(bare), prefix, trial.passes)
    ):
        return offer
    obstacle = "It cannot go through `remit run` as it stands, so use plainer commands"
    return _without_sandbox(role, obstacle)


def _without_sandbox(role: Role, obstacle: str) -> str:
    who = "ask the user to" if role.is_main else "say in your report that the user can"
    is_managed = role.bound is not None and role.bound.unproven != "run"
    where = " in the managed policy" if is_managed else ""
    return f"{obstacle}, or {who} add this one to allow_commands{where}."
