"""The driver itself, on the real client."""

import json

from remit.probe import Workspace, bash, marker, spawn
from remit.probe.recorder import EVENTS


def test_a_session_has_only_loopback_and_none_of_our_environment(workspace, monkeypatch):
    monkeypatch.setenv("OUR_SECRET", "hunter2")
    result = workspace.run([bash("cut -sd: -f1 /proc/net/dev"), bash("printenv OUR_SECRET")])
    interfaces, secret = result.outcomes()
    assert result.isolated
    assert interfaces.text.split() == ["lo"]
    assert "hunter2" not in secret.text


def test_each_prompt_plays_its_own_script_in_one_session(workspace):
    prompts = [marker("main"), marker("second")]
    for interactive in (False, True):
        scripts = {"second": [bash("echo two")]}
        result = workspace.run(
            [bash("echo one")], scripts, prompts=prompts, interactive=interactive, capture=EVENTS
        )
        assert [outcome.text for outcome in result.outcomes("second")] == ["one", "two"]
        assert len(result.events("SessionStart")) == 1


def test_the_client_counts_what_the_api_billed(workspace):
    result = workspace.run(
        [spawn("scout")],
        billing=lambda request: {"output_tokens": 1000 if request.script == "scout" else 1},
        arguments=["--output-format", "json"],
    )
    counted = sum(one["outputTokens"] for one in json.loads(result.stdout)["modelUsage"].values())
    assert counted == sum(request.usage["output_tokens"] for request in result.requests) > 1000


def test_the_example_in_the_manual_passes(client, pytestconfig):
    manual = (pytestconfig.rootpath / "docs/dev/testing-hooks.md").read_text()
    example = manual.partition("```python\n")[2].partition("```")[0]
    names = {}
    exec(example.replace('shutil.which("claude")', "None"), names)
    names["Workspace"] = lambda _: Workspace(client, isolation="required")
    names["test_my_hook_stops_a_subagent"]()
