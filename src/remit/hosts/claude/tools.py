"""A tool call, as steps with effects and as a line for the log."""

from collections.abc import Iterator, Mapping

from remit.base.identity import Install
from remit.hosts.claude.callers import DEFAULT_AGENT
from remit.hosts.claude.events import AGENT_TOOLS, runs_shell
from remit.hosts.claude.plugins import loaded_plugins, session_settings
from remit.hosts.claude.process import Launch
from remit.hosts.claude.tool_effects import effects_of
from remit.hosts.common import subjects
from remit.hosts.common.installs import registered_installs
from remit.hosts.common.payloads import required, text
from remit.model.effects import Step
from remit.model.events import Json, ToolCall
from remit.model.locations import Locations
from remit.shell import analyse


def steps_of(
    call: ToolCall, folder: str, locations: Locations, environment: Mapping[str, str]
) -> list[Step]:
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
    if tool in AGENT_TOOLS:
        agent_type = text(tool_input, "subagent_type") or DEFAULT_AGENT
        return subjects.of_spawn(agent_type, tool_input, "effort")
    if tool == "Workflow":
        return text(tool_input, "scriptPath") or text(tool_input, "name") or "(inline script)"
    return subjects.of_call(tool_input)
