"""What a running session's transcripts say. Each agent has its own, unless Codex keeps none."""

import json
from contextlib import suppress

from remit.hosts import protocol
from remit.hosts.common.payloads import table, text
from remit.hosts.common.rows import TAIL_BYTES, rows
from remit.model.agents import Placement
from remit.model.events import AgentFinished, Event, Json

_LONGEST_TURN = 16 << 20


class Transcripts(protocol.Transcripts, protocol.Placements):
    def failed_calls(self, event: Event) -> set[str] | None:
        """Enough to tell a failed spawn: one that succeeds answers with a JSON object."""
        if not (path := transcript_of(event.payload)):
            return None
        answers = _payloads(path, "function_call_output", TAIL_BYTES)
        return {text(one, "call_id") for one in answers if not text(one, "output").startswith("{")}

    def shows_work(self, event: AgentFinished) -> bool:
        path = transcript_of(event.payload)
        kinds = ("custom_tool_call", "function_call")
        return not path or any(_payloads(path, kind, TAIL_BYTES) for kind in kinds)

    def of(self, agent_id: str, event: Event) -> Placement:
        """Only the caller's own parent is known."""
        source = table(table(opening(transcript_of(event.payload)), "source"), "subagent")
        parent = text(table(source, "thread_spawn"), "parent_thread_id")
        is_agent = agent_id == event.caller.id and parent not in ("", event.session_id)
        return Placement(parent if is_agent else None)


def opening(transcript: str) -> Json:
    """The first row of a transcript, which says who started its agent and how."""
    with suppress(OSError, ValueError, RecursionError), open(transcript, "rb") as file:
        return table(json.loads(file.readline(TAIL_BYTES)), "payload")
    return {}


def own_effort(event: Event) -> str:
    """The caller's, which no payload tells. Empty if it was never set."""
    turns = _payloads(transcript_of(event.payload), "turn_context", _LONGEST_TURN)
    return text(turns[-1], "effort") if turns else ""


def transcript_of(payload: object) -> str:
    return text(payload, "agent_transcript_path") or text(payload, "transcript_path")


def _payloads(path: str, kind: str, most_bytes: int) -> list[Json]:
    found = ((row, table(row, "payload")) for row in rows(path, kind.encode(), most_bytes))
    return [payload for row, payload in found if kind in (row.get("type"), payload.get("type"))]
