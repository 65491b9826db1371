"""The mod: each agent is judged before its first request, in every permission mode."""

import json
import os
import sys
from pathlib import Path

import pytest

from remit.probe import bash, call, marker, spawn
from tests.client.steps import denied

OPUS = ["--model", "opus", "--effort", "high"]
PLUGIN = Path(__file__).parents[2] / "plugin"
POLICY = """\
[subagents]
default_model = "sonnet"
max_model = "sonnet"
default_effort = "low"
max_effort = "high"
[budget]
spawns_per_prompt = 5
"""


def script(name, body):
    return f"export const meta = {{name: '{name}', description: 'For a test'}}\n{body}\n"


def agent(name, options=""):
    return f"agent('{marker(name)}', {{{options}}})"


def tiers(result, name):
    return [(one.model.split("-")[1], one.effort) for one in result.requests_of(name)]


def test_of_a_saved_workflows_twenty_agents_five_start_though_two_mods_ask(workspace):
    workspace.guard(POLICY)
    body = f"return await parallel(Array.from({{length: 20}}, () => () => {agent('many')}))"
    workspace.write(".claude/workflows/many.js", script("many", body))
    path = {"PATH": f"{os.path.dirname(sys.executable)}:{workspace.environment['PATH']}"}
    result = workspace.run(
        [call("Workflow", name="many")],
        {"many": [bash("ls")]},
        arguments=[*OPUS, "--plugin-dir", str(PLUGIN)],
        environment=path,
    )
    assert tiers(result, "many") == [("sonnet", "low")] * 10
    assert "spawns_per_prompt = 5" in result.requests_of()[-1].text


def test_the_plugin_holds_built_in_and_child_workflows_to_the_tiers(workspace):
    workspace.write(".claude/remit.toml", POLICY)
    child = "return await " + agent("child", "model: 'opus', effort: 'max'")
    workspace.write(".claude/workflows/child.js", script("child", child))
    workspace.write(".claude/workflows/parent.js", script("parent", "await workflow('child')"))
    path = {"PATH": f"{os.path.dirname(sys.executable)}:{workspace.environment['PATH']}"}
    result = workspace.run(
        [call("Workflow", name="parent"), call("Workflow", name="deep-research", args="Why?")],
        {"child": [bash("ls")]},
        arguments=[*OPUS, "--plugin-dir", str(PLUGIN)],
        environment=path,
    )
    assert tiers(result, "child") == [("sonnet", "high")] * 2
    assert denied(result, "child") == [False]
    research = [one for one in result.requests if "StructuredOutput" in one.tools]
    assert {(one.model.split("-")[1], one.effort) for one in research} == {("sonnet", "low")}


@pytest.mark.parametrize("mode", ["auto", "plan"])
def test_where_a_rewrite_would_cost_a_turn_the_mod_fills_in_for_nothing(workspace, mode):
    workspace.guard(POLICY.replace('"high"', '"xhigh"'))
    given = agent("given", "model: args.model ?? undefined, effort: 'xhigh'")
    inline = script("inline", f"await {agent('step')}\nawait {given}")
    main = [
        spawn("bare"),
        spawn("dear", model="opus"),
        call("Workflow", script=inline, args={"model": "haiku"}),
    ]
    bare = [bash("touch made"), call("SubagentHandback", message="Done.")]
    arguments = [*OPUS, "--permission-mode", mode]
    result = workspace.run(main, {"bare": bare}, arguments=arguments, capture=["PreToolUse"])
    assert {one["permission_mode"] for one in result.events("PreToolUse", "Agent")} == {mode}
    assert denied(result) == [False, True, False]
    # The request that checks a rewrite has tools, and is not streamed.
    assert all(one.body.get("stream") for one in result.requests if one.tools)
    # Auto mode grades a report, and asks again unless the first answer clears it.
    assert not any("<thinking> first" in one.text[-500:] for one in result.requests_of("side"))
    assert set(tiers(result, "bare")) == set(tiers(result, "step")) == {("sonnet", "low")}
    assert set(tiers(result, "given")) == {("haiku", "xhigh")}
    assert result.requests_of("dear") == []
    assert denied(result, "bare")[0]
    logged = map(json.loads, workspace.remit("log", "--json").stdout.splitlines())
    assert "workflow-subagent model=sonnet" in [line["summary"] for line in logged]
