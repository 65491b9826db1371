"""Clients that run Claude Code's hooks, but whose calls do not say which agent makes them."""

from collections.abc import Mapping
from functools import cached_property

from remit.hosts.common import answers
from remit.hosts.common.locations import locate_from
from remit.hosts.common.payloads import text
from remit.hosts.protocol import Host, Traits
from remit.model.effects import Step
from remit.model.events import Event, Json, ToolCall
from remit.model.locations import Locations
from remit.model.verdicts import Verdict

_SESSION_KEYS = ("conversation_id", "session_id", "sessionId")


class Unsupported(Host):
    """Its events are never read as calls or starts, so no guard acts on them."""

    def __init__(self, name: str, environment: Mapping[str, str]) -> None:
        self.environment = environment
        self.traits = Traits(
            name=name,
            shell_tool="",
            command_tools=(),
            command_field="",
            input_example="",
            spawn_tool="",
            message_tool="",
            write_tool="",
            default_agent="",
            context_limit=0,
            is_supported=False,
        )

    @cached_property
    def locations(self) -> Locations:
        return locate_from(".", self.environment)

    def event(self, payload: object) -> Event:
        session = next(filter(None, (text(payload, key) for key in _SESSION_KEYS)), "")
        return Event(name=text(payload, "hook_event_name"), session_id=session)

    def call(self, tool: str, tool_input: Json, agent_type: str | None, folder: str) -> ToolCall:
        return ToolCall(tool=tool, input=tool_input, folder=folder)

    def steps(self, call: ToolCall) -> list[Step]:
        raise ValueError(f"the tools of {self.traits.name} are not known")

    def subject(self, tool: str, tool_input: Json) -> str:
        return ""

    def answer(self, event: Event | None, verdict: Verdict) -> Json:
        whole = answers.answer("", verdict)
        if whole and event and event.name == "sessionStart":
            # Cursor has no field for a message to the user here, so its model has to pass it on.
            whole["additional_context"] = f"Tell the user: {whole['systemMessage']}"
        return whole
