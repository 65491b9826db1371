import json
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest

from remit.guards.spend import meter
from tests.guarding import MAIN, write
from tests.history.past import reply

PRICES = '[model."m"]\ninput = 1000\noutput = 0\ncache_read = 0\ncache_write = 0\n'


class Agent:
    """Each request of its costs ten cents."""

    def __init__(self, guard, name="a1", folder="subagents"):
        self.guard = guard
        self.path = guard.project / "t" / folder / f"agent-{name}.jsonl"
        self.fields = {"agent_id": name, "transcript_path": str(guard.project / "t.jsonl")}
        write(self.path)
        self.event("SubagentStart")

    def event(self, name, **fields):
        return self.guard.event(name, **self.fields, **fields)

    def call(self, tool="Read", **fields):
        return self.guard.tool(tool, {"file_path": "/a"}, **self.fields, **fields)

    def request(self, *ids):
        """One that holds these calls."""
        answers = [self.call(tool_use_id=id) for id in ids]
        calls = [{"tool_name": "Read", "tool_use_id": id} for id in ids]
        self.event("PostToolBatch", tool_calls=calls)
        return answers

    def spend(self, requests, model="m", **fields):
        with self.path.open("a") as file:
            for _ in range(requests):
                row = json.dumps(reply(model=model, **fields))
                file.write(f"{row}\n{row}\n")  # one for each block


@pytest.fixture(autouse=True)
def prices(home):
    return write(home / ".claude/remit-prices.toml", PRICES)


def receipt(guard, agent):
    result = {"status": "completed", "agentId": agent.fields["agent_id"]}
    return guard.event("PostToolUse", MAIN, tool_name="Agent", tool_response=result)


def is_ended(answer):
    return answer.whole.get("continue") is False


def test_an_agent_is_warned_then_told_to_report_then_ended_after_three_requests(guard):
    guard.policy("[subagents]\nmax_calls = 5")
    agent = Agent(guard)
    passed = agent.request(*"abcde")
    assert [bool(one.context) for one in passed] == [False, False, False, True, False]
    assert not any(one.denied for one in passed)
    for ids in ("fghij", "k", "l"):
        assert all("report now" in one.reason and not is_ended(one) for one in agent.request(*ids))
    assert agent.call("StructuredOutput").silent
    assert is_ended(agent.call())
    assert "partial (rule: max_calls = 5 under [subagents]" in receipt(guard, agent).context


def test_without_news_of_requests_the_transcript_counts_them(guard):
    guard.policy("[subagents]\nmax_calls = 0")
    agent, ended = Agent(guard), []
    for _ in range(5):
        ended.append(is_ended(agent.call()))
        agent.spend(1)
    assert ended == [False, False, False, False, True]


def test_a_call_counts_once_even_if_denied_and_a_message_passes_at_the_limit(guard):
    guard.policy("[subagents]\nmax_calls = 2")
    agent = Agent(guard)
    assert "max_calls" not in agent.call("Write").reason
    assert not any(agent.call(tool_use_id="same").denied for _ in range(3))
    assert agent.call().denied
    assert not agent.call(tool_use_id="same").denied
    assert not agent.call("SendMessage").denied


@pytest.mark.parametrize(
    "end", [["SubagentStop"], []]
)  # none follows `maxTurns` or the user's stop
def test_each_run_has_its_own_calls_and_dollars(guard, end):
    guard.policy("[subagents]\nmax_calls = 2\nmax_dollars = 0.25")
    agent = Agent(guard, folder="subagents/workflows/wf_1")
    agent.spend(2)
    assert "near max_dollars" in agent.call().context
    agent.spend(1)
    assert "$0.30 of its $0.25" in agent.call().reason
    for event in (*end, "SubagentStart"):
        agent.event(event)
    assert agent.call().silent


@pytest.fixture
def call_after(guard, monkeypatch):
    """A call by a teammate in tmux, once these rows have reached its transcript.

    The `late` ones, and the call's own, arrive only if the hook waits.
    """
    monkeypatch.setattr("remit.hosts.claude.callers._is_tmux_teammate", lambda _: True)
    transcript = write(guard.project / "own.jsonl")

    monkeypatch.setattr("remit.hosts.common.rows.LAG_SECONDS", 60)

    def append(*rows):
        with transcript.open("a") as file:
            file.writelines(json.dumps(row) + "\n" for row in rows)

    def call_after(*rows, late=()):
        append(*rows)
        call = guard.payload("PreToolUse", MAIN, tool_name="Glob", tool_input={})
        monkeypatch.setattr(time, "sleep", lambda _: append(*late, {"id": call["tool_use_id"]}))
        return guard.send(call | {"transcript_path": str(transcript)})

    return call_after


def message():
    content = "<teammate-message teammate_id='lead'>Go."
    return {"timestamp": datetime.now(UTC).isoformat(), "message": {"content": content}}


