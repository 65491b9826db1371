"""Agents' parents and worktrees, from the record that the client keeps beside each transcript."""

import glob
import json
import os
import re
from pathlib import Path

from msgspec import Struct

from remit.base import repository
from remit.hosts.claude.live_transcripts import caller_transcript, session_folder
from remit.hosts.common.payloads import table, text
from remit.hosts.common.rows import first_row
from remit.model.agents import HostWorktree, Placement
from remit.model.events import Event, Json
from remit.model.locations import Locations

_FOLDER = r"\.claude/worktrees"
_NAME = "(?:agent-|wf_)[^/]+"
_SUFFIX = ".meta.json"


class Placements(Struct, frozen=True):
    locations: Locations

    def of(self, agent_id: str, event: Event) -> Placement:
        record = next(iter(_records(event, glob.escape(agent_id)).values()), {})
        worktree = text(record, "worktreePath") or text(record, "inheritedWorktreePath")
        # Without a record, the name tells whose it is. An imagined agent is taken for its owner.
        name = re.escape(f"agent-{agent_id}") if event.session_id else _NAME
        if not worktree and (named := re.match(f".*/{_FOLDER}/{name}(?=/|$)", event.folder)):
            worktree = named[0]
        return Placement(
            text(record, "parentAgentId") or None, worktree and os.path.realpath(worktree)
        )

    def worktrees(self, event: Event) -> list[HostWorktree]:
        project = repository.worktree_of(self.locations.root)
        pointers = list(Path(project.common_folder).glob("worktrees/*/gitdir")) if project else []
        made = {
            os.path.realpath(path): (agent_id, record)
            for agent_id, record in (_records(event, "*") if pointers else {}).items()
            if (path := text(record, "worktreePath"))
        }
        found = []
        for pointer in pointers:
            git_folder = os.path.realpath(pointer.parent)
            top = repository.top_named_by(git_folder)
            if top in made:
                owner, record = made[top]
                found.append(HostWorktree(top, git_folder, owner, not record.get("finished")))
            elif re.fullmatch(f".*/{_FOLDER}/{_NAME}", top) and project and top != project.top:
                owner = os.path.basename(top).removeprefix("agent-")
                is_locked = os.path.exists(git_folder + "/locked")
                found.append(HostWorktree(top, git_folder, owner, is_locked))
        return [one for one in found if os.path.isdir(one.top)]

    def task(self, event: Event) -> str:
        path = caller_transcript(event)
        first = first_row(path, b'"user"', written_after=path.removesuffix(".jsonl") + _SUFFIX)
        return json.dumps(table(first, "message").get("content", ""), ensure_ascii=False)


def _records(event: Event, id_pattern: str) -> dict[str, Json]:
    """By agent. The client rewrites a record in place, so one may be empty for a moment."""
    folder, records = glob.escape(session_folder(event)), {}
    for place in ("subagents", "subagents/workflows/*") if folder else ():
        for path in glob.glob(f"{folder}/{place}/agent-{id_pattern}{_SUFFIX}"):
            agent_id = os.path.basename(path).removeprefix("agent-").removesuffix(_SUFFIX)
            records[agent_id] = first_row(path, written_after=path)
    return records
