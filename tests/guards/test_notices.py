import subprocess

import pytest

from tests.guarding import MAIN, Guard, write

WORKERS = '[subagents]\naccess = "worker"\n'
LIMITED_MAIN = '[main]\naccess = "read-only"\n'


def test_the_users_then_the_projects_then_the_local_file_apply(guard, home):
    write(home / ".claude/remit.toml", WORKERS)
    assert guard.write("a").silent
    guard.policy('[subagents]\nwrite = ["src/**"]')
    assert guard.write("a").denied
    guard.policy('[subagents]\nwrite = ["a"]', "remit.local.toml")
    assert guard.write("a").silent


def test_the_root_is_the_nearest_folder_with_a_policy_above_the_launch_folder(guard, project):
    guard.policy(WORKERS)
    write(project / "app/.claude/remit.toml", WORKERS + 'write = ["src/**"]')
    (project / "app/deep").mkdir()
    guard.environment["CLAUDE_PROJECT_DIR"] = str(project / "app/deep")
    assert guard.write("app/src/a").silent
    assert guard.write("src/a").denied


def test_the_search_stops_at_the_top_of_the_repository(guard, project):
    guard.policy(WORKERS)
    (project / "inner/.git").mkdir(parents=True)
    (project / "inner/.git/HEAD").touch()
    guard.environment["CLAUDE_PROJECT_DIR"] = str(project / "inner")
    assert guard.write("inner/a").denied


def test_a_session_started_in_a_linked_worktree_keeps_the_untracked_policy(guard, tmp_path):
    guard.policy(WORKERS + 'write = ["src/**"]', "remit.local.toml")
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com"]
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "first"], check=True)
    subprocess.run([*git, "worktree", "add", "-q", tmp_path / "linked"], check=True)
    linked = Guard(tmp_path / "linked")
    assert linked.write("src/a").silent
    assert linked.write("a").denied


def test_the_current_folder_never_picks_the_policy(guard, project):
    write(project / "sub/.claude/remit.toml", WORKERS)
    assert guard.write("a", cwd=str(project / "sub")).denied


def test_a_change_takes_effect_on_the_very_next_call(guard):
    for access, denied in [('"worker"   ', False), ('"read-only"', True)] * 3:
        guard.policy(f"[subagents]\naccess = {access}")
        assert guard.write("a").denied is denied


@pytest.mark.parametrize("broken", ["[main", "nonsense = 1", "mode = 3", "version = 2"])
def test_a_broken_file_keeps_its_last_good_version(guard, broken):
    guard.policy(LIMITED_MAIN + WORKERS)
    assert guard.write("a", MAIN).denied
    guard.policy(broken)
    answer = guard.write("a", MAIN)
    assert answer.denied
    assert ".claude/remit.toml is broken" in answer.notice
    assert "last good version" in answer.notice
    assert guard.write("a").silent


def test_a_file_that_was_never_good_leaves_the_defaults(guard):
    guard.policy(WORKERS + "typo = 1")
    assert guard.write("a").denied
    assert "line 3" in guard.event("SessionStart", MAIN).notice


def test_main_alone_may_repair_a_broken_file_and_only_while_it_is_broken(guard):
    file = guard.policy(LIMITED_MAIN + WORKERS)
    assert guard.write(file, MAIN).denied
    guard.policy("[main")
    assert not guard.write(file, MAIN).denied
    assert guard.write(file).denied
    assert guard.write(".claude/remit.local.toml", MAIN).denied


def test_a_broken_file_is_told_once_and_then_at_each_prompt(guard):
    guard.policy("[main")
    assert guard.bash("ls", MAIN).notice
    assert guard.bash("ls", MAIN).silent
    assert guard.event("UserPromptSubmit", MAIN, prompt="go on").notice


def test_a_policy_under_which_nobody_can_write_gets_a_warning(guard):
    guard.policy(LIMITED_MAIN)
    assert "nobody can change files" in guard.event("SessionStart", MAIN).notice
    guard.policy(LIMITED_MAIN + '[agent.builder]\naccess = "worker"')
    assert not guard.event("SessionStart", MAIN).notice


def test_a_policy_file_in_the_wrong_letter_case_is_pointed_out(guard):
    guard.policy(WORKERS, "Remit.TOML")
    assert "Rename it remit.toml" in guard.event("SessionStart", MAIN).notice


def test_a_projects_own_remit_json_is_not_taken_for_a_policy(guard, project):
    write(project / "remit.json", "{}")
    assert not guard.event("SessionStart", MAIN).notice


@pytest.mark.parametrize(
    "name", ["remit.toml", ".remit.toml", ".claude/remit.toml.txt", ".claude/remit.yaml"]
)
def test_a_policy_in_a_place_or_under_a_name_that_is_not_read_is_pointed_out(guard, project, name):
    write(project / name, WORKERS)
    assert f"{name} is not read" in guard.event("SessionStart", MAIN).notice
    guard.policy(WORKERS)
    assert not guard.event("SessionStart", MAIN).notice


def test_a_deleted_policy_does_not_come_back_through_a_typo(guard):
    file = guard.policy(WORKERS)
    assert guard.write("a").silent
    file.unlink()
    assert guard.write("a").denied
    guard.policy("[subagents]\nacess = 1")
    assert guard.write("a").denied


@pytest.mark.parametrize(
    ("text", "warning"),
    [('[subagents]\nsecrets = ["/etc/shadow"]', "needs //"), ("[agent.main]", "mean [main]?")],
)
def test_a_valid_policy_that_misses_its_aim_gets_a_warning(guard, text, warning):
    guard.policy(text)
    assert warning in guard.event("SessionStart", MAIN).notice
