import json

from tests.guarding import MAIN, write

MODELS = '[models]\nopus = ["big"]\nsonnet = ["mid-*", "mid-2"]\nhaiku = ["small"]\n'


def test_a_model_is_never_guessed(copilot):
    copilot.policy('[models]\nsonnet = ["mid-*"]\n[subagents]\ndefault_model = "sonnet"\n')
    copilot.run_main_on("claude-opus-4.6")
    answer = copilot.spawn()
    assert (answer.denied, answer.updated) == (False, None)
    assert "[models]" in answer.notice


def test_a_model_is_filled_in_from_the_policy_and_only_lowered(copilot):
    copilot.policy(MODELS + '[subagents]\ndefault_model = "sonnet"\n')
    copilot.run_main_on("big")
    assert copilot.spawn().updated["model"] == "mid-2"
    copilot.run_main_on("small")
    assert copilot.spawn().silent


def test_a_default_does_not_raise_a_type_that_has_a_cheap_model_of_its_own(copilot):
    copilot.policy(MODELS + '[subagents]\ndefault_model = "sonnet"\nmax_model = "sonnet"\n')
    copilot.run_main_on("big")
    assert all(copilot.spawn(name).silent for name in ("explore", "task", "research"))
    assert copilot.spawn("explore", model="big").denied


def test_those_types_inherit_on_a_provider_of_the_users_own(copilot):
    copilot.policy(MODELS + '[subagents]\ndefault_model = "sonnet"\n')
    copilot.run_main_on("big", isByok=True)
    assert copilot.spawn("task").updated["model"] == "mid-2"
    copilot.environment["COPILOT_MODEL"] = "big"
    copilot.run_main_on("big")  # the first request is not written down yet
    assert copilot.spawn("task").updated["model"] == "mid-2"
    copilot.run_main_on("big", isByok=False)
    assert copilot.spawn("task").silent


def test_a_ceiling_holds_against_the_call_the_agents_file_and_the_users_settings(copilot):
    copilot.policy(MODELS + '[subagents]\nmax_model = "sonnet"\nmax_effort = "medium"\n')
    write(
        copilot.project / ".github/agents/a.md", "---\ndescription: d\nmodel: [big, small]\n---\n"
    )
    settings = {"subagents": {"agents": {"task": {"model": "big"}}}}
    write(copilot.home / ".copilot/settings.json", json.dumps(settings))
    for answer in (copilot.spawn(model="big"), copilot.spawn("a"), copilot.spawn("task")):
        assert answer.denied
        assert 'model: "mid-2"' in answer.reason
    assert copilot.spawn("a", model="mid-2").silent
    too_hard = copilot.spawn(model="small", reasoning_effort="high")
    assert 'reasoning_effort: "medium"' in too_hard.reason


def test_a_ceiling_holds_against_an_inherited_model_that_takes_no_effort(copilot):
    copilot.policy(MODELS + '[subagents]\ndefault_model = "inherit"\nmax_model = "sonnet"\n')
    copilot.run_main_on("claude-opus-4.5")
    assert 'model: "mid-2"' in copilot.spawn().reason


def test_an_effort_is_filled_in_only_for_a_model_that_is_known_to_take_one(copilot):
    copilot.policy(MODELS + '[subagents]\ndefault_model = "sonnet"\ndefault_effort = "low"\n')
    copilot.run_main_on("mid-2", "high")
    assert copilot.spawn().updated["reasoning_effort"] == "low"
    assert copilot.spawn(model="small").silent
    copilot.run_main_on("big", "high")
    assert "reasoning_effort" not in copilot.spawn().updated
    copilot.run_main_on("mid-2")
    assert copilot.spawn().silent


def test_a_nested_agent_spends_the_sessions_budget(copilot):
    copilot.policy("[budget]\nspawns_per_session = 2\n")
    assert not copilot.spawn().denied
    copilot.event("SubagentStart")
    spawn = copilot.payload("PreToolUse", tool="Agent")
    assert not copilot.send(spawn).denied
    nested = copilot.payload("SubagentStart", "task")
    copilot.send(nested)
    identity = {key: nested[key] for key in ("agent_id", "agent_type", "parent_agent_id")}
    assert "spawns_per_session" in copilot.send(spawn | identity).reason
    assert copilot.spawn().denied


def test_only_the_users_prompt_renews_the_budget_of_a_prompt(copilot):
    copilot.policy("[budget]\nspawns_per_prompt = 1\n")
    copilot.spawn()
    copilot.event("SubagentStart")
    copilot.event("UserPromptSubmit")
    notification = copilot.payloads[-1]
    assert notification["prompt"].startswith("<system_notification>")
    copilot.send(notification)
    assert copilot.spawn().denied
    copilot.event("UserPromptSubmit", MAIN)
    assert not copilot.spawn().denied


def test_a_spawn_that_fails_gives_its_place_back_though_its_model_was_filled_in(copilot):
    copilot.policy(MODELS + '[subagents]\ndefault_model = "haiku"\n[budget]\nspawns_per_prompt = 1')
    filled = copilot.spawn().updated
    assert copilot.spawn().denied
    copilot.tool("Agent", filled, MAIN, "PostToolUseFailure")
    assert not copilot.spawn().denied


def test_calls_that_are_alike_each_count(copilot):
    copilot.policy("[subagents]\nmax_calls = 2\n")
    denials = [copilot.event("PreToolUse", tool="Read").denied for _ in range(3)]
    assert denials == [False, False, True]
