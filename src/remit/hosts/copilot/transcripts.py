"""What no event tells. Main and all its agents share one transcript, in the session's folder."""

from collections.abc import Iterator

from remit.hosts import protocol
from remit.hosts.common.payloads import table, text
from remit.hosts.common.rows import rows
from remit.model.events import AgentFinished, Event, Json

_SETS_MODEL = ("session.start", "session.resume", "session.model_change")


class Transcripts(protocol.Transcripts):
    def __init__(self, home: str) -> None:
        self._home = home

    def session_folder(self, event: Event) -> str:
        return f"{self._home}/session-state/{event.session_id}"

    def shows_work(self, event: AgentFinished) -> bool:
        replies = [table(row, "data") for row in self._rows(event, b'"assistant.message"')]
        return not replies or any(reply.get("toolRequests") for reply in replies)

    def running_with(self, event: Event) -> dict[str, str]:
        """The caller's model and effort. One is empty if it is not known, or there is none."""
        found = {"model": "", "effort": ""}
        for row in self._rows(event, b'"session.'):
            data = table(row, "data")
            model = text(data, "newModel") or text(data, "selectedModel")
            if model and row.get("type") in _SETS_MODEL:
                found = {"model": model, "effort": text(data, "reasoningEffort")}
        return found

    def has_own_provider(self, event: Event) -> bool | None:
        """None until the first request is written down."""
        path = self.session_folder(event) + "/events.jsonl"
        record = next(rows(path, b'"session.usage_record"'), None)
        return bool(table(table(record, "data"), "usage").get("isByok")) if record else None

    def _rows(self, event: Event, mark: bytes) -> Iterator[Json]:
        """Those of the caller's that hold `mark`."""
        found = rows(self.session_folder(event) + "/events.jsonl", mark)
        return (row for row in found if row.get("agentId") == event.caller.id)
