"""The effects of each tool that is not a shell."""

from collections.abc import Callable

from remit.hosts import mcp
from remit.hosts.claude.events import REPORTING
from remit.hosts.common import file_tools
from remit.hosts.common.payloads import required
from remit.model import effects
from remit.model.effects import Effect, Manner
from remit.model.events import Spawn, ToolCall
from remit.model.locations import Locations

EDITING = {
    "Edit": "file_path",
    "MultiEdit": "file_path",
    "NotebookEdit": "notebook_path",
    "Write": "file_path",
}
READING = {"Read": "file_path", "NotebookRead": "notebook_path"}
REMOTE = {
    "ListMcpResourcesTool": "read",
    "ReadMcpResourceDirTool": "read",
    "ReadMcpResourceTool": "read",
    "WebFetch": "read",
    "WebSearch": "read",
    "ClaudeDesign": "write",
    "SendFeedback": "write",
    "ShareOnboardingGuide": "write",
}
# Each of these does several things: the field that says which, and the values that only read.
SERVICES = {
    "Artifact": ("action", "list list_assets list_types read read_asset status unwatch watch"),
    "Projects": (
        "method",
        "project_info project_memory_list project_memory_read project_read project_search",
    ),
    "RemoteTrigger": ("action", "get get_run_log list list_runs"),
}
_SENT_FILES = ("file_path", "file_paths", "files", "local_path")
# They change only the conversation. A skill's inline shell and a workflow's agents are judged when
# they come.
HARMLESS = frozenset({
    *REPORTING, "AskUserQuestion", "BashOutput", "CronDelete", "CronList", "EndConversation",
    "EnterPlanMode", "ExitPlanMode", "Glob", "KillShell", "LS", "LSP", "ListAgents",
    "McpTaskCheck", "OfferChromeSetup", "ProposeGoal", "PushNotification", "ReadNotifications",
    "RefreshMcpTools", "ReportFindings", "ScheduleWakeup", "SendMessage", "SetGoal",
    "ShowOnboardingRolePicker", "Skill", "TaskCreate", "TaskGet", "TaskList", "TaskOutput",
    "TaskStop", "TaskUpdate", "TeamCreate", "TeamDelete", "TodoWrite", "WaitForMcpServers",
    "Workflow", "propose_skills",
})  # fmt: skip


def effects_of(call: ToolCall, folder: str, locations: Locations) -> list[Effect]:
    def spellings(path: str) -> list[str]:
        # The host trims a path and drops its `..` before the disk follows any link.
        path = path.strip()
        path = locations.home + path[1:] if path.partition("/")[0] == "~" else path
        return file_tools.spellings(path, folder)

    tool, given = call.tool, call.input
    if tool in EDITING:
        manner = Manner.REPLACES if tool == "Write" else Manner.AMENDS
        written = spellings(required(given, EDITING[tool]))
        return [effects.Write(path, manner=manner) for path in written]
    if tool in READING:
        return [effects.Read(path) for path in spellings(required(given, READING[tool]))]
    if tool == "Grep":
        starts = spellings(str(given.get("path") or "."))
        return file_tools.search_effects(starts, str(given.get("glob") or ""))
    if tool.startswith("mcp__"):
        return mcp.effects_of(tool, given, folder)
    if tool in SERVICES or tool == "SendUserFile":
        return _sending_effects(call, spellings)
    return _session_effects(call, locations.root)


def _sending_effects(call: ToolCall, spellings: Callable[[str], list[str]]) -> list[Effect]:
    """For the tools that carry local files to a service or to the user, or fetch some."""
    given = call.input
    values = [given[key] for key in _SENT_FILES if given.get(key)]
    sent = [path for value in values for path in (value if isinstance(value, list) else [value])]
    found: list[Effect] = [effects.Read(path) for one in sent for path in spellings(str(one))]
    if call.tool in SERVICES:
        field, reading = SERVICES[call.tool]
        level = "read" if given.get(field) in reading.split() else "write"
        found.append(effects.Remote(level))
    if folder := given.get("out_dir"):
        found += [effects.Write(path + "/*") for path in spellings(str(folder))]
    return found


def _session_effects(call: ToolCall, root: str) -> list[Effect]:
    tool, given = call.tool, call.input
    if tool in HARMLESS:
        return []
    if tool in REMOTE:
        return [effects.Remote(REMOTE[tool])]
    if isinstance(call, Spawn):
        leaves = given.get("isolation") == "remote"  # no local hook sees what it does there
        away = [effects.Remote("write")] if leaves else []
        return [effects.StartsAgent(call.agent_type), *away]
    if tool == "Monitor" and "ws" in given:
        return [effects.Remote("read")]
    if tool == "CronCreate":
        saved = effects.Write(root + "/.claude/scheduled_tasks.json")
        return [saved] if given.get("durable") else []
    if tool == "EnterWorktree":
        return [] if given.get("path") else [effects.Git("push")]  # makes a branch
    if tool == "ExitWorktree":
        level = "full" if given.get("discard_changes") else "push"
        return [] if given.get("action") == "keep" else [effects.Git(level)]
    return [effects.Unproven(reason="is not a tool that Remit can prove harmless")]
