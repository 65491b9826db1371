"""Which objections become a question to the user."""

import json

import pytest

from tests.cli.in_process import remit
from tests.guarding import MAIN, write
from tests.guards.spend.scripts import execute, workflow
from tests.sandbox.machine import require_overlays

EVERY_RULE = 'ask = ["write", "git", "remote", "unproven", "destructive", "spawn"]\n'
CEILING = '[subagents]\nmax_model = "sonnet"\ndefault_effort = "low"\nask = ["max_model"]\n'


@pytest.fixture
def manage(monkeypatch, tmp_path):
    monkeypatch.setattr("remit.hosts.common.locations.MANAGED_FOLDER", str(tmp_path))
    return lambda text: write(tmp_path / "remit.toml", text)


def is_stopped(guard, agent_id, model="claude-opus-5-6"):
    return guard.bash("ls", agent_id=agent_id, model=model).whole.get("continue") is False


@pytest.mark.parametrize(
    ("rule", "command"),
    [("write", "touch a"), ("git", "git stash"), ("remote", "gh pr merge 1"), ("unproven", "make")],
)
def test_only_a_listed_rule_asks(guard, rule, command):
    guard.policy('[subagents]\nunproven = "deny"\nask = ["spawn"]')
    assert guard.bash(command).denied
    guard.policy(f'[subagents]\nunproven = "deny"\nask = ["{rule}"]')
    answer = guard.bash(command)
    assert answer.asked and command in answer.reason and "allow it this once" in answer.reason
    assert guard.bash("ls").silent


def test_main_is_told_how_to_end_a_conflict_that_it_may_not_edit(guard):
    guard.policy('[main]\naccess = "read-only"\ngit = "push"\nask = ["git"]')
    answer = guard.bash("git checkout --theirs src/app.py", MAIN)
    assert answer.denied and "have a subagent edit" in answer.reason
    assert "`git merge --abort`" in answer.reason
    assert guard.bash("git merge --abort", MAIN).silent


def test_a_command_is_denied_for_the_part_that_cannot_be_asked_about(guard):
    guard.policy('[subagents]\nask = ["git"]')
    answer = guard.bash("git stash && touch a")
    assert answer.denied and "`touch a` writes" in answer.reason


def test_a_question_names_all_that_it_would_allow(guard):
    guard.policy("[subagents]\n" + EVERY_RULE)
    reason = guard.bash("make && git stash && touch a").reason
    assert all(f"`{part}`" in reason for part in ("make", "git stash", "touch a"))
    assert "And 15 more." in guard.bash("touch {1..20}").reason


@pytest.mark.parametrize(
    "command", ["touch a .claude/remit.toml", "cp .env a", "touch a; env", "remit pause", "rm a"]
)
def test_protected_files_secrets_and_deny_lists_are_never_asked_about(guard, command):
    guard.policy('[subagents]\ndeny_commands = ["rm *"]\n' + EVERY_RULE)
    assert guard.bash(command).denied


def test_a_managed_limit_is_never_asked_about(guard, manage):
    guard.policy(CEILING.replace('"max_model"]', '"max_model", "git"]'))
    manage('[subagents]\ngit = "push"\nmax_model = "opus"\nask = ["git", "max_model"]')
    assert guard.bash("git push", model="sonnet").asked
    assert guard.bash("git push -f", model="sonnet").denied
    assert guard.spawn("Plan", {"model": "opus"}).asked
    assert guard.spawn("Plan", {"model": "fable"}).denied
    manage("[subagents]\nask = []")
    assert guard.bash("git push", model="sonnet").denied


def test_where_nobody_can_answer_it_is_a_denial(guard):
    guard.policy(CEILING.replace('"max_model"]', '"max_model", "write"]'))
    assert guard.write("a", model="sonnet", permission_mode="bypassPermissions").asked
    assert guard.write("a", model="sonnet", permission_mode="dontAsk").denied
    assert guard.spawn("Plan", {"model": "opus"}, permission_mode="dontAsk").denied
    guard.environment["CLAUDE_CODE_ENTRYPOINT"] = "sdk-cli"
    assert guard.write("a", model="sonnet").denied
    assert "asked" not in guard.event("SubagentStart").context


def test_a_fork_is_not_asked_about_when_main_is_in_dont_ask(guard):
    guard.policy('[subagents]\nask = ["write"]')
    for mode, is_asked in (("dontAsk", False), ("default", True)):
        guard.spawn("fork", permission_mode=mode)
        assert guard.write("a", "fork", permission_mode="bubble").asked == is_asked


