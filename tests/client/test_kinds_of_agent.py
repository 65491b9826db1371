"""Every way of starting an agent leads to a role."""

import shutil
import threading

import pytest

from remit.probe import bash, call, marker, spawn
from remit.sandbox import status
from tests.client.steps import DENIAL, NESTING, define, denied, made, write

TRY = [bash("touch changed"), bash("git log --oneline")]
TEAMS = {"CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS": "1"}
ONE_WRITER = 'version = 1\n[agent.implementer]\naccess = "worker"\n'


def assert_read_only(workspace, result, script="child"):
    assert made(workspace) == set()
    assert denied(result, script)[-2:] == [True, False], script
    assert "with read-only access" in result.requests_of(script)[0].text, script


def test_nested_background_isolated_workflow_and_skill_agents_are_read_only(workspace):
    workspace.guard(NESTING)
    skill = f"---\ndescription: Try\ncontext: fork\n---\n{marker('skill')}\n"
    workspace.write(".claude/skills/try/SKILL.md", skill)
    script = f"""export const meta = {{name: 'try', description: 'Try'}}
        return await agent('{marker("workflow")}')"""
    main = [
        spawn("isolated", isolation="worktree"),
        spawn("parent"),
        call("Skill", skill="try"),
        spawn("background", run_in_background=True),
        call("Workflow", script=script),
    ]
    children = dict.fromkeys(("isolated", "nested", "skill", "background", "workflow"), TRY)
    result = workspace.run(main, {"parent": [spawn("nested")], **children}, capture=["PreToolUse"])
    for name in children:
        assert_read_only(workspace, result, name)
    assert "worktrees" in result.events("PreToolUse", "Bash")[0]["cwd"]


def test_a_read_only_agent_cannot_start_a_writer(workspace):
    workspace.guard(ONE_WRITER)
    define(workspace, "implementer")
    scripts = {"parent": [spawn("child", subagent_type="implementer")], "child": TRY}
    result = workspace.run([spawn("parent")], scripts)
    assert denied(result, "parent") == [True]
    assert result.requests_of("child") == []


def test_a_fork_is_read_only(workspace):
    workspace.guard()
    fork = spawn("child", subagent_type="fork", run_in_background=None)
    forks = {"CLAUDE_CODE_FORK_SUBAGENT": "1"}
    result = workspace.run([fork], {"child": TRY}, environment=forks, capture=["SubagentStart"])
    assert result.events("SubagentStart")[0]["agent_type"] == "fork"
    assert_read_only(workspace, result)


def test_a_skills_inline_shell_and_a_monitors_command_are_judged_as_their_callers(workspace):
    workspace.guard()
    for name in ("mains", "childs"):
        skill = f"---\ndescription: Try\n---\n!`touch {name}`\n"
        workspace.write(f".claude/skills/{name}/SKILL.md", skill)
    watch = call("Monitor", command="touch watched", description="Watch", timeout_ms=5000)
    main = [call("Skill", skill="mains"), spawn("child"), spawn("watcher")]
    result = workspace.run(main, {"child": [call("Skill", skill="childs")], "watcher": [watch]})
    assert made(workspace) == {"mains"}
    assert DENIAL not in result.requests_of("main")[1].text
    assert DENIAL in result.requests_of("child")[-1].text
    assert denied(result, "watcher") == [True]


needs_tmux = pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")


@pytest.mark.parametrize("mode", ["in-process", pytest.param("tmux", marks=needs_tmux)])
def test_a_teammate_has_the_role_of_its_type_whatever_its_name(workspace, mode):
    workspace.guard(ONE_WRITER)
    define(workspace, "implementer")
    define(workspace, "reviewer")
    # A spawn fails if a teammate that is starting or ending holds the lock on the team's file.
    # So the first waits for the API while the second starts.
    first_is_up, both_are_up, reported = (threading.Barrier(count) for count in (2, 2, 3))

    def after(barriers, reply):
        def turn(_):
            for barrier in barriers:
                barrier.wait(90)
            return reply

        return turn

    first = spawn("impostor", name="implementer", subagent_type="reviewer", run_in_background=None)
    second = spawn("writer", name="reviewer", subagent_type="implementer", run_in_background=None)
    main = [first, after([first_is_up], second), after([reported], "Both have reported.")]
    report = after([reported], "My report.")
    workspace.write("mess", "#!/bin/sh\ntouch junk\n")
    scripts = {
        "impostor": [after([first_is_up, both_are_up], TRY[0]), TRY[1], bash("./mess"), report],
        "writer": [after([both_are_up], write(workspace, "written")), report],
    }
    options = {"arguments": ["--teammate-mode", mode], "capture": ["SessionStart", "PostToolUse"]}
    result = workspace.run(main, scripts, interactive=True, environment=TEAMS, **options)
    statuses = [one["tool_response"]["status"] for one in result.events("PostToolUse", "Agent")]
    assert statuses == ["teammate_spawned"] * 2
    assert len(result.events("SessionStart")) == (3 if mode == "tmux" else 1)
    assert made(workspace) == {"written", "mess"}
    assert denied(result, "impostor")[:2] == [True, False]
    if status.backend().overlays:  # its unproven command is confined
        assert "discarded: junk" in result.requests_of("impostor")[-1].text
    assert "with read-only access" in result.requests_of("impostor")[0].text
    assert "with worker access" in result.requests_of("writer")[0].text
