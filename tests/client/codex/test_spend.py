"""Tiers, budgets and limits on the real Codex."""

import json

from remit.probe import call, marker
from remit.probe.codex.steps import bash, spawn, wait
from tests.client.codex.roles import role
from tests.client.steps import denied

POLICY = """
[subagents]
access = "full"
default_model = "haiku"
max_model = "sonnet"
max_calls = 1
"""


def tiers(result, script):
    request = result.requests_of(script)[0]
    return request.model, request.effort


def test_spawns_are_filled_in_capped_and_counted_and_each_task_has_its_own_calls(codex):
    role(codex, "dear", 'model = "gpt-6-astra"')
    codex.guard(POLICY + "[budget]\nspawns_per_session = 2")
    main = [
        spawn("above", model="gpt-6-astra"),
        spawn("pinned", agent_type="dear", model="gpt-6-luna"),
        spawn("failed", model="gpt-0-luna"),
        spawn("fork", fork_turns=None),
        wait(),
        spawn("named", model="gpt-6-sol"),
        wait(),
        call("followup_task", target="named", message="Go on"),
        wait(),
        spawn("third"),
    ]
    result = codex.run(
        main,
        {"named": [bash("touch a"), bash("touch b"), "report", bash("touch c")]},
        arguments=["-m", "gpt-6-astra", "-c", "model_reasoning_effort=ultra"],
        capture=(),
    )
    assert denied(result) == [True, True, *[False] * 7, True]
    assert 'model "gpt-6-luna" by default' in result.requests_of()[0].text
    assert 'model: "gpt-6.1-sol"' in result.outcomes()[0].text
    assert tiers(result, "fork") == ("gpt-6-luna", "max")  # it has no "ultra"
    assert tiers(result, "named") == ("gpt-6-sol", "medium")
    assert [path.name for path in sorted(codex.project.glob("?"))] == ["a", "c"]


def test_the_older_spawn_tool_is_capped_and_filled_in_and_its_agent_leaves_a_receipt(codex):
    codex.guard(POLICY.replace('"full"', '"read-only"') + 'max_effort = "medium"')

    def wait_for_it(request):
        agent = json.loads(request.outcomes[-1].text)["agent_id"]
        return call("multi_agent_v1.wait_agent", targets=[agent], timeout_ms=120_000)

    start = call("multi_agent_v1.spawn_agent", message=marker("scout"), fork_context=True)
    hard = call("multi_agent_v1.spawn_agent", message=marker("hard"), reasoning_effort="high")
    main, arguments = [hard, start, wait_for_it], ["-m", "gpt-5.5"]
    result = codex.run(main, {"scout": [bash("touch a")]}, arguments=arguments, capture=())
    assert denied(result) == [True, False, False]
    assert 'reasoning_effort: "medium"' in result.outcomes()[0].text
    assert tiers(result, "scout")[0] == "gpt-6-luna"
    assert denied(result, "scout") == [True]
    assert "touch a" in result.requests_of()[-1].text


def test_the_allow_that_a_rewrite_needs_lifts_neither_another_hooks_denial_nor_the_sandbox(codex):
    codex.guard(POLICY)
    veto = codex.write(codex.home / "veto", "if grep -q vetoed; then echo No >&2; exit 2; fi")
    hook = f'hooks.PreToolUse=[{{hooks=[{{type="command",command="sh {veto}"}}]}}]'
    result = codex.run(
        [spawn("vetoed"), spawn("boxed"), wait()],
        {"boxed": [bash("touch a")]},
        arguments=["-c", hook],
        sandbox="read-only",
        capture=(),
    )
    assert result.outcomes()[0].is_error
    assert not result.requests_of("vetoed")
    assert tiers(result, "boxed")[0] == "gpt-6-luna"
    assert "Read-only file system" in result.outcomes("boxed")[0].text
