import os
import shutil
import subprocess
import time

import pytest

from remit.base import git
from remit.guards import changes
from remit.guards.changes.watch import open_calls
from remit.ledger.changes import store
from remit.ledger.session import Session
from tests.guarding import MAIN, write
from tests.guards.changes.team import LINES


def test_edits_keep_what_the_agent_first_found_and_what_it_left(team):
    write(team.project / "a.txt", "the user's\n")
    team.edit("one", "a.txt", "user", "agent")
    team.edit("one", "a.txt", "the", "an")
    team.write("one", "new/é x.txt", "new\n")
    team.edit("one", "b.txt", "line 1\n", "other\n")
    team.edit("one", "b.txt", "other\n", "line 1\n")
    assert team.changed("one") == {"a.txt": "modified", "new/é x.txt": "added"}
    file = team.file("one", "a.txt")
    assert team.contents(file.before) == b"the user's\n"
    assert team.contents(file.after) == b"an agent's\n"


def test_a_failed_script_is_recorded_with_every_kind_of_change(team):
    write(team.project / "untracked", "mine")
    write(team.project / "left alone", "mine")
    team.script(
        "one",
        r"""rm untracked; mv src lib; chmod +x a.txt; ln -s a.txt link; printf '\0\1' > b.txt
        echo x > $'odd\xff\nname'; mkdir build; echo x > build/out; echo KEY=1 > .env""",
        end="PostToolUseFailure",
    )
    kinds = {"deleted": ["untracked", "src/c.txt"], "modified": ["a.txt", "b.txt"]}
    kinds["added"] = ["lib/c.txt", "link", os.fsdecode(b"odd\xff\nname")]
    assert team.changed("one") == {name: f"{kind} seen" for kind in kinds for name in kinds[kind]}
    assert team.file("one", "lib/c.txt").renamed_from == str(team.project / "src/c.txt")
    assert team.contents(team.file("one", "untracked").before) == b"mine"
    assert team.contents(team.file("one", "b.txt").before).decode() == "b.txt\n" + LINES
    assert team.file("one", "link").after.mode == store.LINK


def test_what_a_command_names_is_its_own_and_ignored_files_and_scratch_are_left_out(team, tmp_path):
    team.bash("one", f"echo x >> a.txt; rm -r src; echo x > {tmp_path}/scratch")
    team.write("one", "build/out", "x")
    assert team.changed("one") == {"a.txt": "modified", "src/c.txt": "deleted"}


def test_a_file_that_is_no_longer_ignored_is_not_new(team):
    write(team.project / "build/precious", "x")
    time.sleep(0.05)
    team.script("one", ": > .gitignore")
    assert team.changed("one") == {".gitignore": "modified seen"}


def test_changes_between_calls_are_nobodys(team):
    team.script("one", "echo x >> a.txt")
    team.shell("echo user >> a.txt; echo user >> b.txt; git commit -qam mine")
    team.script("one", "true")
    assert team.changed("one") == {"a.txt": "modified seen"}
    assert b"user" not in team.contents(team.file("one", "a.txt").after)
    assert not team.record.agent("one").commits


@pytest.mark.parametrize("other", ["two", MAIN])
def test_only_what_overlapping_commands_cannot_tell_apart_is_shared(team, other):
    with team.in_script("one"):
        team.shell("echo early > early; echo script >> a.txt")
        team.edit(other, "a.txt", "line 2\n", "edited\n")
        team.bash(other, "echo named > named")
        team.script(other, "echo x > either")
        team.shell("echo late > late")
    assert team.changed("one") == {
        "early": "added seen",
        "a.txt": "modified seen",
        "either": "added shared seen",
        "late": "added seen",
    }
    assert b"edited" not in team.contents(team.file("one", "a.txt").after)
    if other:
        expected = {"a.txt": "modified", "named": "added", "either": "added shared seen"}
        assert team.changed(other) == expected


def test_a_call_that_was_refused_is_blamed_for_nothing(team):
    refused = team.begin("two", "Bash", {"command": "python3 tool.py > a.txt"})
    team.script("one", "echo x >> a.txt")
    team.event("PostToolBatch", "two", tool_calls=[refused])
    assert (team.changed("one"), team.changed("two")) == ({"a.txt": "modified seen"}, {})
    assert not open_calls(team.record)


def test_a_background_command_is_watched_until_it_is_known_to_have_ended(team):
    call = team.begin("one", "Bash", {"command": "python3 tool.py"})
    team.event("PostToolUse", "one", tool_response={"backgroundTaskId": "b1"}, **call)
    team.event("PostToolBatch", "one", tool_calls=[call])
    team.shell("echo x > later")
    assert [call.agent for call in open_calls(team.record)] == ["one"]
    assert team.record.last_active("one")
    running = [{"id": name, "status": "running"} for name in ("one", "b1")]
    team.event("SubagentStop", "one", background_tasks=running)
    assert team.changed("one") == {"later": "added seen"}
    team.shell("echo x > last")
    team.event("SubagentStop", "one", background_tasks=running[:1])
    assert "last" in team.changed("one") and not open_calls(team.record)
    assert team.record.last_active("one") is None


def test_it_works_in_a_worktree_and_outside_git(team):
    team.shell("git worktree add -q .claude/worktrees/w")
    inside = ".claude/worktrees/w"
    team.script("one", f"echo x >> {inside}/a.txt", cwd=str(team.project / inside))
    assert team.changed("one") == {f"{inside}/a.txt": "modified seen"}
    shutil.rmtree(team.project / ".git")
    team.edit("two", "b.txt", "line 1", "x")
    team.bash("two", "rm a.txt")
    assert team.changed("two") == {"b.txt": "modified", "a.txt": "deleted"}


