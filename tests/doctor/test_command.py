import sys
from pathlib import Path

import pytest

from remit.hosts.common.hook_line import MARK

SCRIPT = Path(sys.executable).with_name("remit")


def run_instead(patient, line):
    patient.edit_hooks(lambda hooks: hooks["PreToolUse"][0]["hooks"][0].update(command=line))


def test_a_fresh_registration_answers_rightly(patient):
    assert [finding.level for finding in patient.findings("command")] == ["ok"]


def test_a_variable_that_no_process_can_have_does_not_stop_the_trial(patient):
    patient.write(".claude/settings.json", {"env": {"A=B": "1", "C": "\0", "D": "\ud83d"}})
    assert patient.passes("command")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("cat >/dev/null", "lets it through"),
        ("echo oops >&2; exit 1", "status 1: oops"),
        (f"echo Welcome; {SCRIPT} hook", "something other than one JSON object"),
        ("""echo '{"hookSpecificOutput":{"permissionDecision":"deny"}}'""", "main's Write"),
    ],
)
def test_a_command_that_answers_wrongly_is_a_fault(patient, line, words):
    run_instead(patient, line + MARK)
    finding = patient.finding("command")
    assert finding.startswith("fault")
    assert words in finding


def test_a_dead_command_is_found_even_where_the_policy_denies_nothing(patient):
    patient.policy('mode = "audit"')
    run_instead(patient, "cat >/dev/null" + MARK)
    assert "lets it through" in patient.finding("command")


def test_a_removed_install_is_a_fault(patient):
    patient.write(patient.local, patient.local.read_text().replace("launch.py", "gone.py"))
    assert "an install that is gone" in patient.finding("command")


def test_a_shared_registration_needs_remit_where_it_looks(patient):
    patient.local.unlink()
    patient.register("project", ".claude/settings.json")
    assert "finds no working `remit`" in patient.finding("command")
    (patient.home / ".local/bin").mkdir(parents=True)
    (patient.home / ".local/bin/remit").symlink_to(SCRIPT)
    assert patient.passes("command")


def test_a_command_may_find_its_program_from_the_project(patient):
    (patient.project / "remit").symlink_to(SCRIPT)
    run_instead(patient, '"$CLAUDE_PROJECT_DIR"/remit hook')
    assert patient.passes("command")
