"""What main and its subagents may change."""

import pytest

from remit.probe import bash, spawn
from tests.client.steps import DENIAL, define, denied, made, write

ORCHESTRATING = """
version = 1
[main]
access = "read-only"
headless = "{headless}"
[subagents]
access = "declared"
"""


@pytest.mark.parametrize("mode", ["default", "bypassPermissions"])
def test_a_subagent_reads_but_changes_nothing_and_main_writes(workspace, mode):
    workspace.guard()
    scout = [write(workspace, "tool.txt"), bash("echo x > f"), bash("git log | head")]
    main = [spawn("scout"), write(workspace, "main.txt")]
    result = workspace.run(main, {"scout": scout}, arguments=["--permission-mode", mode])
    assert made(workspace) == {"main.txt"}
    assert denied(result, "scout") == [True, True, False]
    assert "First commit" in result.outcomes("scout")[2].text


def test_without_remit_the_same_subagent_does_write(workspace):
    workspace.run([spawn("scout")], {"scout": [write(workspace, "tool.txt"), bash("echo x > f")]})
    assert made(workspace) == {"tool.txt", "f"}


def test_a_call_that_passes_still_answers_to_the_users_own_rules(workspace):
    workspace.guard()
    workspace.write(".claude/settings.json", {"permissions": {"deny": ["Bash(git log *)"]}})
    result = workspace.run([spawn("scout")], {"scout": [bash("git log --oneline")]})
    (outcome,) = result.outcomes("scout")
    assert outcome.is_error
    assert DENIAL not in outcome.text


def orchestrate(workspace, **options):
    main = [write(workspace, "main-tool"), bash("echo x > main-shell"), spawn("worker")]
    worker = [write(workspace, "worker-tool"), bash("echo x > worker-shell")]
    return workspace.run(main, {"worker": worker}, **options)


def test_an_orchestrating_main_must_delegate_and_its_worker_writes(workspace):
    workspace.guard(ORCHESTRATING.format(headless="enforce"))
    result = orchestrate(workspace)
    assert made(workspace) == {"worker-tool", "worker-shell"}
    assert denied(result) == [True, True, False]
    assert "delegate" in result.outcomes()[0].text.lower()


def test_an_exempt_main_writes_under_p(workspace):
    workspace.guard(ORCHESTRATING.format(headless="exempt"))
    orchestrate(workspace)
    assert made(workspace) == {"main-tool", "main-shell", "worker-tool", "worker-shell"}


def test_the_exemption_does_not_reach_a_terminal(workspace):
    workspace.guard(None, "--preset", "orchestrate")
    result = orchestrate(workspace, interactive=True)
    assert made(workspace) == {"worker-tool", "worker-shell"}
    assert denied(result) == [True, True, False]


def test_main_under_the_agent_flag_is_still_main(workspace):
    workspace.guard()
    define(workspace, "reviewer")
    workspace.run([write(workspace, "main.txt")], arguments=["--agent", "reviewer"])
    assert made(workspace) == {"main.txt"}


def test_each_type_gets_its_own_role(workspace):
    workspace.guard("""
        version = 1
        [subagents]
        access = "declared"
        [agent.implementer]
        access = "worker"
        write = ["src/**"]
    """)
    define(workspace, "implementer")
    define(workspace, "reviewer", "tools: Read, Bash")
    scripts = {
        "implementer": [write(workspace, "src/a.py"), write(workspace, "b.py")],
        "reviewer": [bash("touch reviewed")],
        "Explore": [bash("touch explored")],
    }
    result = workspace.run([[spawn(name, subagent_type=name) for name in scripts]], scripts)
    assert made(workspace) == {"src/a.py"}
    assert [denied(result, name) for name in scripts] == [[False, True], [True], [True]]


def test_the_policy_holds_after_main_changes_folder(workspace):
    workspace.guard('version = 1\n[subagents]\naccess = "worker"\nwrite = ["src/**"]\n')
    workspace.write("other/.claude/remit.toml", 'version = 1\n[subagents]\naccess = "full"\n')
    main = [bash("cd other"), spawn("worker")]
    result = workspace.run(main, {"worker": [bash("touch f")]}, capture=["PreToolUse"])
    assert result.events("PreToolUse", "Bash")[-1]["cwd"] == str(workspace.project / "other")
    assert denied(result, "worker") == [True]


def test_32_agents_at_once_are_each_briefed_denied_and_logged(workspace):
    workspace.guard()
    scripts = {f"agent{number}": [bash(f"touch file{number}")] for number in range(32)}
    limits = {"CLAUDE_CODE_MAX_TOOL_USE_CONCURRENCY": "32"}
    limits["CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS"] = "32"
    result = workspace.run([list(map(spawn, scripts))], scripts, environment=limits)
    assert made(workspace) == set()
    log = workspace.remit("log", "--json", "--verdict", "deny", "--limit", "100").stdout
    for name, (touch,) in scripts.items():
        assert denied(result, name) == [True]
        assert result.requests_of(name)[0].text.count("[remit] You are") == 1
        assert log.count(f'"{touch["input"]["command"]}"') == 1
