import json
import subprocess

import pytest

from tests.guarding import MAIN, write

DOCS = '[subagents]\naccess = "worker"\nwrite = ["docs/**"]\nunproven = "deny"\n'


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch\n"])


def test_of_a_captured_session_a_reader_is_denied_its_edits_and_nothing_else(copilot):
    answers = [(one, copilot.send(one)) for one in copilot.payloads]
    assert [one["tool_name"] for one, answer in answers if answer.denied] == [
        "Write",
        "Edit",
        "Edit",
    ]
    assert not [answer for _, answer in answers if answer.updated or "fail" in answer.notice]


def test_main_and_each_agent_get_their_briefs_where_the_client_reads_them(copilot):
    copilot.policy('[main]\nbrief = "To main."\n[agent.task]\nbrief = "To task."\n')
    assert "To main." in copilot.event("SessionStart", MAIN).context
    assert "To task." in copilot.event("SubagentStart", "task").context
    assert "To task." not in copilot.event("SubagentStart").context


@pytest.mark.parametrize(
    ("tool", "given", "is_denied"),
    [
        ("Write", {"path": "docs/a.md", "file_text": "x"}, False),
        ("Write", {"path": "docs/../a.md", "file_text": "x"}, True),
        ("Write", {"file_path": "docs/a.md"}, True),
        ("Edit", {"path": "a.md", "old_str": "x", "new_str": "y"}, True),
        ("Edit", patch("*** Add File: docs/a.md", "+x"), False),
        ("Edit", patch("*** Add File: docs/a.md", "+x", "*** Delete File: a.md"), True),
        ("Edit", patch("*** Update File: docs/a.md", "*** Move to: a.md"), True),
        ("Edit", {"path": "docs/a.md", "input": patch("*** Delete File: a.md")}, True),
        ("Edit", "not a patch", True),
        ("Read", {"path": "a.md"}, False),
        ("Read", {"path": ".env"}, True),
        ("Grep", {"pattern": "x", "paths": ["src", "docs"]}, False),
        ("Grep", {"pattern": "x", "paths": ["src", ".env"]}, True),
        ("Grep", {"pattern": "x", "paths": "src .env"}, True),
        ("Grep", {"pattern": "x", "path": ".env"}, True),
        ("Grep", {"pattern": "x", "glob": ".env"}, True),
        ("Bash", {"command": "echo x > docs/a.md"}, False),
        ("Bash", {"command": "echo x > a.md", "mode": "async"}, True),
        ("github-mcp-server-list_issues", {}, False),
        ("github-mcp-server-create_issue", {}, True),
        ("unknown-delete-list", {}, True),
        ("lsp", {"operation": "hover"}, False),
        ("lsp", {"operation": "rename"}, True),
        ("read_agent", {}, False),
        ("write_agent", {"message": "m"}, False),
        ("write_bash", {"input": "rm a.md"}, True),
    ],
)
def test_a_role_holds_for_each_tool(copilot, tool, given, is_denied):
    copilot.policy(DOCS)
    write(copilot.project / ".env", "KEY=1")
    assert copilot.tool(tool, given).denied == is_denied
    assert copilot.tool(tool, given, MAIN).silent


@pytest.mark.parametrize("pattern", ["mcp__my-srv", "mcp__my-srv__get_*", "my-srv-get_thing"])
def test_a_policy_names_an_mcp_tool_as_on_any_host(copilot, pattern):
    write(copilot.project / ".mcp.json", json.dumps({"mcpServers": {"my": {}, "my-srv": {}}}))
    copilot.policy(f'[subagents]\ndeny_tools = ["{pattern}"]\n')
    assert copilot.event("PreToolUse", tool="my-srv-get_thing").denied
    assert copilot.tool("my-get_thing", {}).silent


@pytest.mark.parametrize(
    ("file", "head", "agent_type", "can_edit"),
    [
        (".github/agents/a.agent.md", "", "a", True),
        (".github/agents/a.agent.md", "tools: [read, search]", "a", False),
        (".github/agents/a.agent.md", "tools: []", "a", False),
        (".github/agents/a.md", "name: Nice Name\r\ntools:\r\n  - EDIT", "Nice Name", True),
        (".github/agents/team/a.md", "tools: ['edit/editFiles']", "team--a", True),
        (".github/agents/a.md", "tools: ['codebase', 'editFiles']", "a", True),
        (".github/agents/a.md", "tools: [createFile]", "a", True),
        (".github/agents/a.md", "# --- Tools ---\ntools: [read, shell]", "a", False),
        (".github/agents/explore.md", "tools: [edit]", "explore", False),
        (".claude/agents/a.md", "name: a\ntools: Read, Write", "a", True),
        (".claude/agents/a.md", "name: a\ndisallowedTools: Edit, Write", "a", False),
        (".github/agents/a.md", "", "unknown", False),
        (".github/agents/a.md", "", "general-purpose", True),
        (".github/agents/a.md", "", "code-review", False),
    ],
)
def test_declared_follows_agent_files_and_built_in_types(copilot, file, head, agent_type, can_edit):
    copilot.policy('[subagents]\naccess = "declared"\n')
    write(copilot.project / file, f"\ufeff---\ndescription: d\n{head}\n---\nWork.")
    assert copilot.tool("Write", {"path": "a", "file_text": ""}, agent_type).denied != can_edit


