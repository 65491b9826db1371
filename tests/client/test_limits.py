"""Limits in calls and dollars, by the requests that the API receives."""

import json
import shutil
import threading

import pytest

from remit.probe import bash, call, spawn
from tests.client.steps import define, denied, wait_for_row

POLICY = """\
[agent.counted]
max_calls = 5
[agent.dear]
max_dollars = 1.0
"""


def quarter_each(request):
    """About that, on Sonnet."""
    return {"output_tokens": 25_000}


def test_an_agent_at_a_limit_reports_or_is_ended_and_its_parent_is_told(workspace):
    workspace.guard(POLICY)
    for name in ("counted", "dear"):
        define(workspace, name)

    def obey(request):
        return "So far: this." if "report now" in request.text else bash("ls")

    main = [[spawn("deaf", subagent_type="counted"), spawn("obedient", subagent_type="dear")]]
    scripts = {"deaf": [bash("ls")] * 30, "obedient": [obey] * 30}
    result = workspace.run(main, scripts, arguments=["--model", "sonnet"], billing=quarter_each)

    deaf, obedient = result.requests_of("deaf"), result.requests_of("obedient")
    assert len(deaf) == 5 + 1 + 3
    assert ["near max_calls" in one.text for one in deaf].index(True) == 4
    assert 4 + 1 <= len(obedient) <= 4 + 4
    told = result.requests_of()[-1].text
    assert "So far: this." in told
    for rule in ("max_calls = 5", "max_dollars = 1.0"):
        assert f"the report is partial (rule: {rule}" in told

    [transcript] = workspace.config.glob("projects/*/*.jsonl")
    rows = map(json.loads, transcript.read_text().splitlines())
    *_, own_sum = (row["totalCostUSD"] for row in rows if row["type"] == "cost-state")
    total = json.loads(workspace.remit("report", "--json").stdout)["total"]
    assert (total["cost_usd"], total["estimated_requests"]) == (pytest.approx(own_sum), 0)


def test_at_the_sessions_limit_no_agent_starts_and_main_goes_on(workspace):
    workspace.guard("[budget]\ndollars_per_session = 0.4")

    def once_both_requests_are_on_disk(_):
        wait_for_row(workspace, "My report.", "*/subagents/*")
        return spawn("second")

    main = [spawn("first"), once_both_requests_are_on_disk, bash("ls")]
    options = {"arguments": ["--model", "sonnet"], "billing": quarter_each}
    result = workspace.run(main, {"first": [bash("ls"), "My report."]}, **options)
    assert result.requests_of("second") == []
    assert [one.is_error for one in result.outcomes()] == [False, True, False]
    assert "dollars_per_session" in result.outcomes()[1].text


@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
def test_a_message_gives_a_teammate_in_tmux_its_calls_afresh(workspace):
    workspace.guard("[subagents]\nmax_calls = 1")
    reported = threading.Barrier(2)

    def together(turn):
        def wait(_):
            reported.wait(90)
            return turn

        return wait

    def once_the_message_is_on_disk(_):  # a real model takes longer than the transcript lags
        wait_for_row(workspace, "More.\\n</", "*")
        return bash("ls")

    mate = [bash("ls"), bash("ls"), together("One."), once_the_message_is_on_disk, together("Two.")]
    main = [
        spawn("mate", name="ann", run_in_background=None),
        call("ToolSearch", query="select:SendMessage"),
        together(call("SendMessage", to="ann", message="More.", summary="More")),
        together("Done."),
    ]
    result = workspace.run(
        main,
        {"mate": mate},
        interactive=True,
        environment={"CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS": "1"},
        arguments=["--teammate-mode", "tmux"],
    )
    assert denied(result, "mate") == [False, True, False]
