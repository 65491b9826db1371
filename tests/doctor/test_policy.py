from unittest.mock import patch

import pytest

from tests.cli import in_process


def define(patient, name, more=""):
    patient.write(f".claude/agents/{name}.md", f"---\nname: {name}\ndescription: d\n{more}\n---\n")


def test_a_sound_policy_or_none_passes(patient):
    assert patient.passes("policy")
    patient.policy('[subagents]\naccess = "worker"')
    assert patient.findings("policy")[0].text == ".claude/remit.toml"


def test_a_broken_file_is_a_fault_that_names_the_file_and_the_key(patient):
    patient.policy('[subagents]\nacess = "worker"')
    finding = patient.finding("policy")
    assert finding.startswith("fault: .claude/remit.toml is broken")
    assert "acess" in finding


@pytest.mark.parametrize(
    ("policy", "words"),
    [('mode = "audit"', "Audit mode"), ('[main]\naccess = "read-only"', "nobody can change files")],
)
def test_a_policy_that_is_unlikely_to_be_meant_gets_a_warning(patient, policy, words):
    patient.policy(policy)
    assert words in patient.finding("policy")


def test_tables_match_agents_as_the_host_compares_names(patient):
    define(patient, "code-reviewer")
    patient.policy('[agent.explore]\n[agent."Code Reviewer"]\n[agent."code-*"]\n[agent.fork]')
    assert patient.passes("agents")


def test_a_misspelt_table_is_given_the_likely_name(patient):
    define(patient, "implementer")
    patient.policy('[agent.implementor]\naccess = "worker"')
    finding = patient.finding("agents")
    assert "[agent.implementor] in .claude/remit.toml matches no known agent" in finding
    assert "Did you mean `implementer`?" in finding


def test_a_pattern_that_matches_nothing_is_reported(patient):
    patient.policy('[agent."absent:*"]\nmax_model = "haiku"')
    assert "absent:*" in patient.finding("agents")


def test_agents_that_inherit_the_top_model_are_named(patient):
    define(patient, "heir", "model: inherit")
    define(patient, "pinned", "model: opus")
    finding = patient.finding("tiers")
    assert "heir" in finding
    assert "general-purpose" in finding
    assert "pinned" not in finding


@pytest.mark.parametrize(
    "key", ['default_model = "sonnet"', 'default_model = "required"', 'max_model = "sonnet"']
)
def test_a_tier_rule_ends_the_inheritance(patient, key):
    patient.policy(f"[subagents]\n{key}")
    assert patient.passes("tiers")


def test_nobody_inherits_a_top_model_from_a_cheaper_main(patient):
    patient.write(".claude/settings.json", {"model": "sonnet"})
    assert patient.passes("tiers")


def test_a_policy_above_the_projects_root_is_pointed_out(patient, monkeypatch):
    patient.policy("")
    monkeypatch.chdir(patient.write("vendor/.git/HEAD", "").parents[1])
    assert "is not read here" in patient.finding("policy")


def test_a_policy_that_is_gone_is_a_fault_until_remit_is_uninstalled(patient):
    with patch("remit.cli.init.conclude"):
        in_process.remit("init", "--preset", "orchestrate", check=True)
    assert patient.passes("policy")
    (patient.project / ".claude/remit.toml").unlink()
    assert patient.finding("policy").startswith("fault: The policy .claude/remit.toml is gone")
    in_process.remit("uninstall", check=True)
    assert patient.passes("policy")
