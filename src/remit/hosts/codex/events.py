"""From a hook's input to an event."""

from remit.hosts.codex import patches
from remit.hosts.codex.roles import DEFAULT_ROLE
from remit.hosts.common.events import call_fields, checked, event_fields, usual_event
from remit.hosts.common.payloads import text
from remit.model import events
from remit.model.events import Caller, Event, Identity, Json, ToolCall

# Each with its matcher. Any call may be the one with which a parent gets its receipts.
EVENTS: dict[str, str | None] = dict.fromkeys((
    "SessionStart", "UserPromptSubmit", "SubagentStart", "SubagentStop", "PreToolUse",
    "PostToolUse", "PostCompact",
))  # fmt: skip

SHELL_TOOL, PATCH_TOOL, SPAWN_TOOL = "Bash", "apply_patch", "spawn_agent"
EFFORT_FIELD = "reasoning_effort"
# Agents talk and wait through these. Deny one and a result is lost.
MESSAGING = frozenset({
    "close_agent", "followup_task", "interrupt_agent", "list_agents", "request_user_input",
    "request_user_input_async", "send_input", "send_message", "send_message_to_user_async",
    "sleep", "wait", "wait_agent", "wait_for_environment",
})  # fmt: skip

_NAMESPACES = ("collaboration", "multi_agent_v1", "clock")
_ALIASES = {
    PATCH_TOOL: ("Edit", "Write"),
    SPAWN_TOOL: (SPAWN_TOOL, "Agent"),
    "view_image": ("Read",),
    "webrun": ("WebFetch", "WebSearch"),
}


def plain_name(tool: str) -> str:
    """Codex joins a namespace to its tool with no separator."""
    return tool.removeprefix(next((name for name in _NAMESPACES if tool.startswith(name)), ""))


def read_event(given: object) -> Event:
    payload = checked(given)
    common = event_fields(payload, _caller(payload))
    is_main = payload.get("agent_id") is None
    match text(payload, "hook_event_name"):
        case "PreToolUse":
            return _tool_call(payload, common)
        case "PostToolUse":
            call = _tool_call(payload, common)
            is_spawn = isinstance(call, events.Spawn)
            return events.CallReturned(call=call, in_background=is_spawn, **common)
        case "UserPromptSubmit" if is_main:
            return events.UserPrompted(text(payload, "prompt"), **common)
        case "PostCompact" if not is_main:  # main gets a SessionStart
            return events.BriefLost(**common)
    return usual_event(payload, common)


def _caller(payload: Json) -> Caller:
    agent_id, model = payload.get("agent_id"), text(payload, "model")
    if agent_id is None:
        return Caller(model=model)
    return Caller(Identity.TYPE, agent_id, text(payload, "agent_type") or DEFAULT_ROLE, model)


def _tool_call(payload: Json, common: Json) -> ToolCall:
    common = common | call_fields(payload)
    tool, given = common["tool"], common["input"]
    name, command = plain_name(tool), text(given, "command")
    common |= {"aliases": _ALIASES.get(name, ()), "may_ask": False}
    if name == SPAWN_TOOL:
        return events.Spawn(
            agent_type=text(given, "agent_type").strip() or DEFAULT_ROLE,
            model=text(given, "model"),
            effort=text(given, EFFORT_FIELD),
            **common,
        )
    if tool == SHELL_TOOL:
        is_patch = patches.sole_patch(command) is not None
        return ToolCall(command=command or None, may_end_unheard=is_patch, **common)
    return ToolCall(is_reporting=name in MESSAGING, may_end_unheard=tool == PATCH_TOOL, **common)
