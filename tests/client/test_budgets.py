"""Which spawns count against a budget."""

import threading

from remit.probe import bash, call, marker, spawn
from tests.client.steps import denied

DENY_REFUSED = "if grep -q refused; then echo No. >&2; exit 2; fi"


def started(result):
    return len({event["agent_id"] for event in result.events("SubagentStart")})


def test_of_parallel_calls_only_as_many_start_as_there_are_places(workspace):
    workspace.guard("[budget]\nspawns_per_prompt = 3")
    main = [[spawn("w") for _ in range(5)]]
    result = workspace.run(main, {"w": [bash("ls"), "report"]}, capture=["SubagentStart"])
    assert sorted(denied(result)) == [False] * 3 + [True] * 2
    assert [request.step for request in result.requests_of("w")].count(1) == started(result) == 3


def test_spawns_that_never_start_take_no_place(workspace):
    hooks = [{"matcher": "Agent", "hooks": [{"type": "command", "command": DENY_REFUSED}]}]
    settings = {"hooks": {"PreToolUse": hooks}, "permissions": {"deny": ["Agent(Plan)"]}}
    workspace.write(".claude/settings.json", settings)
    workspace.guard("[budget]\nspawns_per_prompt = 1")
    failing = [spawn("w", subagent_type="Plan"), spawn("w", subagent_type="typo"), spawn("refused")]
    result = workspace.run([*failing, spawn("w"), spawn("w")])
    assert [outcome.is_error for outcome in result.outcomes()] == [True, True, True, False, True]
    assert denied(result) == [False] * 4 + [True]


def test_a_notice_starts_no_new_prompt_but_the_user_does(workspace):
    workspace.guard("[budget]\nspawns_per_prompt = 1")
    is_waiting = threading.Event()

    def wait(_):
        is_waiting.set()
        return "waiting"

    def once_main_waits(_):  # any sooner, and the notice would join main's first turn
        assert is_waiting.wait(90)
        return bash("ls")

    main = [spawn("w", run_in_background=True), wait, spawn("w", prompt="Go on.")]
    scripts = {"w": [once_main_waits, "report"], "two": [spawn("second")]}
    result = workspace.run(main, scripts, prompts=[marker("main"), marker("two")])
    assert [request.step for request in result.requests_of("w")] == [0, 1]
    assert len(result.requests_of("second")) == 1
    assert denied(result)[-1] and "<task-id>" in result.requests_of("main")[-1].text


def test_a_forked_skill_counts_and_a_resumed_agent_does_not(workspace):
    workspace.guard("[budget]\nspawns_per_session = 3")
    skill = f"---\nname: forked\ndescription: d\ncontext: fork\n---\n{marker('forked')}"
    workspace.write(".claude/skills/forked/SKILL.md", skill)
    main = [
        spawn("named", name="ann"),
        call("ToolSearch", query="select:SendMessage"),
        call("SendMessage", to="ann", message="More.", summary="More"),
        call("Skill", skill="forked"),
        spawn("third"),
        spawn("fourth"),
    ]
    scripts = {"named": ["first report", bash("ls"), "second report"]}
    result = workspace.run(main, scripts, capture=["SubagentStart"])
    assert denied(result) == [False] * 5 + [True]
    assert len(result.requests_of("named")) == 3 and started(result) == 3


def test_registered_at_two_scopes_each_agent_counts_once(workspace):
    workspace.guard("[budget]\nspawns_per_prompt = 2")
    workspace.guard(None, "--scope", "user")
    assert denied(workspace.run([spawn("w"), spawn("w"), spawn("w")])) == [False, False, True]
