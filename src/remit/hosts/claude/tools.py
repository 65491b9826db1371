"""A tool call, as steps with effects and as a line for the log."""

from collections.abc import Iterator, Mapping

from remit.base.identity import Install
from remit.hosts.claude.callers import DEFAULT_AGENT
from remit.hosts.claude.events import AGENT_TOOLS, runs_shell
from remit.hosts.claude.plugins import loaded_plugins, session_settings
from remit.hosts.claude.process import Launch
from remit.hosts.claude.tool_effects import effects_of
from remit.hosts.common.installs import registered_installs
from remit.hosts.common.payloads import required
from remit.model.effects import Step
from remit.model.events import Json, ToolCall
from remit.model.locations import Locations
from remit.shell import analyse

# Only these fields are logged. Any other may be a file's body, a prompt or a script.
_SUBJECTS = (
    "command", "file_path", "notebook_path", "url", "path", "scriptPath", "skill", "pattern",
)  # fmt: skip


def steps_of(call: ToolCall, locations: Locations, environment: Mapping[str, str]) -> list[Step]:
    folder = call.folder if call.folder.startswith("/") else locations.launch
    if call.command is not None or runs_shell(call.tool, call.input):
        command = call.command or required(call.input, "command")
        return analyse(
            command, folder, environment, installs=lambda: _installs(locations, environment)
        )
    return [Step(effects=effects_of(call, folder, locations))]


def _installs(locations: Locations, environment: Mapping[str, str]) -> Iterator[Install]:
    launch = Launch(locations.launch, locations.config)
    plugins = [{"hooks": plugin.hooks} for plugin in loaded_plugins(launch)]
    return registered_installs([*session_settings(launch), *plugins], environment)


def subject_of(tool: str, tool_input: Json) -> str:
    texts = {key: value for key, value in tool_input.items() if value and isinstance(value, str)}
    if tool in AGENT_TOOLS:
        tier = [f"{key}={texts[key]}" for key in ("model", "effort") if key in texts]
        return " ".join([texts.get("subagent_type", DEFAULT_AGENT), *tier])
    if tool == "Workflow":
        return texts.get("scriptPath") or texts.get("name") or "(inline script)"
    for key in _SUBJECTS:
        if key in texts:
            return texts[key]
    return "(" + ", ".join(tool_input) + ")" if tool_input else ""
