"""From a hook's input to an event, as far as the hosts agree."""

from remit.hosts.common.payloads import table, text
from remit.model.events import AgentFinished, AgentStarted, Caller, Event, Json, SessionStarted


def checked(payload: object) -> Json:
    """A hook's input, once it is sure that who calls and what cannot be misread."""
    if not isinstance(payload, dict):
        raise ValueError("the input is not a JSON object")
    for key in ("hook_event_name", "agent_id", "agent_type", "tool_name"):
        if not isinstance(payload.get(key), str | None):
            raise ValueError(f"{key} is not text")
    return payload


def event_fields(payload: Json, caller: Caller) -> Json:
    return {
        "name": text(payload, "hook_event_name"),
        "payload": payload,
        "session_id": text(payload, "session_id"),
        "folder": text(payload, "cwd"),
        "caller": caller,
    }


def call_fields(payload: Json) -> Json:
    """Those that a `ToolCall` has besides."""
    if not (tool := text(payload, "tool_name")):
        raise ValueError("tool_name is missing")
    return {"tool": tool, "id": text(payload, "tool_use_id"), "input": table(payload, "tool_input")}


def usual_event(payload: Json, fields: Json) -> Event:
    """One that the host has no reading of its own for."""
    match fields["name"]:
        case "":
            raise ValueError("hook_event_name is missing")
        case "SessionStart":
            return SessionStarted(**fields)
        case "SubagentStart":
            return AgentStarted(**fields)
        case "SubagentStop":
            report = text(payload, "last_assistant_message")
            return AgentFinished(report, bool(payload.get("stop_hook_active")), **fields)
    return Event(**fields)
