"""The model and effort of Codex's spawns."""

import json

import pytest

from tests.guarding import write

FULL = '[subagents]\naccess = "full"\n'
SONNET = FULL + 'default_model = "sonnet"\n'


def filled(answer):
    given = answer.get("updatedInput", {})
    return given.get("model"), given.get("reasoning_effort")


def transcript(folder, effort):
    row = {"type": "turn_context", "payload": {"effort": effort}}
    return str(write(folder / "transcript", json.dumps(row) + "\n"))


@pytest.mark.parametrize(
    ("models", "parent", "model"),
    [
        ("", "gpt-6.3-astra", "gpt-6.1-sol"),
        ("", "gpt-6.2-sol", None),
        ("", "gpt-6-luna", None),
        ('sonnet = ["my-claude-proxy", "gpt-6*", "gpt-6-sol"]', "gpt-6-astra", "gpt-6-sol"),
        ('sonnet = ["gpt-6.2-astra"]', "gpt-6-astra", "gpt-6.1-sol"),
        ('opus = ["gpt-6.1-sol"]', "gpt-6-astra", "gpt-6-sol"),
    ],
)
def test_a_default_is_filled_in_from_models_or_else_from_the_table(codex, models, parent, model):
    codex.policy(f"{SONNET}[models]\n{models}")
    assert filled(codex.spawn(parent))[0] == model


def test_no_model_is_guessed_for_another_provider(codex, home):
    codex.policy(SONNET)
    answer = codex.spawn("qwen3")
    assert filled(answer) == (None, None)
    assert "[models] names no sonnet model" in answer["systemMessage"]

    codex.policy(SONNET + '[models]\nsonnet = ["qwen3-small"]')
    write(home / ".codex/config.toml", 'model_catalog_json = "own.json"')
    write(home / ".codex/own.json", '{"models": [{"slug": "qwen3-small"}]}')
    assert filled(codex.spawn("qwen3"))[0] == "qwen3-small"


def test_only_a_model_that_the_account_is_offered_is_filled_in(codex, home):
    codex.policy(SONNET + '[models]\nsonnet = ["gpt-6-sol"]')
    offered = [{"slug": "gpt-7-sol", "priority": 2}, {"slug": "gpt-8-sol", "priority": 1}]
    write(home / ".codex/models_cache.json", json.dumps({"models": offered}))
    assert filled(codex.spawn())[0] == "gpt-8-sol"


def test_a_new_model_does_not_raise_the_effort_or_get_one_that_it_lacks(codex, tmp_path):
    codex.policy(FULL + 'default_model = "haiku"')
    assert filled(codex.spawn(transcript=transcript(tmp_path, "low"))) == ("gpt-6-luna", "low")
    assert filled(codex.spawn(reasoning_effort="ultra")) == ("gpt-6-luna", "max")


def test_an_effort_is_lowered_from_the_one_that_the_agent_would_really_get(codex, tmp_path):
    codex.policy(FULL + 'default_effort = "medium"')
    high = transcript(tmp_path, "high")
    assert filled(codex.spawn(transcript=high)) == (None, "medium")
    assert filled(codex.spawn(transcript=high, model="gpt-6-astra")) == (
        None,
        None,
    )  # its own is low


@pytest.mark.parametrize("effort", ["xhigh", "ultra", "persistent"])
def test_an_effort_above_the_ceiling_is_denied_in_codexs_own_words(codex, effort):
    codex.policy(FULL + 'max_effort = "high"')
    reason = codex.spawn(reasoning_effort=effort)["permissionDecisionReason"]
    assert 'reasoning_effort: "high"' in reason


def test_a_roles_model_beats_the_calls_and_the_configured_default_is_capped(codex, home):
    codex.policy(FULL + 'max_model = "haiku"')
    codex.role("cheap", 'model = "gpt-6-luna"')
    assert not codex.spawn(agent_type="cheap", model="gpt-6-astra")
    assert not codex.spawn("gpt-6-luna")
    write(home / ".codex/config.toml", '[agents]\ndefault_subagent_model = "gpt-6-astra"')
    assert codex.spawn("gpt-6-luna")["permissionDecision"] == "deny"


def test_an_agent_that_runs_above_its_ceiling_has_its_calls_denied(codex):
    codex.policy(FULL + 'max_model = "sonnet"')
    assert "above its ceiling" in codex.bash("ls")


def test_an_agent_that_starts_after_its_spawn_has_returned_counts_once(codex):
    codex.policy(FULL + "[budget]\nspawns_per_session = 2")
    for agent in "ab":
        assert not codex.send("PreToolUse.spawn-v2.main", tool_use_id=agent)
        codex.send("PostToolUse.spawn-v2.main", tool_use_id=agent)
        codex.send("SubagentStart", agent_id=agent)
    assert codex.spawn()["permissionDecision"] == "deny"


def test_a_nested_agents_receipt_goes_to_the_agent_that_started_it(codex, tmp_path):
    codex.policy('[subagents]\naccess = "read-only"')
    started = {"source": {"subagent": {"thread_spawn": {"parent_thread_id": "parent"}}}}
    own = write(tmp_path / "t", json.dumps({"payload": started}) + "\n")
    codex.send("PreToolUse.Bash.workdir.subagent", agent_id="child")
    codex.send("SubagentStop", agent_id="child", agent_transcript_path=str(own))
    assert not codex.send("PostToolUse.wait-v2", agent_id=None)
    assert "in_workdir" in codex.send("PostToolUse.wait-v2", agent_id="parent")["additionalContext"]


def test_the_explorer_takes_the_table_of_explore_and_then_its_own(codex):
    policy = '[agent.Explore]\ndefault_model = "haiku"\n'
    codex.policy(policy)
    assert codex.spawn(agent_type="explorer")["updatedInput"]["model"] == "gpt-6-luna"
    codex.policy('[agent.explorer]\ndefault_model = "sonnet"\n' + policy)
    assert codex.spawn(agent_type="explorer")["updatedInput"]["model"] == "gpt-6.1-sol"


def test_a_role_that_may_start_explore_may_start_the_explorer(codex):
    codex.policy('[main]\nspawn = ["Explore"]\nheadless = "enforce"\n')
    assert not codex.spawn(agent_type="explorer")
    assert codex.spawn(agent_type="worker")["permissionDecision"] == "deny"
