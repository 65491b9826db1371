"""What the transcripts of a running session say. `past/transcripts.py` shows where they are."""

import glob
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from remit.hosts.claude.events import REPORTING, TEAMMATE_MESSAGE
from remit.hosts.claude.past.replies import as_reply
from remit.hosts.claude.past.rows import LONGEST_ROW, Row, decode
from remit.hosts.common.payloads import table, text
from remit.hosts.common.rows import TAIL_BYTES, awaited, rows
from remit.model.events import AgentFinished, Event, Json, ToolCall
from remit.model.usage import Reply


class LiveTranscripts:
    def path(self, event: Event) -> str:
        return caller_transcript(event)

    def failed_calls(self, event: Event) -> set[str] | None:
        if not os.path.exists(text(event.payload, "transcript_path")):
            return None
        return failed_calls(caller_transcript(event))

    def shows_work(self, event: AgentFinished) -> bool:
        blocks = _blocks(caller_transcript(event), b'"tool_use"')
        calls = (block for block in blocks if block.get("type") == "tool_use")
        return any(call.get("name") not in REPORTING for call in calls)

    def catch_up(self, call: ToolCall) -> None:
        if os.path.exists(path := caller_transcript(call)):
            awaited(lambda: rows(path, call.id.encode(), TAIL_BYTES), time.time())

    def last_woken(self, event: Event) -> float:
        times = [
            text(row, "timestamp")
            for row in rows(caller_transcript(event), TEAMMATE_MESSAGE.encode(), TAIL_BYTES)
            if TEAMMATE_MESSAGE in text(table(row, "message"), "content")
        ]
        with suppress(IndexError, ValueError):
            return datetime.fromisoformat(times[-1]).timestamp()
        return 0

    def replies(self, path: str, offset: int) -> Iterator[tuple[int, str, Reply | None]]:
        if not os.path.isfile(path) or os.path.getsize(path) <= offset:
            return
        with open(path, "rb") as file:
            file.seek(offset)
            while (line := file.readline(LONGEST_ROW)).endswith(b"\n") or len(line) == LONGEST_ROW:
                offset += len(line)
                yield offset, *_reply_in(line)


def session_folder(event: Event) -> str:
    return text(event.payload, "transcript_path").removesuffix(".jsonl")


def caller_transcript(event: Event) -> str:
    if event.caller.id is None:
        return text(event.payload, "transcript_path")
    usual = f"{session_folder(event)}/subagents/agent-{event.caller.id}.jsonl"
    return text(event.payload, "agent_transcript_path") or _located(usual)


def failed_calls(transcript: str) -> set[str]:
    blocks = _blocks(_located(transcript), b'"is_error"')
    return {text(block, "tool_use_id") for block in blocks if block.get("is_error")}


def _located(usual: str) -> str:
    """A workflow's agent has its transcript in a folder for the run, and a record there first."""
    folder, name = os.path.split(glob.escape(usual.removesuffix(".jsonl")))
    for suffix in () if os.path.exists(usual) else (".meta.json", ".jsonl"):
        if found := glob.glob(f"{folder}/workflows/*/{name}{suffix}"):
            return found[0].removesuffix(suffix) + ".jsonl"
    return usual


def _blocks(path: str, mark: bytes) -> Iterator[Json]:
    for row in rows(path, mark, TAIL_BYTES):
        if isinstance(content := table(row, "message").get("content"), list):
            yield from (block for block in content if isinstance(block, dict))


def _reply_in(line: bytes) -> tuple[str, Reply | None]:
    with suppress(ValueError, RecursionError):
        if b'"usage"' in line and (reply := as_reply(row := decode(line, Row), None)).used.tokens:
            return row.message.id or row.uuid, reply
    return "", None
