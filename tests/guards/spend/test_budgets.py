"""Spawn budgets and the backstop."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from remit.guards.spend.counters import HOLD_SECONDS
from remit.ledger.notes import due
from remit.ledger.session import Session
from tests.guarding import MAIN, write
from tests.guards.spend.scripts import workflow

NOTICE = "<task-notification>\n<task-id>a1</task-id>\n</task-notification>"


def limit(guard, prompt=None, session=None, more=""):
    keys = {"spawns_per_prompt": prompt, "spawns_per_session": session}
    lines = [f"{key} = {value}" for key, value in keys.items() if value is not None]
    guard.policy("\n".join([more, "[budget]", *lines]))


def start(guard, agent_id, agent_type="general-purpose"):
    return guard.event("SubagentStart", agent_type, agent_id=agent_id)


def answer(guard, call, agent_id, status="async_launched"):
    response = {"status": status, "agentId": agent_id}
    guard.event("PostToolUse", MAIN, tool_name="Agent", tool_use_id=call, tool_response=response)


def fail(guard, call):
    guard.event("PostToolUseFailure", MAIN, tool_name="Agent", tool_use_id=call)


def prompt(guard, text="Go on"):
    guard.event("UserPromptSubmit", MAIN, prompt=text)


def free_places(guard):
    """Takes them all."""
    return sum(not guard.spawn("Explore").denied for _ in range(8))


def is_stopped(guard, agent_id, tool="Glob", **fields):
    return guard.tool(tool, {}, agent_id=agent_id, **fields).whole.get("continue") is False


def test_the_denial_names_the_budget_and_says_to_finish_or_ask(guard):
    limit(guard, prompt=1)
    assert guard.spawn("Explore").silent
    reason = guard.spawn("Explore").reason
    assert "spawns_per_prompt = 1 under [budget] in .claude/remit.toml" in reason
    assert "Finish with what you have, or ask the user" in reason
    assert workflow(guard, "agent('x')").reason == reason


@pytest.mark.parametrize("order", ["start answer", "answer start", "answer", "start"])
def test_an_agent_counts_once_whichever_events_it_brings(guard, order):
    limit(guard, prompt=3)
    guard.spawn("General Purpose", tool_use_id="call")
    for step in order.split():
        start(guard, "a1") if step == "start" else answer(guard, "call", "a1")
    assert free_places(guard) == 2


def test_agents_with_no_agent_call_count_and_teammates_count_once(guard):
    limit(guard, prompt=5)
    start(guard, "a1", "workflow-subagent")
    start(guard, "a2")
    guard.spawn("Plan", {"name": "alice"})
    start(guard, "aalice-0123456789abcdef", "alice")
    assert free_places(guard) == 2


def test_agents_of_one_type_may_start_in_any_order(guard):
    limit(guard, prompt=4)
    for call in ("first", "second", "third"):
        guard.spawn("general-purpose", tool_use_id=call)
    start(guard, "a3")
    start(guard, "a2")
    fail(guard, "first")
    answer(guard, "third", "a3")
    assert free_places(guard) == 2


def test_a_resumed_agent_is_not_a_new_one(guard):
    limit(guard, prompt=2)
    start(guard, "a1")
    prompt(guard)
    start(guard, "a1")
    assert free_places(guard) == 2
    assert not is_stopped(guard, "a1")


def test_a_call_that_resumes_a_counted_agent_needs_no_place(guard):
    limit(guard, prompt=1)
    start(guard, "a1")
    assert guard.spawn("Explore", {"resume": "a1"}).silent
    assert guard.spawn("Explore", {"resume": "never-seen"}).denied


@pytest.mark.parametrize("is_seen_to_start", [False, True])
def test_a_call_that_succeeds_counts_once_though_its_answer_names_no_agent(guard, is_seen_to_start):
    limit(guard, prompt=3)
    guard.spawn("general-purpose", tool_use_id="call")
    if is_seen_to_start:
        start(guard, "a1")
    answer(guard, "call", None, "completed")
    assert free_places(guard) == 2


def test_a_completion_notice_frees_no_place_that_a_call_holds(guard):
    limit(guard, prompt=2)
    assert free_places(guard) == 2
    prompt(guard, NOTICE)
    assert free_places(guard) == 0


def test_a_spawn_that_remit_denies_or_that_fails_does_not_count(guard):
    limit(guard, prompt=1, more='[agent.Plan]\nmax_model = "haiku"')
    assert guard.spawn("Plan").denied
    assert not guard.spawn("typo", tool_use_id="call").denied
    fail(guard, "call")
    assert free_places(guard) == 1


def test_a_spawn_that_the_transcript_shows_refused_does_not_count(guard, home):
    limit(guard, prompt=1)
    guard.spawn("Explore", tool_use_id="call")
    refusal = {"type": "tool_result", "tool_use_id": "call", "is_error": True}
    transcript = write(
        home / "s.jsonl", '"is_error"\n' + json.dumps({"message": {"content": [refusal]}})
    )
    assert not guard.spawn("Explore", transcript_path=str(transcript)).denied


def test_a_refused_spawn_frees_its_place_before_the_transcript_shows_it(guard):
    limit(guard, prompt=4)
    for call in ("refused", "ran", "of another batch"):
        guard.spawn("Explore", tool_use_id=call)
    answer(guard, "ran", "a1")
    batch = [{"tool_name": "Agent", "tool_use_id": call} for call in ("refused", "ran")]
    guard.event("PostToolBatch", MAIN, tool_calls=batch)
    assert free_places(guard) == 2


def test_a_place_that_no_agent_takes_comes_free_in_the_end(guard, monkeypatch):
    limit(guard, session=1)
    guard.spawn("Explore")
    prompt(guard)
    assert free_places(guard) == 1
    later = time.time() + HOLD_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert free_places(guard) == 1


def test_only_the_users_prompt_renews_the_budget_and_never_the_sessions(guard):
    limit(guard, prompt=2, session=3)
    start(guard, "a1")
    start(guard, "a2")
    prompt(guard, NOTICE)
    assert free_places(guard) == 0
    prompt(guard, "What is a <task-notification>?")
    assert free_places(guard) == 1
    assert "spawns_per_session" in guard.spawn("Explore").reason
    assert not guard.spawn("Explore", session_id="another").denied


def test_registered_twice_an_event_counts_once_and_gets_the_same_answer(guard):
    limit(guard, prompt=2)
    denials = []
    for number in range(3):
        call = guard.payload("PreToolUse", MAIN, tool_name="Agent", tool_input={"prompt": "p"})
        denials += [guard.send(call, scope).denied for scope in ("user", "local")]
        started = guard.payload("SubagentStart", agent_id=f"a{number}")
        for scope in ("user", "local"):
            guard.send(started, scope)
    assert denials == [False] * 4 + [True] * 2


def test_of_32_hooks_that_race_for_10_places_exactly_10_get_one(guard):
    limit(guard, prompt=10)
    guard.bash("ls", by=MAIN)  # compiles the policy
    racing = """if True:
        import os, sys
        from remit import hook
        waiting, holding = os.pipe()
        for call in sys.argv[1:]:
            if os.fork() == 0:
                os.close(holding)
                os.read(waiting, 1)  # until all are there
                os.write(1, hook.respond(call.encode(), os.environ).strip().encode() + b"\\n")
                os._exit(0)"""
    spawn = {"tool_name": "Agent", "tool_input": {"prompt": "p"}}
    calls = [json.dumps(guard.payload("PreToolUse", MAIN, **spawn)) for _ in range(32)]
    answers = subprocess.check_output([sys.executable, "-c", racing, *calls]).splitlines()
    assert answers.count(b"") == 10
    assert sum(b"spawns_per_prompt" in text for text in answers) == 22


def test_a_hook_killed_while_it_saves_leaves_the_counters_whole_and_unlocked(guard):
    limit(guard, prompt=3)
    start(guard, "a1")
    dying = """if True:
        import os, sys
        from remit import hook
        real = os.replace
        os.replace = lambda a, b: os.kill(os.getpid(), 9) if "counters" in str(b) else real(a, b)
        hook.respond(sys.argv[1].encode(), os.environ)"""
    payload = json.dumps(guard.payload("SubagentStart", agent_id="a2"))
    assert subprocess.run([sys.executable, "-c", dying, payload]).returncode == -9
    assert free_places(guard) == 2


@pytest.mark.parametrize("content", ["", "{cut", "[]", '{"version":1,"held":{"a":1}}', None])
def test_unreadable_counters_fail_open_and_say_so_and_the_model_is_still_filled(guard, content):
    limit(guard, prompt=1, more='[subagents]\ndefault_model = "sonnet"')
    start(guard, "a1")
    counters = Path(Session("session").folder, "counters.json")
    counters.unlink()
    counters.mkdir() if content is None else counters.write_text(content)
    result = guard.spawn("general-purpose")
    assert result.updated["model"] == "sonnet" and "counters" in result.notice


def test_an_agent_past_the_budget_is_stopped_at_its_first_working_call(guard):
    limit(guard, prompt=1)
    start(guard, "a1", "workflow-subagent")
    start(guard, "a2", "workflow-subagent")
    assert not is_stopped(guard, "a1")
    assert not is_stopped(guard, "a2", "StructuredOutput")
    assert is_stopped(guard, "a2")
    prompt(guard)
    assert not is_stopped(guard, "a2")
    assert free_places(guard) == 0


def test_a_workflows_agent_cannot_take_the_place_that_a_call_holds(guard):
    limit(guard, prompt=1)
    guard.spawn("general-purpose")
    start(guard, "a1", "workflow-subagent")
    start(guard, "a2")
    assert (is_stopped(guard, "a1"), is_stopped(guard, "a2")) == (True, False)


@pytest.mark.parametrize("ceiling", ['max_model = "sonnet"', 'max_effort = "medium"'])
def test_an_agent_above_its_ceiling_is_stopped_at_its_first_working_call(guard, ceiling):
    guard.policy(f'[subagents]\naccess = "full"\n{ceiling}')
    assert ceiling in guard.tool("Glob", {}).reason
    assert is_stopped(guard, "a1")
    assert not is_stopped(guard, "a1", "ToolSearch")
    assert not is_stopped(guard, "a1", model="claude-sonnet-5-6", effort={"level": "medium"})
    assert not is_stopped(guard, "a1", model="custom-1", effort=None)
    assert guard.tool("Glob", {}, MAIN).silent
    assert guard.tool("Glob", {}, MAIN, agent_id="the-hosts-helper-has-no-type").silent


def test_a_model_that_the_environment_forces_stops_nobody(guard):
    guard.policy('[subagents]\nmax_model = "sonnet"')
    guard.environment |= {
        "CLAUDE_CODE_SUBAGENT_MODEL": "opus",
        "CLAUDE_CODE_SUBAGENT_MODEL_FORCE": "1",
    }
    assert not is_stopped(guard, "a1")


def test_audit_mode_denies_and_stops_nothing(guard):
    limit(guard, prompt=1, more='mode = "audit"\n[subagents]\nmax_model = "haiku"')
    start(guard, "a1")
    start(guard, "a2")
    assert guard.spawn("Explore", {"model": "haiku"}).silent
    assert guard.tool("Glob", {}, agent_id="a2").silent


def test_after_its_first_call_nothing_is_kept_waiting_for_an_agent(guard):
    limit(guard, prompt=1)
    start(guard, "a1")
    assert due(Session("session"), "a1").exists()
    guard.tool("Glob", {}, agent_id="a1")
    assert not due(Session("session"), "a1").exists()
