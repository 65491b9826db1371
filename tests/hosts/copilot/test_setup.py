import json
import os
import subprocess

import pytest

from remit.hosts.claude.setup.registration import expected_entries
from remit.hosts.common.entries import entries_in
from tests.guarding import MAIN, Answer
from tests.release1.test_hook_entries import settings_of

TOPIC = "other hosts"


def fire(copilot, entries, event, by, tool=None, **variables):
    [line] = (entry.command for entry in entries if entry.event == event)
    done = subprocess.run(
        ["/bin/bash", "-c", line],
        input=json.dumps(copilot.payload(event, by, tool)),
        env=os.environ | copilot.environment | variables,
        capture_output=True,
        text=True,
        check=True,  # any other status blocks a call
    )
    return Answer(done.stdout)


def test_the_lines_of_release_1_brief_an_agent_and_hold_it(copilot):
    del copilot.environment["REMIT_HOOK_ENTRY"]
    entries, agent = entries_in(settings_of("local")), "general-purpose"
    assert "read-only" in fire(copilot, entries, "SubagentStart", agent).whole["additionalContext"]
    assert fire(copilot, entries, "PreToolUse", agent, "Read").silent
    assert fire(copilot, entries, "PreToolUse", agent, "Write").denied


@pytest.mark.parametrize("is_of_release_1", [True, False])
def test_without_remit_the_line_denies_agents_and_lets_main_work(copilot, is_of_release_1):
    entries = entries_in(settings_of("project")) if is_of_release_1 else expected_entries("project")
    agent, path = "general-purpose", {"PATH": "/nowhere"}
    assert fire(copilot, entries, "PreToolUse", agent, "Write", **path).denied
    assert not fire(copilot, entries, "PreToolUse", MAIN, "Edit", **path).denied
    assert fire(copilot, entries, "SubagentStart", agent, **path).silent


def test_doctor_says_nothing_of_copilot_where_it_is_not(patient):
    assert patient.findings(TOPIC) == []


def test_doctor_warns_until_the_folder_or_one_above_it_is_trusted(patient):
    config = patient.home / ".copilot/config.json"
    for text in ("", '{"trustedFolders": "/"}', json.dumps({"trustedFolders": ["/other", ""]})):
        patient.write(config, text)
        assert "an untrusted folder runs no hooks" in patient.finding(TOPIC)
    patient.write(
        config, "// A note.\n" + json.dumps({"trustedFolders": [f"{patient.project}//.."]})
    )
    assert [finding.level for finding in patient.findings(TOPIC)] == ["ok"]


def test_doctor_warns_of_the_users_hooks_alone_and_of_hooks_that_are_off(patient):
    patient.write(patient.home / ".copilot/config.json", {"trustedFolders": [str(patient.project)]})
    switch = patient.write(".github/copilot/settings.json", {"disableAllHooks": True})
    assert "disableAllHooks" in patient.finding(TOPIC)
    switch.unlink()
    patient.local.unlink()
    patient.register("user", patient.home / ".claude/settings.json")
    assert "`remit init`" in patient.finding(TOPIC)
