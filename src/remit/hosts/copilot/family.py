"""Which session an agent belongs to, and which agent started it.

An agent's calls name only itself and its parent. For an agent of main's that is the session. For a
nested one, only its start names the session, so that is noted.
"""

import os
from contextlib import suppress

from remit.base import folders
from remit.base.files import digest, read_text, replace_file
from remit.hosts import protocol
from remit.hosts.common.payloads import text
from remit.model.agents import Placement
from remit.model.events import Event, Json


class Placements(protocol.Placements):
    def of(self, agent_id: str, event: Event) -> Placement:
        return Placement(_noted(agent_id)[1] or None)


def note_start(payload: Json) -> None:
    parent = text(payload, "parent_agent_id")
    session = os.path.basename(os.path.dirname(text(payload, "transcriptPath")))
    if session and parent not in (session, text(payload, "sessionId")):
        with suppress(OSError):  # the agent keeps its role, but is counted apart
            note = f"{session}\n{parent}".encode(errors="replace")
            replace_file(_note_of(text(payload, "agent_id")), note)


def session_of(payload: Json) -> str:
    if parent := text(payload, "parent_agent_id"):
        return _noted(text(payload, "agent_id"))[0] or parent
    return text(payload, "session_id") or text(payload, "sessionId")


def _noted(agent_id: str) -> tuple[str, str]:
    """A nested agent's session and parent. Both are empty for any other."""
    try:
        session, _, parent = read_text(_note_of(agent_id), errors="replace").partition("\n")
    except OSError:
        return "", ""
    return session, parent


def _note_of(agent_id: str) -> str:
    """To the client an agent is a session too. In a session's folder, the note goes when old."""
    name = digest(agent_id.encode(errors="replace")).hex()
    return f"{folders.state()}/sessions/{name}/nested-agent-1"
