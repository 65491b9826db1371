"""Clients that run Claude Code's hooks, but whose calls do not say which agent makes them."""

from collections.abc import Mapping

from remit.hosts.common.host import BaseHost
from remit.hosts.common.payloads import text
from remit.hosts.protocol import Traits
from remit.model.effects import Step
from remit.model.events import Event, Json, ToolCall
from remit.model.verdicts import Verdict

_SESSION_KEYS = ("conversation_id", "session_id", "sessionId")


class Unsupported(BaseHost):
    """Its events are never read as calls or starts, so no guard acts on them."""

    def __init__(self, name: str, environment: Mapping[str, str]) -> None:
        super().__init__(environment)
        self.traits = Traits(
            name=name,
            spawn_tool="",
            message_tool="",
            write_tool="",
            default_agent="",
            is_supported=False,
        )

    def event(self, payload: object) -> Event:
        session = next(filter(None, (text(payload, key) for key in _SESSION_KEYS)), "")
        return Event(name=text(payload, "hook_event_name"), session_id=session)

    def steps(self, call: ToolCall) -> list[Step]:
        raise ValueError(f"the tools of {self.traits.name} are not known")

    def answer(self, event: Event | None, verdict: Verdict) -> Json:
        whole = super().answer(event, verdict)
        if whole and event and event.name == "sessionStart":
            # Cursor has no field for a message to the user here, so its model has to pass it on.
            whole["additional_context"] = f"Tell the user: {whole['systemMessage']}"
        return whole