@pytest.mark.parametrize("index", ["--index-version 4", "--split-index"])
def test_the_repository_is_not_touched_and_none_of_its_programs_runs(team, home, index):
    write(team.project / ".gitattributes", "a.txt filter=own\nb.txt text eol=crlf\n")
    team.shell("git add .; git commit -qm attributes; rm b.txt; git checkout b.txt")
    team.shell(f"touch -d yesterday a.txt b.txt; git status; git update-index {index}")
    program = write(home / "program", f"#!/bin/sh\ntouch {home}/ran\ncat\n")
    program.chmod(0o755)
    shutil.copy(program, team.project / ".git/hooks/post-index-change")
    for key in ("core.fsmonitor", "filter.own.clean", "filter.own.smudge"):
        team.shell(f"git config {key} {program}; git config --global {key} {program}")
    # Whenever git reads a split index, it renews the time of the shared part.
    listing = "find .git -type f -exec cksum {} + ! -name 'sharedindex.*' -printf '%p %T@\n'"
    before = team.shell(listing)
    team.script("one", "echo x >> a.txt; echo x >> b.txt; echo x > new")
    team.write("one", "build/out", "x")
    assert team.shell(listing) == before
    assert not (home / "ran").exists()
    assert not team.file("one", "a.txt").is_kept
    assert team.contents(team.file("one", "b.txt").before).startswith(b"b.txt\r\nline 1\r\n")


def test_a_large_file_is_listed_and_not_kept_and_the_stores_are_bounded(team, monkeypatch):
    team.script("one", f"truncate -s {store.LARGEST_FILE + 1} large; echo x > small")
    assert not team.file("one", "large").is_kept
    assert os.stat(team.record.folder).st_mode & 0o077 == 0
    monkeypatch.setattr(store, "LARGEST_STORE", 0)
    team.write("one", "more", "more")
    assert team.file("one", "small").is_kept and not team.file("one", "more").is_kept
    monkeypatch.setattr(changes, "LARGEST_TOTAL", 0)
    team.event("SessionStart", MAIN, session_id="next")
    assert not team.record.exists()


def test_a_fault_blocks_nothing_and_marks_the_record(team):
    (team.project / ".git/index").write_text("damaged")
    answer = team.guard.bash("python3 tool.py", "worker", agent_id="one")
    assert not answer.denied and "were not recorded" in answer.notice
    assert team.record.agent("one").is_incomplete


def test_neither_a_proven_read_nor_an_edit_of_a_tracked_file_starts_a_program(team, monkeypatch):
    monkeypatch.delattr(subprocess, "Popen")
    team.edit("one", "a.txt", "line 1", "x")
    assert team.changed("one") == {"a.txt": "modified"}
    with team.calling("one", "Bash", {"command": "git log | head; cat a.txt"}):
        assert not open_calls(team.record)


def test_a_save_while_an_edit_waited_and_then_failed_is_not_the_agents(team):
    given = {"file_path": str(team.project / "a.txt"), "content": "x"}
    with team.calling("one", "Write", given, end="PostToolUseFailure"):
        team.shell("echo user >> a.txt")
    assert team.changed("one") == {} and not open_calls(team.record)


def test_a_write_that_the_user_was_asked_about_is_recorded(team):
    team.guard.policy('[agent.Explore]\naccess = "read-only"\nask = ["write"]')
    team.write("reader", "a.txt", "approved")
    assert team.changed("reader") == {"a.txt": "modified"}


def test_what_lasts_of_a_run_in_the_roles_sandbox_is_recorded(team):
    with team.calling("one", "Bash", {"command": "remit run --as worker -- python3 tool.py"}):
        team.shell("echo x >> a.txt")
    assert team.changed("one") == {"a.txt": "modified seen"}


def test_removing_an_inner_repository_marks_the_record(team):
    team.shell("git init -q inner; echo mine > inner/notes")
    team.bash("one", "rm -rf inner")
    assert team.record.agent("one").is_incomplete


def test_a_git_of_the_projects_is_not_run_through_a_relative_path(team, home, monkeypatch):
    write(team.project / "git", f"#!/bin/sh\ntouch {home}/ran\n").chmod(0o755)
    monkeypatch.setenv("PATH", ".:" + os.environ["PATH"])
    team.script("one", "echo x >> a.txt")
    assert not (home / "ran").exists() and team.changed("one") == {"a.txt": "modified seen"}


def test_a_read_does_not_wait_for_another_agents_look(team, monkeypatch):
    team.begin("two", "Bash", {"command": "python3 tool.py"})
    locks, real = [], Session.lock
    monkeypatch.setattr(Session, "lock", lambda self, name: locks.append(name) or real(self, name))
    team.bash("one", "cat a.txt")
    assert locks and "changes.lock" not in locks


def test_a_checkout_that_git_is_too_slow_for_stalls_only_one_call(team, home, monkeypatch):
    slow = write(home / "bin/git", f"#!/bin/sh\necho >> {home}/runs\nexec sleep 9\n")
    slow.chmod(0o755)
    monkeypatch.setenv("PATH", f"{slow.parent}:{os.environ['PATH']}")
    monkeypatch.setattr(git, "SECONDS", 0.2)
    assert "no answer" in team.guard.bash("python3 tool.py", "worker", agent_id="one").notice
    (home / "runs").unlink(missing_ok=True)
    assert not team.guard.bash("python3 tool.py", "worker", agent_id="two").denied
    assert not (home / "runs").exists() and team.record.agent("two").is_incomplete
