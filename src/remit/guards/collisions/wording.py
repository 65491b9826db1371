"""What an agent is told when it meets another's work."""

from remit.base.text import clip, printable, quoted
from remit.model.agents import HostWorktree
from remit.model.denials import PREFIX, Denial
from remit.model.effects import Step
from remit.model.events import ToolCall
from remit.model.locations import Locations

_REPORT = "say in your report what should change there"


def agent(agent_id: str, agent_type: str = "") -> str:
    return clip(printable(f"agent {agent_id}" + (agent_type and f" ({agent_type})")), 200)


def claimed(call: ToolCall, step: Step, file: str, who: str, *, is_gone: bool) -> Denial:
    edit = "" if is_gone else "Read the file and make a targeted Edit, or "
    return Denial(
        rule="claim",
        part=_part(call, step),
        deed=f"would discard what {who}, which is still running, did to {quoted(file, 200)}",
        origin="claim, by which no subagent overwrites, removes or restores what a running "
        "agent has changed",
        advice=f"{edit or 'It deleted the file, so '}{_REPORT}.",
    )


def also_changed(file: str, who: str) -> str:
    return (
        f"{PREFIX} {quoted(file, 200)} has also been changed by {who}, which is still running. "
        "Keep its changes, and say in your report that you share the file."
    )


def intrudes(call: ToolCall, step: Step, worktree: HostWorktree, where: Locations) -> Denial:
    handing = "" if worktree.is_in_use else " Your parent can hand it over by naming it in a task."
    return Denial(
        rule="isolation",
        part=_part(call, step),
        deed=f"could change {quoted(where.shown(worktree.top), 200)}, the worktree of "
        + agent(worktree.owner),
        origin="isolation, by which no other subagent changes or removes an agent's worktree",
        advice=f"You may read it. Name paths that leave it out, or {_REPORT}.{handing}",
    )


def leaves(call: ToolCall, step: Step, path: str | None, own: str, where: Locations) -> Denial:
    """`path` is None if it cannot be known."""
    places = f"{quoted(own, 300)} or the temp folder"
    if path is None:
        deed = "changes a place that cannot be known"
        advice = f"Spell out each path and folder, within {places}."
    else:
        deed = f"could change {quoted(where.shown(path), 200)}, which is outside your worktree"
        advice = f"Work in {places}, or {_REPORT}."
    origin = "isolation, by which an agent with a worktree changes only that and scratch"
    return Denial(rule="isolation", part=_part(call, step), deed=deed, origin=origin, advice=advice)


def _part(call: ToolCall, step: Step) -> str:
    if call.command is None:
        return f"The tool {quoted(call.tool)}"
    return quoted(call.command[slice(*step.span)].strip() or call.command)
