"""What is decided about a workflow before it runs."""

import pytest

from tests.guarding import write
from tests.guards.spend.scripts import META, execute, workflow

REQUIRED = '[subagents]\ndefault_model = "required"\n'
SONNET = '[subagents]\ndefault_model = "sonnet"\n'
CEILING = '[subagents]\nmax_model = "sonnet"\n'
UNPINNED = META + "await agent('x')"
PINNED = META + "await agent('x', { model: 'haiku' })"


def test_without_tiers_or_a_budget_a_workflow_gets_silence(guard):
    assert workflow(guard, "await agent('x')").silent
    assert workflow(guard, "await agent(").silent
    assert workflow(guard, given={"name": "deep-research"}).silent


def test_every_faulty_call_is_in_one_denial_with_its_line_and_options(guard):
    guard.policy(REQUIRED + 'max_effort = "high"\nhint = "Haiku for lookups."')
    body = """await agent('a')
        await agent('b', { model: 'haiku' })
        await agent('c', { model: 'inherit' })
        await agent('d', { model: 'opus', effort: 'max' })"""
    reason = workflow(guard, body).reason
    assert reason.startswith("[remit: local hook]")
    assert 'lines 2, 4 { model: "sonnet" }; line 5 { effort: "high" }' in reason
    assert 'default_model = "required" under [subagents] in .claude/remit.toml' in reason
    assert "Haiku for lookups" in reason


@pytest.mark.parametrize("model", ["'inherit'", "''", "undefined"])
def test_these_name_no_model(guard, model):
    guard.policy(REQUIRED)
    assert workflow(guard, f"agent('x', {{ model: {model} }})").denied


def test_an_invalid_effort_names_none(guard):
    guard.policy('[subagents]\ndefault_effort = "required"')
    assert workflow(guard, "agent('x', { effort: 'huge' })").denied


def test_a_script_with_no_call_is_left_alone(guard):
    guard.policy(REQUIRED)
    assert workflow(guard, "log('agent(1)') // agent(2)").silent


def test_an_agent_type_brings_its_definition_and_its_role(guard):
    guard.policy(REQUIRED + '[agent.costly]\nmax_model = "sonnet"')
    guard.define("pinned", "model: haiku")
    guard.define("costly", "model: opus")
    assert not workflow(guard, "agent('x', { agentType: 'pinned' })").denied
    assert workflow(guard, "agent('x', { agentType: 'pinned', model: 'inherit' })").denied
    assert "[agent.costly]" in workflow(guard, "agent('x', { agentType: 'costly' })").reason


def test_the_inherited_model_is_held_to_the_ceiling(guard):
    guard.policy(CEILING)
    assert workflow(guard, "agent('x')").denied
    assert not workflow(guard, "agent('x')", model="claude-sonnet-5-6").denied
    guard.environment["CLAUDE_CODE_SUBAGENT_MODEL"] = "haiku"
    assert not workflow(guard, "agent('x')").denied
    assert workflow(guard, "agent('x', { model: 'inherit' })").denied


def test_a_rewrite_keeps_the_other_fields(guard):
    guard.policy(SONNET)
    given = {"args": [1], "resumeFromRunId": "wf_123456"}
    assert workflow(guard, "agent('x')", given).updated.items() > given.items()


@pytest.mark.parametrize("mode", ["auto", "plan"])
def test_where_a_rewrite_may_be_refused_the_exact_change_is_asked_for(guard, mode):
    guard.policy(SONNET + 'default_effort = "low"\n[budget]\nspawns_per_prompt = 5')
    answer = workflow(guard, "agent('x')", permission_mode=mode)
    assert 'line 2 { model: "sonnet", effort: "low" }.' in answer.reason
    changed = 'agent(\'x\', { model: "sonnet", effort: "low" })'
    assert workflow(guard, changed, permission_mode=mode).silent
    computed = workflow(guard, "agent('x', args)", permission_mode=mode)
    assert not computed.denied and not computed.updated and "line 2" in computed.notice


