"""Every tool that the client's makers list has a class."""

import os

import pytest
from msgspec.structs import astuple

from remit.hosts.claude.events import read_event
from remit.hosts.claude.host import ClaudeCode
from remit.model import effects

# BUILTIN_TOOL_NAMES of the Agent SDK 0.3.358, less the shells; then others that clients offer.
LISTED = """
    Agent Artifact AskUserQuestion ClaudeDesign CronCreate CronDelete CronList Edit EndConversation
    EnterPlanMode EnterWorktree ExitPlanMode ExitWorktree Glob Grep ListAgents ListMcpResourcesTool
    LSP Monitor NotebookEdit OfferChromeSetup Projects propose_skills PushNotification Read
    ReadMcpResourceDirTool ReadMcpResourceTool ReadNotifications RemoteTrigger ReportFindings
    ScheduleWakeup SendFeedback SendMessage SendUserFile SendUserMessage SetGoal
    ShareOnboardingGuide ShowOnboardingRolePicker Skill SubagentHandback TaskCreate TaskGet TaskList
    TaskStop TaskUpdate TodoWrite ToolSearch WaitForMcpServers WebFetch WebSearch Workflow Write
    McpTaskCheck TaskOutput TeamCreate TeamDelete
""".split()  # noqa: SIM905


def effects_of(tool, **given):
    call = {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": given, "cwd": "/p"}
    steps = ClaudeCode(os.environ).steps(read_event(call, {}))
    return {(type(effect), astuple(effect)[0]) for step in steps for effect in step.effects}


def test_no_listed_tool_is_unproven():
    given = {"file_path": "a", "notebook_path": "a", "ws": {}}
    kinds = {tool: {kind for kind, _ in effects_of(tool, **given)} for tool in LISTED}
    assert [tool for tool in LISTED if effects.Unproven in kinds[tool]] == []


@pytest.mark.parametrize("tool", ["PowerShell", "NextYearsTool"])
def test_any_other_tool_is_unproven(tool):
    assert [kind for kind, _ in effects_of(tool, command="ls")] == [effects.Unproven]


@pytest.mark.parametrize(
    ("tool", "given", "level"),
    [
        ("Artifact", {}, "write"),
        ("Artifact", {"action": "delete_asset"}, "write"),
        ("Artifact", {"action": "read"}, "read"),
        ("Projects", {"method": "project_search"}, "read"),
        ("Projects", {"method": "project_delete"}, "write"),
        ("RemoteTrigger", {"action": "list_runs"}, "read"),
        ("RemoteTrigger", {"action": "run"}, "write"),
        ("RemoteTrigger", {"action": ["get"]}, "write"),
    ],
)
def test_a_service_tool_is_judged_by_its_action(tool, given, level):
    assert effects_of(tool, **given) == {(effects.Remote, level)}


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Artifact", {"file_path": ".env"}),
        ("Artifact", {"action": "upload_asset", "file_paths": ["a.png", ".env"]}),
        ("Projects", {"method": "project_write", "local_path": ".env"}),
        ("SendUserFile", {"files": [".env"]}),
    ],
)
def test_sending_a_file_reads_it(tool, given):
    assert (effects.Read, "/p/.env") in effects_of(tool, **given)


def test_saving_an_asset_in_a_chosen_folder_writes_there():
    assert (effects.Write, "/p/src/*") in effects_of("Artifact", action="read_asset", out_dir="src")
