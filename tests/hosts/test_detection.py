"""Which host is calling. VS Code's and Cursor's payloads follow their docs and users' reports."""

import json
from pathlib import Path

import pytest

from remit.hosts.claude.host import ClaudeCode
from remit.hosts.detection import detect
from tests.guarding import MAIN
from tests.hosts.copilot.captured import Copilot

POLICY = '[main]\naccess = "read-only"\n[subagents]\ndefault_model = "haiku"\n'
CLAUDES = {"CLAUDECODE": "1", "CLAUDE_PID": "1", "AI_AGENT": "claude-code_2-1-358_agent"}
COPILOTS = {"COPILOT_CLI": "1", "COPILOT_AGENT_SESSION_ID": "s"}
EDITORS = {"TERM_PROGRAM": "vscode", "VSCODE_PID": "1", "CURSOR_VERSION": "3.18.0"}
SURROUNDINGS = [EDITORS, COPILOTS, {"COPILOT_PROJECT_DIR": "/other"}, {"REMIT_HOST": "codex"}]


def of_vs_code(session):
    common = {
        "timestamp": "2026-02-09T10:30:00.000Z",
        "session_id": session,
        "transcript_path": "t",
    }
    agent, call = {"agent_id": "a", "agent_type": "Plan"}, {"tool_use_id": "tool-1"}
    events = [
        ("SessionStart", {"source": "new"}),
        ("PreToolUse", {**call, "tool_name": "read_file", "tool_input": {"filePath": "a.txt"}}),
        ("PreToolUse", {**call, "tool_name": "runSubagent", "tool_input": {"prompt": "p"}}),
        ("SubagentStart", agent),
        ("SubagentStop", agent),
    ]
    return [json.dumps(common | {"hook_event_name": name} | rest) for name, rest in events]


def of_cursor(session):
    common = {"conversation_id": session, "cursor_version": "3.18.0", "workspace_roots": ["/p"]}
    events = [
        ("sessionStart", {"session_id": session}),
        ("preToolUse", {"tool_name": "Read", "tool_input": {"file_path": "a.txt"}, "cwd": ""}),
        ("preToolUse", {"tool_name": "Task", "tool_input": {"subagent_type": "explore"}}),
        ("subagentStart", {"subagent_type": "explore"}),
    ]
    return [
        "\ufeff" + json.dumps(common | {"hook_event_name": name} | rest) for name, rest in events
    ]


@pytest.mark.parametrize("inherited", [{}, CLAUDES, COPILOTS])
@pytest.mark.parametrize("payloads", [of_vs_code, of_cursor])
def test_an_unsupported_host_gets_one_notice_a_session_and_nothing_else(guard, payloads, inherited):
    guard.policy(POLICY)
    guard.environment |= inherited
    for session in ("one", "two"):
        first, *rest = (guard.send(payload.encode()) for payload in payloads(session))
        assert "is not supported" in first.notice
        assert "hookSpecificOutput" not in first.whole
        assert all(answer.silent for answer in rest)


@pytest.mark.parametrize("inherited", SURROUNDINGS)
def test_claude_code_stays_guarded_whatever_it_was_started_from(guard, inherited):
    guard.policy(POLICY)
    guard.environment |= inherited
    assert "read-only" in guard.event("SubagentStart").context
    assert guard.write("a.txt", MAIN).denied
    assert guard.read("a.txt").silent
    assert guard.spawn("Explore").updated["model"] == "haiku"


def test_claude_code_stays_guarded_if_it_comes_to_send_a_timestamp(guard):
    assert guard.write("a.txt", timestamp="2026-02-09T10:30:00.000Z").denied


@pytest.mark.parametrize("inherited", SURROUNDINGS)
def test_no_event_of_any_captured_claude_code_is_taken_for_another_hosts(inherited):
    files = (Path(__file__).parents[1] / "data/payloads").rglob("*.json")
    payloads = [json.loads(file.read_text()) for file in files]
    assert len(payloads) > 50
    of_the_mod = {"hook_event_name": "RemitLaunching", "session_id": "s", "cwd": "/", "spawn": {}}
    for payload in (of_the_mod, *payloads, *(one | {"timestamp": 1} for one in payloads)):
        assert isinstance(detect(inherited, payload), ClaudeCode), payload


def test_codex_is_known_by_its_payloads_even_under_a_line_that_does_not_name_it():
    files = (Path(__file__).parent / "codex/payloads").glob("*.json")
    assert {detect(CLAUDES, json.loads(file.read_text())).traits.name for file in files} == {
        "Codex"
    }


def test_a_tools_input_is_no_evidence_of_a_host(guard):
    assert guard.tool("Bash", {"command": "rm a", "cursor_version": "3", "timestamp": 1}).denied


@pytest.mark.parametrize("inherited", [EDITORS, CLAUDES])
def test_copilot_stays_guarded_whatever_it_was_started_from(guard, home, inherited):
    copilot = Copilot(guard, home)
    copilot.policy(POLICY)
    copilot.environment |= inherited
    assert "read-only" in copilot.event("SessionStart", MAIN).context
    assert copilot.event("PreToolUse", MAIN, "Edit").denied
    assert copilot.event("PreToolUse", tool="Read").silent
    assert copilot.spawn().updated is None
