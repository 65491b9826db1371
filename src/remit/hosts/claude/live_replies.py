"""The requests of a running agent, read from its transcript as it grows."""

import glob
import os
from collections.abc import Iterator
from contextlib import suppress

from remit.hosts.claude.live_transcripts import session_folder
from remit.hosts.claude.past.replies import as_reply
from remit.hosts.claude.past.rows import LONGEST_ROW, Row, decode
from remit.hosts.common.payloads import text
from remit.model.events import Event
from remit.model.usage import Reply


class LiveReplies:
    def transcript(self, event: Event) -> str:
        if path := text(event.payload, "agent_transcript_path"):
            return path
        folder = glob.escape(session_folder(event))
        name = glob.escape(f"agent-{event.caller.id}")
        # The record beside a transcript is written before its first row.
        for place in ("subagents", "subagents/workflows/*") if folder else ():
            for suffix in (".meta.json", ".jsonl"):
                if found := glob.glob(f"{folder}/{place}/{name}{suffix}"):
                    return found[0].removesuffix(suffix) + ".jsonl"
        return ""

    def after(self, transcript: str, offset: int) -> Iterator[tuple[int, str, Reply | None]]:
        if not os.path.isfile(transcript) or os.path.getsize(transcript) <= offset:
            return
        with open(transcript, "rb") as file:
            file.seek(offset)
            while (line := file.readline(LONGEST_ROW)).endswith(b"\n") or len(line) == LONGEST_ROW:
                offset += len(line)
                yield offset, *_reply_in(line)


def _reply_in(line: bytes) -> tuple[str, Reply | None]:
    with suppress(ValueError, RecursionError):
        if b'"usage"' in line and (reply := as_reply(row := decode(line, Row), None)).used.tokens:
            return row.message.id or row.uuid, reply
    return "", None
