"""Reading JSON of the client's, in which any field may be missing or of another type."""

from remit.model.events import Caller, Json


def text(parent: object, key: str) -> str:
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, str) else ""


def table(parent: object, key: str) -> Json:
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, dict) else {}


def required(tool_input: Json, key: str) -> str:
    """Text that a tool's input cannot do without."""
    value = tool_input.get(key)
    if not isinstance(value, str):
        raise ValueError(f"the call's {key} is missing or is not text")
    return value


def checked(payload: object) -> Json:
    """A hook's input, once it is sure that who calls and what cannot be misread."""
    if not isinstance(payload, dict):
        raise ValueError("the input is not a JSON object")
    for key in ("hook_event_name", "agent_id", "agent_type", "tool_name"):
        if not isinstance(payload.get(key), str | None):
            raise ValueError(f"{key} is not text")
    return payload


def common_fields(payload: Json, caller: Caller) -> Json:
    """Those of every event."""
    return {
        "name": text(payload, "hook_event_name"),
        "payload": payload,
        "session_id": text(payload, "session_id"),
        "folder": text(payload, "cwd"),
        "caller": caller,
    }
