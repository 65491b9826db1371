"""What `diff`, `undo` and `apply` share."""

import os
from collections.abc import Collection
from contextlib import chdir
from typing import Annotated

import typer

from remit.base.text import printable, shell_word
from remit.changes import plan, replaying
from remit.cli.columns import counted
from remit.cli.output import console, errors, warn
from remit.guards.changes.reach import Scope
from remit.guards.context import Context
from remit.hosts.detection import detect_detached
from remit.ledger.changes import search
from remit.ledger.changes.record import Agent

AgentId = Annotated[str, typer.Argument(metavar="AGENT", help="An agent's id, or its start.")]
Paths = Annotated[
    list[str] | None, typer.Argument(metavar="[PATH]...", help="Only these files or folders.")
]
INCOMPLETE = "Some of this agent's changes may be missing from the record."


def scope_of(agent: Agent) -> Scope:
    """With the secrets of the agent's own project, wherever the command is run from."""
    with chdir(agent.root if os.path.isdir(agent.root) else "."):
        return Scope(Context.load(detect_detached(os.environ)))


def near(path: str) -> str:
    """As one would type it in the current folder."""
    return path.removeprefix(os.getcwd().rstrip("/") + "/")


def replay(start: str, paths: list[str] | None, *, is_undo: bool) -> None:
    named = search.resolved(os.path.join(os.getcwd(), path) for path in paths or ())
    record, agent = search.find_agent(start)
    outcome = replaying.replay(record, agent, named, scope_of(agent), is_undo=is_undo)
    agent, swaps = outcome.agent, outcome.plan.swaps
    if outcome.plan.obstacles:
        _explain(outcome.plan, agent)
        raise typer.Exit(1)
    who = printable(agent.id)
    if not swaps:
        console.print(f"Agent {who} has nothing to {'undo' if is_undo else 'apply'}.")
    else:
        done = "Undid" if is_undo else "Applied"
        console.print(f"{done} agent {who}'s changes to {counted(len(swaps), 'file')}:")
    for path, swap in swaps.items():
        verb = "removed" if not swap.new else "changed" if swap.old else "created"
        file = agent.files.get(path)
        seen = " (only seen during its command)" if is_undo and file and file.only_seen else ""
        console.print(
            printable(f"  {verb if swap.old != swap.new else 'as is':7}  {near(path)}{seen}")
        )
    if outcome.saved_in:
        console.print(printable(f"The files as they were are in {outcome.saved_in}/replaced."))
    if swaps:
        is_all = swaps.keys() == set(agent.pending(is_undo=not is_undo))
        console.print(f"To reverse this: {_line(agent, () if is_all else swaps, not is_undo)}")
    if is_undo and agent.commits:
        commits = ", ".join(commit[:10] for commit in agent.commits)
        console.print(f"It committed {commits}. History is left alone: only your files change.")
    if agent.is_incomplete:
        warn(INCOMPLETE)


def _explain(refused: plan.Plan, agent: Agent) -> None:
    errors.print("Nothing was changed:")
    for path, obstacle in refused.obstacles.items():
        errors.print(printable(f"  {near(path)} {obstacle}"))
    if plan.SHARED in refused.obstacles.values():
        errors.print(f"To undo a shared file, name it: {_line(agent, (), True)} PATH...")
    stuck, moves = refused.obstacles.keys(), agent.moves(refused.is_undo)
    if others := [path for path in refused.swaps if stuck.isdisjoint((path, moves.get(path)))]:
        errors.print(f"For the other files alone: {_line(agent, others, refused.is_undo)}")


def _line(agent: Agent, paths: Collection[str], is_undo: bool) -> str:
    """The command that undoes or applies these files, or with none all of them."""
    words = [shell_word("./" * name.startswith("-") + name) for name in map(near, paths)]
    start = ["remit", "undo" if is_undo else "apply", shell_word(agent.id)]
    return printable(" ".join(start + (words if len(words) <= 20 else ["PATH..."])))
