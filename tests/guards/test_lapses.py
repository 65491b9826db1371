"""A dropped hook, a policy that is gone, an overruled denial: each is told once, and only then."""

import json
from pathlib import Path

import pytest

from remit.base import folders
from remit.hosts.claude.setup.registration import expected_entries
from remit.hosts.common.entries import with_entries
from remit.ledger import project as ledger
from remit.ledger.log_reader import LogReader
from tests.guarding import MAIN, write
from tests.release1.test_hook_entries import settings_of

HOOKED = with_entries({}, expected_entries("local"))
LIMITED_MAIN = '[main]\naccess = "read-only"\n[subagents]\naccess = "worker"\n'


def save(guard, settings, name="settings.local.json"):
    """Whether the change is held back."""
    text = settings if isinstance(settings, str) else json.dumps(settings)
    write(guard.project / ".claude" / name, text)
    return guard.event("ConfigChange", MAIN, source="local_settings").whole.get("decision")


def prompt(guard, **fields):
    return guard.event("UserPromptSubmit", MAIN, prompt="Go on.", **fields).notice


@pytest.fixture
def hooked(guard):
    guard.environment["CLAUDE_PID"] = "4194305"
    assert not save(guard, HOOKED)
    assert not guard.event("SessionStart", MAIN).notice
    return guard


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "no longer"),
        ("<<<<<<< HEAD", "not plain JSON"),
        (HOOKED | {"permissions": {"allow": "Bash"}}, "permissions.allow"),
        (HOOKED | {"disableAllHooks": True}, "disableAllHooks"),
        ({"hooks": HOOKED["hooks"] | {"PreToolUse": []}}, "no longer"),
    ],
)
def test_a_change_that_drops_the_hook_is_held_only_until_the_user_is_told(hooked, settings, cause):
    assert save(hooked, settings) and save(hooked, settings)
    assert not hooked.bash("ls").notice
    assert cause in prompt(hooked)
    assert not prompt(hooked)
    assert not save(hooked, settings)
    assert not save(hooked, HOOKED) and save(hooked, settings)


def test_on_a_branch_with_neither_hook_nor_policy_workers_go_on_and_the_user_is_told(hooked):
    hooked.policy(LIMITED_MAIN)
    assert not prompt(hooked)
    (hooked.project / ".claude/remit.toml").unlink()
    assert save(hooked, {})
    assert not hooked.bash("touch a").denied
    notice = prompt(hooked)
    assert "Remit is off" in notice and "read-only" not in notice
    assert not hooked.bash("touch a").denied
    write(hooked.project / ".claude/settings.local.json", json.dumps(HOOKED))
    assert hooked.bash("touch a").denied


def test_a_held_change_keeps_the_policy_in_force(hooked):
    hooked.policy('[subagents]\naccess = "read-only"\n')
    assert save(hooked, {})
    assert hooked.bash("touch a").denied and "held back" in prompt(hooked)


def test_the_news_of_it_outlasts_a_cleared_session(hooked):
    assert save(hooked, {})
    assert "The settings changed" in hooked.event("SessionStart", MAIN, session_id="next").notice


def test_no_alarm_is_raised_while_another_scope_has_the_hook_or_once_it_is_back(hooked):
    assert not save(hooked, HOOKED, "settings.json") and not save(hooked, {})
    assert save(hooked, {}, "settings.json")
    write(hooked.project / ".claude/settings.json", json.dumps(HOOKED))
    assert not prompt(hooked)


def test_nor_where_the_hook_is_registered_in_a_way_that_remit_cannot_see(guard):
    assert not guard.event("SessionStart", MAIN).notice
    assert not save(guard, {"model": "opus"})


def test_nor_after_an_uninstall_until_the_next_init(hooked):
    ledger.note_uninstall(str(hooked.project))
    assert not save(hooked, {}) and not prompt(hooked)
    ledger.forget_uninstall(str(hooked.project))
    assert save(hooked, {})


def test_a_switch_that_is_set_in_mid_session_is_told_once(hooked):
    hooked.policy('mode = "audit"')
    assert "Audit mode" in prompt(hooked) and not prompt(hooked)
    hooked.environment["REMIT"] = "off"
    assert "REMIT=off" in prompt(hooked) and not prompt(hooked)
    assert not save(hooked, {})


def test_a_policy_that_is_gone_is_told_once_each_time_it_goes(guard):
    for _ in range(2):
        file = guard.policy(LIMITED_MAIN)
        assert not prompt(guard)
        file.unlink()
        assert not guard.bash("ls").notice
        assert "main is free" in guard.bash("ls", MAIN).notice
        assert not prompt(guard)
        assert not guard.event("SessionStart", MAIN, session_id="next").notice


def test_it_is_missed_though_the_root_moves_with_it_and_a_headless_session_came_first(guard):
    file = write(guard.project / "app/.claude/remit.toml", LIMITED_MAIN)
    guard.policy("version = 1")
    guard.environment["CLAUDE_PROJECT_DIR"] = str(guard.project / "app")
    assert not prompt(guard)
    file.unlink()
    for entrypoint in ("sdk-cli", "cli"):
        guard.environment["CLAUDE_CODE_ENTRYPOINT"] = entrypoint
        assert "app/.claude/remit.toml is gone" in prompt(guard) and not prompt(guard)


def test_old_entries_at_user_scope_are_told_once_for_all_projects(guard, home, tmp_path):
    write(home / ".claude/settings.json", json.dumps(settings_of("user")))
    assert "remit init --scope user" in guard.event("SessionStart", MAIN).notice
    guard.environment["CLAUDE_PROJECT_DIR"] = str(tmp_path)
    assert not guard.event("SessionStart", MAIN, session_id="next").notice


def overruled():
    return [entry.summary for entry in LogReader().read() if entry.verdict == "overruled"]


def test_each_overruled_call_is_logged_once_and_the_user_is_told_of_the_first(guard):
    for name, is_told in (("a", True), ("b", False)):
        call = {"tool_name": "Bash", "tool_input": {"command": f"rm {name}"}, "tool_use_id": name}
        assert guard.event("PreToolUse", **call).denied
        for scope in ("local", "user"):
            guard.send(guard.payload("PostToolUse", **call), scope)
        assert ("ran anyway: `Bash rm" in prompt(guard)) is is_told
    assert overruled() == ["rm a", "rm b"]


def test_a_denial_that_held_is_not_taken_for_overruled(guard):
    call = {"tool_name": "CronCreate", "tool_input": {"durable": True}, "tool_use_id": "a"}
    reason = guard.event("PreToolUse", **call).reason
    guard.event("PostToolUseFailure", **call, error=reason)
    assert guard.event("PreToolUse", **call).denied
    guard.event("PostToolBatch", tool_calls=[call | {"tool_response": "Interrupted by user"}])
    assert overruled() == [] and not prompt(guard)


def test_notes_that_cannot_be_read_block_no_reading_where_there_is_no_policy(guard):
    projects = Path(folders.state(), "projects")
    projects.parent.mkdir(parents=True, exist_ok=True)
    projects.symlink_to(projects)
    assert not guard.bash("ls").denied
    assert guard.bash("touch a").denied
