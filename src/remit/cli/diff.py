"""`remit diff`."""

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

import typer

from remit.base.errors import RemitError
from remit.base.text import printable
from remit.changes.patch import base_of, patch_of
from remit.changes.replaying import catch_up
from remit.cli.changed_files import INCOMPLETE, near, scope_of
from remit.cli.output import console, print_json
from remit.hosts.detection import detect
from remit.ledger.changes import search
from remit.ledger.changes.record import Agent, ChangedFile, Kind, deletions_first
from remit.model.events import Json

_STYLES = {"diff ": "bold", "+++ ": "bold", "--- ": "bold", "+": "green", "-": "red", "@@": "cyan"}


def diff(
    agent: Annotated[
        str | None, typer.Argument(metavar="[AGENT]", help="An agent's id, or its start.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Show an agent's changes as a patch, or list the latest session's agents and files."""
    if agent is None:
        _list(search.latest_agents(detect(os.environ).locations.root), as_json)
        return
    record, found = search.find_agent(agent)
    with suppress(OSError):  # as in the sandbox, where the record can only be read
        found = catch_up(record, found.id, scope_of(found))
    try:
        patch = patch_of(found, record.store)
    except (FileNotFoundError, zlib.error) as error:
        raise RemitError(f"The record in {record.folder} is damaged: {error}") from None
    if as_json:
        whole = {"base": base_of(found), "patch": os.fsdecode(patch)}
        print_json({"version": 1, "agents": [_as_json(found) | whole]})
        return
    for note in _notes(found):
        console.print(printable(f"# {note}"), style="yellow")
    if console.is_terminal:
        _print_coloured(patch)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(patch)


def _list(agents: list[Agent], as_json: bool) -> None:
    if as_json:
        print_json({"version": 1, "agents": list(map(_as_json, agents))})
        return
    if not agents:
        console.print("No agent's changes are recorded in this project.")
    for agent in agents:
        idle = "" if agent.files or agent.proposals else f": {_nothing(agent)}"
        console.print(printable(f"{agent.id}  {agent.type}{idle}"), style="bold")
        moved = {file.renamed_from for file in agent.files.values()}
        for file in deletions_first(agent.files.values()):
            source = f"{near(file.renamed_from)} -> " if file.renamed_from else ""
            if file.path not in moved:
                kind = "renamed" if source else file.kind
                console.print(printable(f"  {kind:8}  {source}{_marked(file)}"))
        for file in agent.proposals.values():
            console.print(printable(f"  proposed  {_proposed(file)}"))
        for warning in _warnings(agent):
            console.print(f"  {warning}", style="yellow")


def _nothing(agent: Agent) -> str:
    return "changed no files" + " that are recorded" * agent.may_have_more


def _marks(file: ChangedFile) -> list[str]:
    others = sorted({one or "main or you" for change in file.changes for one in change.shared_with})
    marks = {
        f"shared with {', '.join(others)}": file.is_shared,
        "only seen during a command": file.only_seen,
        "not kept": not file.is_kept,
        "undone": file.is_undone,
    }
    return [mark for mark, applies in marks.items() if applies]


def _marked(file: ChangedFile) -> str:
    return near(file.path) + (f" ({'; '.join(marks)})" if (marks := _marks(file)) else "")


def _proposed(file: ChangedFile) -> str:
    return near(file.path) + " (to be deleted)" * (file.kind is Kind.DELETED)


def _notes(agent: Agent) -> Iterator[str]:
    """They go above the patch, where `git apply` skips them."""
    if not (agent.files or agent.proposals):
        yield f"Agent {agent.id} {_nothing(agent)}."
    elif (base := base_of(agent)) != os.getcwd():
        yield f"Paths count from {base}."
    yield from (_marked(file) for file in agent.files.values() if _marks(file))
    yield from (f"{near(path)} (proposed, not applied)" for path in agent.proposals)
    yield from _warnings(agent)


def _warnings(agent: Agent) -> Iterator[str]:
    if agent.is_incomplete:
        yield INCOMPLETE
    if agent.interrupted:
        yield "An undo or apply was cut off. Run it again to finish, or the other to go back."


def _print_coloured(patch: bytes) -> None:
    for line in patch.decode(errors="backslashreplace").split("\n")[:-1]:
        style = next((style for start, style in _STYLES.items() if line.startswith(start)), "")
        console.print("\t".join(map(printable, line.split("\t"))), style=style)


def _as_json(agent: Agent) -> Json:
    def described(file: ChangedFile) -> Json:
        return {
            "path": file.path,
            "kind": file.kind,
            "renamed_from": file.renamed_from,
            "shared": file.is_shared,
            "only_seen": file.only_seen,
            "kept": file.is_kept,
            "undone": file.is_undone,
        }

    return {
        "id": agent.id,
        "type": agent.type,
        "files": list(map(described, agent.files.values())),
        "proposals": list(map(described, agent.proposals.values())),
        "commits": agent.commits,
        "incomplete": agent.is_incomplete,
    }
