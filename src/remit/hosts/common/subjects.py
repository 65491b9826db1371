"""What the log says a call is about."""

from remit.hosts.common.payloads import text
from remit.model.events import Json

# Only these fields are logged. Any other may be a file's body, a prompt or a script.
_SUBJECTS = (
    "command", "file_path", "notebook_path", "url", "path", "scriptPath", "skill", "pattern",
)  # fmt: skip


def of_spawn(agent_type: str, tool_input: Json, effort_field: str) -> str:
    tiers = {"model": text(tool_input, "model"), "effort": text(tool_input, effort_field)}
    return " ".join([agent_type, *(f"{axis}={value}" for axis, value in tiers.items() if value)])


def of_call(tool_input: Json) -> str:
    field_names = f"({', '.join(tool_input)})" if tool_input else ""
    return next(filter(None, (text(tool_input, key) for key in _SUBJECTS)), field_names)
