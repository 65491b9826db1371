"""A tool call, as steps with effects, as edits and as a line for the log."""

import os
from collections.abc import Mapping
from functools import partial

from remit.hosts import mcp
from remit.hosts.common import patches, subjects
from remit.hosts.common.file_tools import search_effects, spellings, with_line_ends_of
from remit.hosts.common.installs import registered_installs
from remit.hosts.common.payloads import required, text
from remit.hosts.copilot.definitions import DEFAULT_AGENT
from remit.hosts.copilot.events import EFFORT_FIELD, PATCH_FIELD, SHELL_TOOL, SPAWN_TOOL
from remit.hosts.copilot.settings import shared_settings
from remit.model import effects
from remit.model.edits import Edit
from remit.model.effects import Effect, Manner, Step
from remit.model.events import Json, Spawn, ToolCall
from remit.model.locations import Locations
from remit.shell import analyse

# They change only the conversation. `sql` has a database of the session's, and attaches no other.
HARMLESS = frozenset({
    "AskUserQuestion", "Glob", "TodoWrite", "exit_plan_mode", "fetch_copilot_cli_documentation",
    "get_context_remaining", "list_agents", "list_bash", "read_agent", "read_bash", "read_inbox",
    "report_intent", "send_inbox", "session_store_sql", "skill", "sql", "stop_bash",
    "submit_security_review_scope", "write_agent",
})  # fmt: skip
REMOTE_READING = ("WebFetch", "WebSearch")
_EDITING = ("Edit", "Write")
_LOOKUPS = (  # of `lsp`, which can also rename
    "documentSymbol", "findReferences", "goToDefinition", "goToImplementation", "hover",
    "incomingCalls", "outgoingCalls", "workspaceSymbol",
)  # fmt: skip


def steps_of(
    call: ToolCall, folder: str, locations: Locations, environment: Mapping[str, str]
) -> list[Step]:
    if call.tool != SHELL_TOOL:
        return [Step(effects=_effects(call, folder))]
    installs = partial(registered_installs, shared_settings(locations), environment)
    command = call.command or required(call.input, "command")
    return analyse(command, folder, environment, installs=installs)


def edits(call: ToolCall, folder: str) -> list[Edit]:
    if call.tool not in _EDITING:
        return []
    if PATCH_FIELD in call.input:
        return patches.edits_of(text(call.input, PATCH_FIELD), folder)
    path = os.path.normpath(os.path.join(folder, text(call.input, "path")))
    return [Edit(path, partial(_edited, call.input), "file_text" in call.input)]


def subject_of(tool: str, tool_input: Json) -> str:
    if tool == SPAWN_TOOL:
        agent_type = text(tool_input, "agent_type") or DEFAULT_AGENT
        return subjects.of_spawn(agent_type, tool_input, EFFORT_FIELD)
    if tool in _EDITING and PATCH_FIELD in tool_input:
        return " ".join(patches.files_of(text(tool_input, PATCH_FIELD)))
    return subjects.of_call(tool_input)


def _effects(call: ToolCall, folder: str) -> list[Effect]:
    tool, given = call.tool, call.input
    if tool in _EDITING:
        return _writes(given, folder)
    if tool == "Read":
        return [effects.Read(path) for path in spellings(required(given, "path"), folder)]
    if tool == "Grep":
        starts = [path for named in _searched(given) for path in spellings(named, folder)]
        return search_effects(starts, text(given, "glob"))
    if tool.startswith("mcp__"):
        return mcp.effects_of(tool, given, folder)
    if isinstance(call, Spawn):
        return [effects.StartsAgent(call.agent_type)]
    if tool in REMOTE_READING:
        return [effects.Remote("read")]
    is_lookup = tool == "lsp" and given.get("operation") in _LOOKUPS
    if tool in HARMLESS or call.is_reporting or is_lookup:
        return []
    return [effects.Unproven(reason="is not a tool that Remit can prove harmless")]


def _writes(given: Json, folder: str) -> list[Effect]:
    """The client has several tools behind each name, so both a patch and a path count."""
    found: list[Effect] = []
    if PATCH_FIELD in given:
        found += patches.effects_of(required(given, PATCH_FIELD), folder)
    if "path" in given or not found:
        manner = Manner.REPLACES if "file_text" in given else Manner.AMENDS
        written = spellings(required(given, "path"), folder)
        found += [effects.Write(path, manner=manner) for path in written]
    return found


def _searched(given: Json) -> list[str]:
    """Text that names no file is taken for several paths, with spaces between them."""
    named: list[str] = []
    for value in filter(None, (given.get("paths"), given.get("path"))):
        named += map(str, value) if isinstance(value, list) else [str(value), *str(value).split()]
    return list(dict.fromkeys(named)) or ["."]


def _edited(given: Json, contents: bytes) -> bytes | None:
    whole, old, new = (
        text(given, key).encode(errors="replace") for key in ("file_text", "old_str", "new_str")
    )
    if "file_text" in given:
        return whole
    old, new = (with_line_ends_of(contents, one) for one in (old, new))
    return contents.replace(old, new) if old and contents.count(old) == 1 else None
