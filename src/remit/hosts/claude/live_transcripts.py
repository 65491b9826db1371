"""What the last rows of a running session's transcripts say."""

import os
from collections.abc import Iterator
from pathlib import Path

from remit.hosts.claude.events import REPORTING
from remit.hosts.common.payloads import table, text
from remit.hosts.common.rows import TAIL_BYTES, rows
from remit.model.events import AgentFinished, Event, Json


class LiveTranscripts:
    def failed_calls(self, event: Event) -> set[str] | None:
        if not os.path.exists(text(event.payload, "transcript_path")):
            return None
        return failed_calls(caller_transcript(event))

    def shows_work(self, event: AgentFinished) -> bool:
        blocks = _blocks(text(event.payload, "agent_transcript_path"), b'"tool_use"')
        calls = (block for block in blocks if block.get("type") == "tool_use")
        return any(call.get("name") not in REPORTING for call in calls)


def caller_transcript(event: Event) -> str:
    if event.caller.id is None:
        return text(event.payload, "transcript_path")
    return f"{session_folder(event)}/subagents/agent-{event.caller.id}.jsonl"


def failed_calls(transcript: str) -> set[str]:
    path = Path(transcript)
    # A workflow's agent has its transcript in a folder for the run.
    paths = [path] if path.exists() else path.parent.glob(f"workflows/*/{path.name}")
    blocks = (block for one in paths for block in _blocks(str(one), b'"is_error"'))
    return {text(block, "tool_use_id") for block in blocks if block.get("is_error")}


def session_folder(event: Event) -> str:
    return text(event.payload, "transcript_path").removesuffix(".jsonl")


def _blocks(path: str, mark: bytes) -> Iterator[Json]:
    for row in rows(path, mark, TAIL_BYTES):
        if isinstance(content := table(row, "message").get("content"), list):
            yield from (block for block in content if isinstance(block, dict))
