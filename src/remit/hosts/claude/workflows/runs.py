"""A session's workflows: the script that a call runs, and what the host records of its runs."""

import os
import re

from msgspec import Struct

from remit.hosts.claude.live_transcripts import caller_transcript, session_folder
from remit.hosts.claude.workflows.sources import source_of
from remit.hosts.common.payloads import text
from remit.hosts.common.rows import first_row, rows
from remit.model.events import Event, Json, WorkflowCall
from remit.model.locations import Locations
from remit.model.workflows import Workflow


class Workflows(Struct):
    locations: Locations

    def script(self, call: WorkflowCall) -> Workflow | str:
        return source_of(call, self.locations) or str(call.input["name"])

    def with_script(self, call: WorkflowCall, text: str) -> Json:
        return call.input | {"script": text}

    def cached_results(self, call: WorkflowCall) -> int:
        if not (run := text(call.input, "resumeFromRunId")):
            return 0
        journal = rows(_journal(call, run))
        return len({str(row.get("key")) for row in journal if row.get("type") == "result"})

    def run_of(self, event: Event) -> str:
        folder, run = os.path.split(os.path.dirname(caller_transcript(event)))
        return run if folder.endswith("/subagents/workflows") else ""

    def logs(self, event: Event, run: str) -> list[object]:
        """What a finished run gave to `log()`. The client's notice does not wait for its record."""
        record = f"{session_folder(event)}/workflows/{_file_name(run)}.json"
        return list(first_row(record, written_after=_journal(event, run)).get("logs") or ())


def _journal(event: Event, run: str) -> str:
    return f"{session_folder(event)}/subagents/workflows/{_file_name(run)}/journal.jsonl"


def _file_name(run: str) -> str:
    return re.sub(r"[^\w-]", "", run)
