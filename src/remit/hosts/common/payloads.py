"""Reading JSON of the client's, in which any field may be missing or of another type."""

from remit.model.events import Json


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