def test_agent_files_are_found_in_a_linked_folder(copilot):
    copilot.policy('[subagents]\naccess = "declared"\n')
    kit = write(copilot.home / "kit/a.md", "---\ndescription: d\n---\n").parent
    (copilot.project / ".github/agents").mkdir(parents=True)
    for link in (copilot.project / ".github/agents/kit", kit / "loop"):
        link.symlink_to(kit)
    assert copilot.tool("Write", {"path": "a", "file_text": ""}, "kit--a").silent


def test_a_readers_test_is_answered_with_a_line_that_passes(copilot, monkeypatch):
    monkeypatch.setattr("remit.sandbox.status.unavailable", lambda _: None)
    line = copilot.tool("Bash", {"command": "pytest -q"}).reason.partition("cannot last: ")[2]
    assert line.endswith(" run -- pytest -q")
    assert not copilot.tool("Bash", {"command": line}).denied


def test_the_users_agent_file_beats_the_projects_as_in_the_client(copilot):
    copilot.policy('[subagents]\naccess = "declared"\n')
    write(copilot.project / ".github/agents/a.md", "---\ndescription: d\n---\n")
    write(copilot.home / ".copilot/agents/a.agent.md", "---\ndescription: d\ntools: [read]\n---\n")
    assert copilot.tool("Write", {"path": "a", "file_text": ""}, "a").denied


@pytest.mark.parametrize(
    ("path", "is_protected"),
    [
        (".github/hooks/a.json", True),
        (".github/agents/a.agent.md", True),
        (".github/copilot/settings.local.json", True),
        ("part/.github/agents/a.md", True),
        ("{home}/.copilot/config.json", True),
        ("{home}/moved/settings.json", True),
        (".claude/settings.json", True),
        (".github/workflows/ci.yml", False),
    ],
)
def test_copilots_configuration_is_protected_on_each_host(copilot, guard, path, is_protected):
    copilot.policy('[subagents]\naccess = "worker"\nwrite = ["**", "~/**"]\n')
    for host in (copilot, guard):
        host.environment["COPILOT_HOME"] = f"{copilot.home}/moved"
    path = copilot.project / path.format(home=copilot.home)
    answers = [copilot.tool("Write", {"path": str(path), "file_text": ""}), guard.write(path)]
    assert [answer.denied for answer in answers] == [is_protected] * 2


def test_a_reader_may_keep_notes_in_the_sessions_folder_but_not_change_its_transcript(copilot):
    transcript = copilot.payload("SubagentStart")["transcriptPath"]
    plan = transcript.replace("events.jsonl", "plan.md")
    write(copilot.home / transcript)
    assert copilot.tool("Write", {"path": plan, "file_text": ""}).silent
    assert copilot.tool("Edit", {"path": transcript}).denied


def test_a_notice_that_cannot_be_shown_beside_a_brief_is_shown_with_the_next_event(copilot):
    copilot.policy('[models]\nhaiku = ["small"]\n[subagents]\ndefault_model = "haiku"\n')
    copilot.policy("[subagents", "remit.local.toml")
    assert "type" not in copilot.spawn().whole  # the client would take all of it for progress
    answer = copilot.tool("Bash", {"command": "ls"}, MAIN).whole
    assert answer["type"] == "progress"
    assert "remit.local.toml" in answer["message"]
    assert copilot.tool("Bash", {"command": "ls"}, MAIN).silent


@pytest.mark.parametrize(
    ("option", "is_held"), [("-i", True), ("-p", False), ("--prompt=a", False)]
)
def test_main_is_exempt_in_a_headless_session(copilot, option, is_held):
    copilot.policy('[main]\naccess = "read-only"\n')
    waiting = ["/bin/sh", "-c", "echo; read line", option]
    with subprocess.Popen(waiting, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as client:
        client.stdout.readline()
        copilot.environment["REMIT_CLIENT_PID"] = str(client.pid)
        assert copilot.event("PreToolUse", MAIN, "Edit").denied == is_held