def test_a_teammate_in_tmux_is_metered_begins_a_run_with_each_message_and_meets_no_backstop(
    guard, call_after
):
    guard.policy('[subagents]\nmax_dollars = 0.15\nmax_model = "sonnet"')
    assert not call_after(message()).denied
    assert "$0.20 of its $0.15" in call_after(reply(model="m"), reply(model="m")).reason
    assert not call_after(message()).denied


def test_a_message_that_reaches_the_transcript_after_the_first_call_begins_no_second_run(
    guard, call_after
):
    guard.policy("[subagents]\nmax_calls = 1")
    first = message()
    assert not call_after().denied
    assert call_after(first).denied
    assert not call_after(message()).denied
    assert call_after().denied


def test_a_teammate_at_its_limit_is_not_denied_for_a_message_that_is_late(guard, call_after):
    guard.policy("[subagents]\nmax_calls = 1")
    assert not call_after(message()).denied
    assert not call_after(late=[message()]).denied
    assert call_after().denied


def test_only_whole_new_rows_of_the_agents_own_are_counted(guard):
    guard.policy("[subagents]\nmax_dollars = 0.15")
    agent = Agent(guard)
    agent.spend(5, days_ago=1)  # as a fork repeats its parent's
    agent.spend(1)
    row = json.dumps(reply(model="m")) + "\n"
    with agent.path.open("a", buffering=1) as file:
        file.write('not JSON, with "usage"\n' + row[:50])
        assert agent.call().silent
        file.write(row[50:])
    assert "$0.20" in agent.call().reason


def test_a_fork_that_began_before_the_limit_is_not_charged_for_its_parents_rows(guard):
    agent = Agent(guard)
    agent.spend(5, days_ago=1)
    guard.policy("[budget]\ndollars_per_session = 0.15")
    assert agent.call().silent
    agent.spend(2)
    assert "$0.20" in agent.call().reason


def test_a_request_that_the_transcript_lacks_counts_at_the_mean_until_it_shows(guard):
    guard.policy("[subagents]\nmax_dollars = 0.25")
    agent = Agent(guard)
    agent.spend(1)
    assert [agent.request(id)[0].denied for id in "abcd"] == [False, False, False, True]
    agent.spend(3, usage={"input_tokens": 10})
    assert not agent.call().denied


def test_the_sessions_limit_adds_up_all_agents_and_never_stops_main(guard, monkeypatch):
    guard.policy("[budget]\ndollars_per_session = 0.45")
    first, second = Agent(guard), Agent(guard, "a2")
    first.event("SubagentStop")
    first.spend(3)  # a transcript can be later than its agent's end
    later = time.time() + 2 * meter.QUIET_SECONDS
    with monkeypatch.context() as patched:
        patched.setattr(meter.time, "time", lambda: later)
        assert second.call().silent
    first.event("SubagentStart")
    assert guard.spawn("Explore").silent
    second.spend(2)
    assert "$0.50 of all subagents' $0.45" in second.call().reason
    assert "No more agents" in guard.spawn("Explore").reason
    assert guard.tool("Workflow", {"name": "any"}, MAIN).denied
    assert guard.bash("ls", MAIN).silent


@pytest.mark.parametrize("cause", ["no price", "remit-prices.toml", "no transcript"])
def test_what_cannot_be_measured_passes_and_the_user_is_told(guard, prices, cause):
    guard.policy("[subagents]\nmax_dollars = 0.01")
    agent = Agent(guard)
    if cause != "no transcript":
        agent.spend(1, model="mystery")
    if cause == "remit-prices.toml":
        prices.write_text("[model")
    assert not any(agent.call().denied for _ in range(11))
    assert cause in receipt(guard, agent).notice
    assert receipt(guard, agent).silent


def test_a_later_file_can_only_lower_a_limit(guard):
    guard.policy("[subagents]\nmax_calls = 1")
    guard.policy("[subagents]\nmax_calls = 9", "remit.local.toml")
    assert [one.denied for one in Agent(guard).request("a", "b")] == [False, True]


@pytest.mark.parametrize("amount", ['"$5"', "-1", "nan", "true"])
def test_a_faulty_amount_is_named(guard, amount):
    guard.policy(f"[subagents]\nmax_dollars = {amount}")
    assert "an amount such as 2.50" in guard.event("SessionStart", MAIN).notice


def test_a_wake_up_does_not_renew_the_budget(guard):
    guard.policy("[budget]\nspawns_per_prompt = 1")
    Agent(guard)
    guard.tool("ScheduleWakeup", {"prompt": "/loop check"}, MAIN)
    guard.event("UserPromptSubmit", MAIN, prompt="/loop check")
    guard.event("UserPromptSubmit", MAIN, prompt="check", source="schedule_wakeup")
    assert guard.spawn("Explore").denied
    guard.event("UserPromptSubmit", MAIN, prompt="check")
    assert not guard.spawn("Explore").denied


def test_the_hook_does_not_import_the_price_list():
    code = "import sys, remit.resident; sys.exit('genai_prices' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=Path.home()).returncode == 0