def test_a_path_beats_a_name_which_beats_a_script(guard, project):
    guard.policy(REQUIRED)
    write(project / ".claude/workflows/any file name.js", UNPINNED)
    write(project / "pinned.js", PINNED)
    given = {"script": PINNED, "name": "saved"}
    assert "Edit .claude/workflows/any file name.js" in workflow(guard, given=given).reason
    assert workflow(guard, given=given | {"scriptPath": "pinned.js"}).silent


def test_a_projects_workflow_hides_the_users(guard, project, home):
    guard.policy(REQUIRED)
    write(home / ".claude/workflows/a.js", UNPINNED)
    assert workflow(guard, given={"name": "saved"}).denied
    write(project / ".claude/workflows/a.js", PINNED)
    assert workflow(guard, given={"name": "saved"}).silent


@pytest.mark.parametrize("given", [{"name": "saved"}, {"scriptPath": ".claude/workflows/é a.js"}])
def test_a_saved_workflow_is_never_rewritten_and_the_user_hears_how_to_pin_it(
    guard, project, given
):
    guard.policy(SONNET)
    text = "\ufeff" + UNPINNED.replace("\n", "\r\n")
    path = write(project / ".claude/workflows/é a.js", text)
    answer = workflow(guard, given=given)
    assert not answer.denied and not answer.updated
    assert "é a.js" in answer.notice and 'line 2 { model: "sonnet" }' in answer.notice
    assert path.read_bytes() == text.encode()


def test_a_built_in_workflow_passes_and_the_user_hears_how_to_pin_it(guard):
    guard.policy(SONNET)
    answer = workflow(guard, given={"name": "deep-research"})
    assert not answer.denied and not answer.updated
    assert "CLAUDE_CODE_SUBAGENT_MODEL=sonnet" in answer.notice


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"script": META + "agent('x'"}, "does not parse at line 2"),
        ({"script": META + "})(); agent('x'); (() => {"}, "does not parse"),
        ({"script": META + " " * 600_000}, "longer than"),
        ({"script": 5}, "is missing"),
        ({"scriptPath": "absent.js"}, "no such file"),
        ({"scriptPath": "/dev/zero"}, "no such file"),
    ],
)
def test_a_script_that_cannot_be_read_passes_with_a_notice(guard, given, cause):
    guard.policy(REQUIRED)
    answer = workflow(guard, given=given)
    assert not answer.denied and not answer.updated and cause in answer.notice


def test_a_workflow_cannot_start_a_type_that_its_caller_may_not(guard):
    guard.policy('[main]\nspawn = ["Explore"]')
    assert "`workflow-subagent` agents (line 2)" in workflow(guard, "agent('x')").reason
    assert not workflow(guard, "agent('x', { agentType: 'Explore' })").denied


def test_audit_mode_neither_denies_nor_rewrites(guard):
    guard.policy('mode = "audit"\n' + SONNET + 'max_model = "sonnet"')
    assert workflow(guard, "agent('x')").silent
    assert workflow(guard, "agent('x', { model: 'opus' })").silent


def test_a_missing_meta_is_left_for_the_host_to_name(guard):
    guard.policy('[subagents]\ndefault_model = "sonnet"')
    script = workflow(guard, given={"script": "await agent('a')"}).updated["script"]
    assert execute(script)["started"] == [{"model": "sonnet"}]
    assert workflow(guard, given={"script": script}).silent


def test_a_wrapper_never_encloses_what_only_a_modules_top_may_hold(guard):
    guard.policy('[subagents]\ndefault_model = "sonnet"')
    answer = workflow(guard, "export default async function () { await agent('a') }")
    assert answer.denied and 'line 2 { model: "sonnet" }' in answer.reason


def test_the_user_is_asked_even_where_a_setting_leaves_no_model_to_advise(guard):
    guard.policy('[main]\nask = ["max_model"]\n[subagents]\nmax_model = "sonnet"')
    guard.environment["CLAUDE_CODE_SUBAGENT_MODEL_FORCE"] = "1"
    answer = workflow(guard, "await agent('x')")
    assert answer.asked and "CLAUDE_CODE_SUBAGENT_MODEL_FORCE" in answer.reason
