"""A tool call, as steps with effects, as edits and as a line for the log."""

import os
from collections.abc import Iterator, Mapping

from remit.base.identity import Install
from remit.hosts import mcp
from remit.hosts.codex import patches, terminals
from remit.hosts.codex.events import EFFORT_FIELD, PATCH_TOOL, SHELL_TOOL, SPAWN_TOOL, plain_name
from remit.hosts.codex.roles import DEFAULT_ROLE
from remit.hosts.codex.settings import config_folders
from remit.hosts.common import subjects
from remit.hosts.common.installs import registered_installs
from remit.hosts.common.patches import edits_of, effects_of, files_of
from remit.hosts.common.payloads import required, text
from remit.hosts.common.settings import read_settings
from remit.model import effects
from remit.model.edits import Edit
from remit.model.effects import Effect, Step
from remit.model.events import Json, Spawn, ToolCall
from remit.model.locations import Locations
from remit.programs.call import Call
from remit.shell import analyse

# They change only the conversation, or are for Codex's own memories and skills.
HARMLESS = frozenset({
    "create_goal", "curr_time", "get_context_remaining", "get_goal", "memoriesadd_ad_hoc_note",
    "memorieslist", "memoriesread", "memoriessearch", "new_context", "resume_agent", "skillslist",
    "skillsread", "tool_search", "update_goal", "update_plan",
})  # fmt: skip
REMOTE_READING = (
    "list_mcp_resource_templates", "list_mcp_resources", "read_mcp_resource", "webrun",
)  # fmt: skip


def steps_of(
    call: ToolCall, folder: str, locations: Locations, environment: Mapping[str, str]
) -> list[Step]:
    if call.tool != SHELL_TOOL:
        return [Step(effects=_effects(call, folder))]
    command = call.command or required(call.input, "command")

    def judge(program: Call) -> bool:
        terminals.refuse_prompt(program)
        return patches.judge_patch(program, command)

    def installs() -> Iterator[Install]:
        files = (f"{config}/hooks.json" for config in config_folders(locations, environment))
        return registered_installs(map(read_settings, files), environment)

    return analyse(command, folder, environment, judge, installs)


def edits(call: ToolCall, folder: str) -> list[Edit]:
    if call.tool == PATCH_TOOL:
        return edits_of(text(call.input, "command"), folder)
    sole = patches.sole_patch(call.command or "")
    return edits_of(sole[0], os.path.join(folder, sole[1])) if sole else []


def subject_of(tool: str, tool_input: Json) -> str:
    if plain_name(tool) == SPAWN_TOOL:
        agent_type = text(tool_input, "agent_type") or DEFAULT_ROLE
        return subjects.of_spawn(agent_type, tool_input, EFFORT_FIELD)
    if tool == PATCH_TOOL:
        return " ".join(files_of(text(tool_input, "command")))
    return subjects.of_call(tool_input)


def _effects(call: ToolCall, folder: str) -> list[Effect]:
    name = plain_name(call.tool)
    if name == PATCH_TOOL:
        return effects_of(required(call.input, "command"), folder)
    if name.startswith("mcp__"):
        return mcp.effects_of(_as_own_server(name), call.input, folder)
    if isinstance(call, Spawn):
        return [effects.StartsAgent(call.agent_type)]
    if name == "view_image":
        return [effects.Read(os.path.join(folder, required(call.input, "path")))]
    if name in REMOTE_READING:
        return [effects.Remote("read")]
    if name in HARMLESS or call.is_reporting:
        return []
    return [effects.Unproven(reason="is not a tool that Remit can prove harmless")]


def _as_own_server(name: str) -> str:
    """One server holds the tools of all connected apps, and each starts with its app's name."""
    if (tool := name.removeprefix("mcp__codex_apps__")) == name:
        return name
    app = tool.partition("__" if "__" in tool else "_")[0]
    return f"mcp__{app}__{tool}"
