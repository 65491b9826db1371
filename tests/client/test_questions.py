"""A listed rule opens the client's own prompt."""

import json

from remit.probe import bash, spawn
from tests.client.steps import denied, made, write

POLICY = """
[subagents]
access = "read-only"
ask = ["write", "max_model"]
max_model = "sonnet"
default_effort = "low"
"""


def test_in_a_terminal_yes_allows_one_call_and_no_refuses_the_next(workspace):
    workspace.guard(POLICY)
    scout = [bash("touch agreed"), bash("touch refused"), bash("ls"), "My report."]

    result = workspace.run(
        [spawn("scout", model="opus"), "It works in the background.", "It has reported."],
        {"scout": scout},
        interactive=True,
        answers=[True, True, False],
    )

    assert made(workspace) == {"agreed"}
    assert [one.is_error for one in result.outcomes("scout")] == [False, True, False]
    assert "`touch refused` writes `refused`" in result.screen
    assert "The user may allow it this once" in result.screen
    # The spawn above the ceiling was filled in all the same, and its agent was not stopped.
    request = result.requests_of("scout")[-1]
    assert "opus" in request.model and request.effort == "low"
    receipt = result.requests_of()[-1].text.rpartition("My report.")[2]
    assert "1 call that did not run: `Bash: touch refused` (refused by the user" in receipt
    log = map(json.loads, workspace.remit("log", "--json").stdout.splitlines())
    calls = [entry["verdict"] for entry in log if entry["tool"] in ("Agent", "Bash")]
    assert calls == ["ask", "ask", "ask", "pass"]


def test_a_question_that_nobody_can_answer_is_a_denial(workspace):
    workspace.guard(POLICY)
    result = workspace.run([spawn("scout", model="haiku")], {"scout": [write(workspace, "notes")]})
    assert denied(result, "scout") == [True]
    assert "nobody can be asked" in result.outcomes("scout")[0].text
    assert made(workspace) == set()