def test_a_spawn_that_is_asked_about_is_filled_in_and_counted(guard):
    guard.policy(
        '[main]\nspawn = []\nask = ["spawn"]\n[subagents]\ndefault_model = "haiku"\n'
        "[budget]\nspawns_per_session = 1"
    )
    answer = guard.spawn("Plan")
    assert answer.asked and answer.updated["model"] == "haiku"
    answer = guard.spawn("Plan")
    assert answer.denied and "budget" in answer.reason


def test_only_the_agent_that_was_asked_about_may_run_above_the_ceiling(guard):
    guard.policy(CEILING)
    assert is_stopped(guard, "a0")
    answer = guard.spawn("general-purpose", {"model": "opus"}, tool_use_id="call")
    assert answer.asked and answer.updated["effort"] == "low"
    assert not is_stopped(guard, "a1") and is_stopped(guard, "a2", "claude-fable-5")
    guard.event("UserPromptSubmit", MAIN, prompt="Typed while it works.")
    assert not is_stopped(guard, "a1")
    response = {"status": "async_launched", "agentId": "a1"}
    guard.event("PostToolUse", MAIN, tool_name="Agent", tool_use_id="call", tool_response=response)
    guard.event("UserPromptSubmit", MAIN, prompt="Go on.")
    assert not is_stopped(guard, "a1") and is_stopped(guard, "a3")


def test_a_refused_spawn_lifts_no_ceiling(guard):
    guard.policy(CEILING)
    assert guard.spawn("general-purpose", {"model": "opus"}, tool_use_id="call").asked
    guard.event("PostToolBatch", MAIN, tool_calls=[{"tool_name": "Agent", "tool_use_id": "call"}])
    assert is_stopped(guard, "a1")


def test_a_workflow_runs_with_what_was_asked_about_and_no_more(guard):
    guard.policy('[main]\nspawn = ["workflow-*"]\nask = ["spawn"]\n' + CEILING)
    body = """await agent('a', { model: 'opus' })
        await agent('b', { agentType: 'Plan', model: 'haiku' })
        await agent('c', { model: 'fab' + args.big.slice(9) + 'le' })"""
    answer = workflow(guard, body)
    assert answer.asked and "`Plan`" in answer.reason and "`opus`" in answer.reason
    started = execute(answer.updated["script"])["started"]
    assert [one["model"] for one in started] == ["opus", "haiku", "sonnet"]
    assert {one["effort"] for one in started} == {"low"}


def test_a_question_is_logged_and_briefed_but_is_no_denial_in_a_receipt(guard):
    guard.policy('[subagents]\nask = ["write"]')
    assert "The user is then asked" in guard.event("SubagentStart", agent_id="a1").context
    assert guard.bash("touch a", agent_id="a1").asked
    guard.event("SubagentStop", agent_id="a1")
    response = {"status": "completed", "agentId": "a1"}
    returned = guard.event("PostToolUse", MAIN, tool_name="Agent", tool_response=response)
    assert "denied" not in returned.context
    entry = json.loads(remit("log", "--verdict", "ask", "--json").stdout)
    assert (entry["rule"], entry["summary"]) == ("write", "touch a")


def test_check_tells_a_question_from_a_pass(guard):
    guard.policy('[subagents]\nask = ["git"]')
    done = remit("check", "--json", "git stash")
    result = json.loads(done.stdout)
    assert (done.returncode, result["verdict"], result["rule"]) == (1, "ask", "git")
    assert result["reason"] == guard.bash("git stash").reason
    assert remit("check", "git stash").stdout.startswith("asks the user\n")


def test_confinement_comes_before_a_question(guard, request):
    def verdict(command):
        return json.loads(remit("check", "--json", command).stdout)

    require_overlays()
    guard.policy('[subagents]\nask = ["unproven", "git"]')
    assert "confined" in verdict("make")
    assert verdict("make && git stash")["verdict"] == "ask"
    request.getfixturevalue("no_sandbox")
    assert verdict("make")["verdict"] == "ask"


def test_a_rule_that_cannot_be_asked_about_is_a_mistake_in_the_policy(guard):
    guard.policy('[subagents]\nask = ["secrets"]')
    assert 'must be "' in remit("check", "ls").stderr
