"""From a hook's input to an event."""

import json
import re
from collections.abc import Callable

from remit.base.files import digest
from remit.hosts.common.events import call_fields, checked, event_fields, usual_event
from remit.hosts.common.payloads import table, text
from remit.hosts.copilot import family
from remit.hosts.copilot.definitions import DEFAULT_AGENT
from remit.model import events
from remit.model.events import Caller, Event, Identity, Json, ToolCall

Servers = Callable[[], list[str]]  # the names of the MCP servers

SHELL_TOOL, SPAWN_TOOL, EFFORT_FIELD = "Bash", "Agent", "reasoning_effort"
PATCH_FIELD = "input"  # a patch comes as an Edit whose whole input is text, and is put here
# Agents load tools and report through these. Deny one and the result is lost.
REPORTING = ("task_complete", "tool_search_tool")

_ALIASES = {"skill": ("Skill",), "write_agent": ("SendMessage",)}
_COMMAND_ENDED = re.compile(r"completed with exit code -?\d+>\s*\Z")


def read_event(given: object, servers: Servers) -> Event:
    payload = checked(given)
    name = text(payload, "hook_event_name")
    if not name and "agentName" in payload:
        name = "SubagentStart"
        family.note_start(payload)
    common = event_fields(payload, _caller(payload))
    common |= {"name": name, "session_id": family.session_of(payload)}
    match name:
        case "PreToolUse":
            return _tool_call(payload, common, servers)
        case "PostToolUse":
            return _returned(_tool_call(payload, common, servers), common)
        case "PostToolUseFailure":
            call = _tool_call(payload, common, servers)
            return events.CallFailed(call, text(payload, "error"), **common)
        case "UserPromptSubmit" if _is_users(payload):
            return events.UserPrompted(text(payload, "prompt"), **common)
    return usual_event(payload, common)


def _caller(payload: Json) -> Caller:
    agent_id = payload.get("agent_id")
    if agent_id is None:
        return Caller()
    return Caller(Identity.TYPE, agent_id, text(payload, "agent_type"))


def _is_users(payload: Json) -> bool:
    """An agent's task is a prompt too. So is the news of its end, and that takes no context."""
    is_news = text(payload, "prompt").startswith("<system_notification>")
    return payload.get("agent_id") is None and not is_news


def _tool_call(payload: Json, common: Json, servers: Servers) -> ToolCall:
    fields = call_fields(payload)
    tool, given = fields["tool"], fields["input"]
    if patch := text(payload, "tool_input"):
        given = {PATCH_FIELD: patch}
    # The hook may fill in these two, and the call's end then has them.
    lasting = {key: given[key] for key in given if key not in ("model", EFFORT_FIELD)}
    likeness = _digest(payload.get("agent_id"), tool, lasting)
    common = common | {
        "tool": _mcp_name(tool, servers()) if "-" in tool else tool,
        "aliases": (tool, *(("Write", "apply_patch") if patch else _ALIASES.get(tool, ()))),
        "id": _digest(likeness, payload.get("timestamp")),
        "likeness": likeness,
        "input": given,
    }
    if tool == SPAWN_TOOL:
        return events.Spawn(
            agent_type=text(given, "agent_type") or DEFAULT_AGENT,
            model=text(given, "model"),
            effort=text(given, EFFORT_FIELD),
            **common,
        )
    command = text(given, "command") if tool == SHELL_TOOL else ""
    return ToolCall(command=command or None, is_reporting=tool in REPORTING, **common)


def _mcp_name(tool: str, servers: list[str]) -> str:
    """As a policy spells `server-tool`. Either half may have hyphens of its own."""
    known = (server for server in servers if tool.startswith(server + "-"))
    server = max(known, key=len, default=tool.partition("-")[0])
    return f"mcp__{server}__{tool[len(server) + 1 :]}"


def _returned(call: ToolCall, common: Json) -> events.CallReturned:
    """Nothing tells when a command in the background ends, so it lasts as long as its agent."""
    result = text(table(call.payload, "tool_result"), "text_result_for_llm")
    is_running = call.command and call.caller.id and not _COMMAND_ENDED.search(result)
    return events.CallReturned(
        call=call,
        background_task=call.likeness if is_running else "",
        in_background=isinstance(call, events.Spawn) and call.input.get("mode") == "background",
        **common,
    )


def _digest(*values: object) -> str:
    return digest(json.dumps(values, sort_keys=True).encode()).hex()
