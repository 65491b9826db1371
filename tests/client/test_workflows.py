"""The tiers and budget of workflow agents, as the API receives them."""

import re

import pytest

from remit.probe import bash, call, marker
from tests.client.steps import define, denied, made

OPUS = ["--model", "opus", "--effort", "high"]
META = "export const meta = { name: 'saved', description: 'd' }\n"
SONNET = '[subagents]\ndefault_model = "sonnet"\n'
LOOP = f"for (let i = 0; i < 30; i++) await agent('{marker('w')}' + i); return 'all done'"


def agent(script, options="{}"):
    return f"await agent('{marker(script)}', {options})\n"


def inline(body):
    return call("Workflow", script=META + body)


def tier(result, script):
    request = result.requests_of(script)[0]
    return request.model.split("-")[1], request.effort


def told(result, script="main"):
    return re.findall(
        r"\[remit\] (?:In this workflow|The spawn budget).*", result.requests_of(script)[-1].text
    )


def test_an_unpinned_agent_gets_the_default_tier_and_a_pinned_type_keeps_its_model(workspace):
    workspace.guard(SONNET + 'default_effort = "low"\nmax_effort = "high"')
    define(workspace, "pinned", "model: opus")
    body = agent("bare") + agent("own", "{ agentType: 'pinned' }")
    body += agent("computed", "{ effort: 'm' + 'ax' }")
    body += f"await globalThis['ag' + 'ent']('{marker('hidden')}')"
    result = workspace.run([inline(body)], arguments=OPUS)
    assert [tier(result, script) for script in ("bare", "own", "computed", "hidden")] == [
        ("sonnet", "low"),
        ("opus", "low"),
        ("sonnet", "high"),
        ("sonnet", "low"),
    ]


def test_a_call_above_the_ceiling_is_denied_before_anything_runs(workspace):
    workspace.guard(SONNET + 'max_model = "sonnet"')
    result = workspace.run([inline(agent("first") + agent("second", "{ model: 'opus' }"))])
    assert denied(result) == [True] and "line 3" in result.outcomes()[0].text
    assert not result.requests_of("first")


def test_an_error_is_reported_at_the_line_that_it_would_be_without_the_wrapper(workspace):
    def error_line():
        result = workspace.run([inline("\n" + agent("w") + "\nnull.name")], arguments=OPUS)
        return re.search(r"workflow\.js:(\d+)", result.requests[-1].text)[1], tier(result, "w")[0]

    line, _ = error_line()
    workspace.guard(SONNET)
    assert error_line() == (line, "sonnet")


def test_a_loop_of_30_under_a_budget_of_5_starts_5_and_resumes_with_5_more(workspace):
    def resume(request):
        path, run = re.search(
            r'scriptPath: "(.*?)", resumeFromRunId: "(.*?)"', request.text
        ).groups()
        return call("Workflow", scriptPath=path, resumeFromRunId=run)

    workspace.guard(SONNET + "[budget]\nspawns_per_prompt = 5")
    scripts = {"w": [bash("ls"), "report"], "again": [resume]}
    result = workspace.run([inline(LOOP)], scripts, arguments=OPUS, capture=["SubagentStart"])
    assert len(result.events("SubagentStart")) == 5
    assert "all done" in result.requests[-1].text
    assert ["budget ran out" in line for line in told(result)] == [True]

    result = workspace.run([], scripts, prompts=[marker("again")], arguments=["--continue", *OPUS])
    firsts = [request for request in result.requests_of("w") if request.step == 0]
    assert [re.findall(r"\]\](\d+)", one.text)[-1] for one in firsts] == ["5", "6", "7", "8", "9"]
    assert tier(result, "w")[0] == "sonnet"


def test_a_child_workflow_above_the_ceiling_is_stopped_and_explained(workspace):
    workspace.guard('[subagents]\naccess = "worker"\nmax_model = "sonnet"')
    workspace.remove_mod()
    workspace.write(".claude/workflows/child.js", META + agent("w", "{ model: 'opus' }"))
    result = workspace.run([inline("return workflow('saved')")], {"w": [bash("touch x"), "done"]})
    assert len(result.requests_of("w")) == 1 and made(workspace) == set()
    [receipt] = told(result)
    assert "1 agent was stopped" in receipt and 'max_model = "sonnet"' in receipt


def test_a_saved_workflows_agents_past_the_budget_are_stopped_and_explained(workspace):
    workspace.guard("[budget]\nspawns_per_prompt = 2")
    workspace.remove_mod()
    workspace.write(".claude/workflows/saved.js", META + LOOP.replace("30", "4"))
    result = workspace.run([call("Workflow", name="saved")], {"w": [bash("ls"), "report"]})
    assert [request.step for request in result.requests_of("w")] == [0, 1, 0, 1, 0, 0]
    [receipt] = told(result)
    assert "2 agents were stopped" in receipt and "spawns_per_prompt = 2" in receipt


@pytest.mark.parametrize(
    ("given", "rule"),
    [
        ({"name": "saved"}, "Workflow(saved)"),
        ({"scriptPath": ".claude/workflows/saved.js"}, "Workflow(scriptPath:*)"),
    ],
)
def test_the_users_rule_against_a_name_or_path_holds_though_a_script_would_pass(
    workspace, given, rule
):
    workspace.write(".claude/settings.json", {"permissions": {"deny": [rule]}})
    workspace.guard(SONNET)
    workspace.write(".claude/workflows/saved.js", META + agent("w"))
    result = workspace.run([call("Workflow", **given), inline(agent("w"))])
    assert [outcome.is_error for outcome in result.outcomes()] == [True, False]
    assert len(result.requests_of("w")) == 1


def test_the_user_sees_how_to_pin_a_saved_workflow(workspace):
    workspace.guard(SONNET)
    workspace.remove_mod()
    workspace.write(".claude/workflows/saved.js", META + agent("w"))
    arguments = [*OPUS, "--output-format", "stream-json", "--verbose"]
    result = workspace.run([call("Workflow", name="saved")], arguments=arguments)
    assert tier(result, "w")[0] == "opus"
    assert "To pin them, add these agent() options: line 2" in result.stdout
