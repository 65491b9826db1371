"""From a hook's input to an event."""

import re
from collections.abc import Mapping

from remit.hosts.claude import launches
from remit.hosts.claude.callers import DEFAULT_AGENT, caller_of
from remit.hosts.common.events import call_fields, checked, event_fields, usual_event
from remit.hosts.common.payloads import table, text
from remit.model import events
from remit.model.events import Event, Json, ToolCall

# The tools whose ends the hook is sent, as matchers: under version 1, and now.
SPAWNS = "Agent|Task|Workflow|Skill"
SPAWNS_AND_WRITERS = f"{SPAWNS}|Bash|Monitor|Edit|Write|NotebookEdit|mcp__.*"

TOOL_CALLS = ("PreToolUse", "PreSkillShellCommand")
AGENT_TOOLS = ("Agent", "Task")
SPAWNING_TOOLS = (*AGENT_TOOLS, "Workflow")
# Agents load tools and report through these. Deny one and the result is lost.
REPORTING = ("SendUserMessage", "StructuredOutput", "SubagentHandback", "ToolSearch")

TEAMMATE_MESSAGE = "<teammate-message"
_NOTICE = "<task-notification>"
_LOOP_TICKS = ("# Autonomous loop check", "# Autonomous loop tick")  # of a /loop with no prompt
_TASK_ID = re.compile(r"<task-id>([^<]*)")


def read_event(given: object, environment: Mapping[str, str]) -> Event:
    payload = checked(given)
    common = event_fields(payload, caller_of(payload, environment))
    match text(payload, "hook_event_name"):
        case "PreToolUse" | "PreSkillShellCommand":
            return _tool_call(payload, common)
        case "PostToolUse":
            return _returned(payload, common)
        case "PostToolUseFailure":
            return events.CallFailed(_tool_call(payload, common), text(payload, "error"), **common)
        case "PostToolBatch":
            calls = [payload | call for call in payload.get("tool_calls", ())]
            results = [(_tool_call(call, common), text(call, "tool_response")) for call in calls]
            return events.CallsAnswered(results, **common)
        case launches.LAUNCHING | launches.LAUNCHED:
            return launches.read_launch(payload, common)
        case "ConfigChange" if payload.get("source") != "skills":
            return events.SettingsChanged(**common)
        case "UserPromptSubmit":
            return _prompt(payload, common)
        case "SubagentStop":
            report = text(payload, "last_assistant_message")
            was_sent_back = bool(payload.get("stop_hook_active"))
            return events.AgentFinished(report, was_sent_back, _running_tasks(payload), **common)
    return usual_event(payload, common)


def read_call(payload: Json) -> ToolCall:
    """A payload that Remit made itself, and knows to be a call."""
    return _tool_call(payload, event_fields(payload, caller_of(payload, {})))


def runs_shell(tool: str, tool_input: Json) -> bool:
    return tool == "Bash" or (tool == "Monitor" and "command" in tool_input)


def _tool_call(payload: Json, common: Json) -> ToolCall:
    common = common | call_fields(payload)
    tool, given = common["tool"], common["input"]
    common |= {
        "may_rewrite": payload.get("permission_mode") not in ("auto", "plan"),
        "may_ask": _may_ask(payload),
    }
    if tool in AGENT_TOOLS:
        return events.Spawn(
            agent_type=_spawned_type(given),
            model=text(given, "model"),
            effort=text(given, "effort"),
            agent_name=text(given, "name"),
            resumed_agent=text(given, "resume"),
            **common,
        )
    if tool == "Workflow":
        return events.WorkflowCall(**common)
    if tool in ("CronCreate", "ScheduleWakeup"):
        return ToolCall(later_prompt=text(given, "prompt"), **common)
    has_command = runs_shell(tool, given) and isinstance(given.get("command"), str)
    command = given["command"] if has_command else None
    return ToolCall(command=command, is_reporting=tool in REPORTING, **common)


def _may_ask(payload: Json) -> bool | None:
    """The client would prompt even in dontAsk, and so offer what that mode refuses."""
    mode = payload.get("permission_mode")
    if mode == "dontAsk" or payload.get("hook_event_name") != "PreToolUse":
        return False
    return None if mode == "bubble" else True


def _returned(payload: Json, common: Json) -> events.CallReturned:
    call_id, response = text(payload, "tool_use_id"), table(payload, "tool_response")
    status, tool_uses = response.get("status"), response.get("totalToolUseCount")
    remote_id = call_id if status == "remote_launched" else None  # such an agent has no other
    monitor = text(response, "taskId") or call_id if payload.get("tool_name") == "Monitor" else ""
    return events.CallReturned(
        call=_tool_call(payload, common),
        background_task=text(response, "backgroundTaskId") or monitor,
        agent_id=text(response, "agentId") or text(response, "agent_id") or remote_id,
        agent_type=text(response, "agentType")
        or text(response, "agent_type")
        or _spawned_type(table(payload, "tool_input")),
        run_id=text(response, "runId"),
        task_id=text(response, "taskId") if payload.get("tool_name") == "Workflow" else None,
        tool_uses=tool_uses if isinstance(tool_uses, int) else None,
        has_report=bool(response.get("content")),
        in_background=status in ("async_launched", "teammate_spawned"),
        is_teammate=status == "teammate_spawned",
        **common,
    )


def _prompt(payload: Json, common: Json) -> Event:
    """The host submits completion notices and teammates' messages as prompts too."""
    prompt = text(payload, "prompt")
    is_hosts = prompt.lstrip().startswith((_NOTICE, TEAMMATE_MESSAGE, *_LOOP_TICKS))
    is_hosts = is_hosts or text(payload, "source") not in ("", "user", "sdk")
    if not is_hosts and payload.get("agent_id") is None:
        return events.UserPrompted(prompt, **common)
    found = map(_TASK_ID.search, prompt.split(_NOTICE)[1:])
    return events.TasksFinished([task[1].strip() for task in found if task], **common)


def _running_tasks(payload: Json) -> list[str] | None:
    tasks = payload.get("background_tasks")
    if not isinstance(tasks, list):
        return None
    return [text(task, "id") for task in tasks if text(task, "status") == "running"]


def _spawned_type(tool_input: Json) -> str:
    return str(tool_input.get("subagent_type") or DEFAULT_AGENT)
