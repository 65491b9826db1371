import os
import time
from pathlib import Path

import pytest

from remit.guards.collisions import claims
from remit.ledger.changes.journal import Ended
from tests.guarding import MAIN

PASSES = ""


@pytest.fixture
def crew(crew):
    crew.edit("first", "src/c.txt", "line 1\n", "mine\n")
    return crew


def overwrite(crew, agent):
    return crew.tries(agent, {"file_path": str(crew.project / "src/c.txt"), "content": ""}, "Write")


def test_even_a_full_agent_may_not_discard_a_running_agents_change(crew):
    crew.allow("full")
    reason = overwrite(crew, "second").reason
    assert "agent first (worker)" in reason and "targeted Edit" in reason and "report" in reason
    crew.expect(
        "second", "claim",
        "echo > src/c.txt", "rm src/*.txt", "rm -r src", "mv src/c.txt d", "cp a.txt src/c.txt",
        "tee src/c.txt", "find . -name '*.txt' -delete", "git restore src", "git checkout .",
        "git reset --hard", "git stash", "git stash push -m x", "git rm -f src/c.txt",
    )  # fmt: skip
    assert not crew.record.agent("second").proposals


def test_work_that_keeps_the_change_passes(crew):
    crew.allow("full")
    crew.expect(
        "second", PASSES,
        "echo x >> src/c.txt", "tee -a src/c.txt", "sed -i s/a/b/ src/c.txt", "chmod -R g+w src",
        "touch src/c.txt", "ruff format .", "gofmt -w .", "git add -A && git commit -m x",
        "cp src/c.txt d", "mkdir -p src", "find . -name '*.pyc' -delete", "git clean -fd",
        "git stash push -- a.txt", "git stash pop", "git restore a.txt", "tar xf a.tar",
    )  # fmt: skip


def test_a_copy_into_a_folder_meets_only_the_claims_on_what_it_brings(crew):
    crew.allow("full")
    crew.shell(
        "mkdir -p other/src same/src linked; touch other/src/d.txt same/src/c.txt linked/alias;"
        "ln -s c.txt src/alias"
    )
    crew.expect(
        "second", PASSES,
        "cp -r other/src .", "cp -a other/. .", "cp -r other/* .", "cp -rT other/src src",
        "rsync -a other/src/ src", "rsync -a other/src .",
    )  # fmt: skip
    crew.expect(
        "second", "claim",
        "cp -r same/src .", "rsync -a same/ .", "rsync -a --delete other/src/ src",
        "rsync -a --del other/src/ src", "rsync -a host:app/ src", "cp -r linked/. src",
        "cp -r absent/. src", "make && cp -r other/src .", "git switch x; cp -r other/src .",
        "touch other/src/c.txt; cp -r other/src .", "while :; do cp -r other/src .; make; done",
    )  # fmt: skip


def test_a_targeted_edit_passes_and_is_told_once(crew):
    given = {"file_path": str(crew.project / "src/c.txt"), "old_string": "a", "new_string": "b"}
    first, again = (crew.tries("second", given, "Edit") for _ in range(2))
    assert not first.denied and "agent first (worker)" in first.context
    assert again.silent
    assert not crew.tries("second", {"path": given["file_path"]}, "mcp__fs__edit_file").denied
    assert crew.tries("second", {"path": given["file_path"]}, "mcp__fs__write_file").denied


def test_new_and_deleted_files_are_claimed_too(crew):
    crew.allow("full")
    crew.write("first", "new.txt", "x")
    crew.bash("first", "rm b.txt")
    crew.expect("second", "claim", "git clean -fd", "git checkout HEAD b.txt")


def test_a_claim_spares_its_owner_main_and_descendants_but_not_a_parent(crew):
    crew.place("first", parentAgentId="parent")
    crew.place("child", parentAgentId="first")
    crew.place("grandchild", parentAgentId="child")
    for agent in ("first", MAIN, "child", "grandchild"):
        assert not overwrite(crew, agent).denied
    assert overwrite(crew, "parent").denied


def test_a_claim_ends_with_its_agent(crew):
    crew.event("SubagentStop", "first", last_assistant_message="done")
    assert not overwrite(crew, "second").denied


def test_a_claim_ends_after_ten_silent_minutes_unless_a_command_is_open(crew):
    def fall_silent(minutes):
        os.utime(pulse, (time.time() - minutes * 60,) * 2)

    [pulse] = Path(crew.record.folder).glob("active-*")
    fall_silent(9)
    assert overwrite(crew, "second").denied
    with crew.in_script("first"):
        fall_silent(11)
        assert overwrite(crew, "second").denied
    fall_silent(11)
    assert not overwrite(crew, "second").denied


def test_a_shared_or_undone_change_makes_no_claim(crew):
    with crew.in_script("first"), crew.in_script("third"):
        crew.shell("echo x >> a.txt")
    crew.record.journal.add([Ended("first", True, [str(crew.project / "src/c.txt")])])
    crew.expect("second", PASSES, "rm a.txt", "rm src/c.txt")


def test_a_claim_is_neither_asked_about_nor_confined(crew):
    crew.allow("worker", 'ask = ["git", "write"]', 'unproven = "sandbox"')
    for command in ("git restore src/c.txt", "python3 x.py > src/c.txt"):
        answer = crew.tries("second", command)
        assert answer.denied and "Rule: claim" in answer.reason and "remit run" not in answer.reason


def test_audit_mode_and_a_fault_block_nothing(crew, monkeypatch):
    crew.guard.policy('mode = "audit"')
    assert not overwrite(crew, "second").denied
    crew.allow("worker")
    monkeypatch.setattr(claims, "open_calls", None)
    monkeypatch.setattr(claims, "IDLE_SECONDS", 0)
    answer = crew.guard.bash("rm src/c.txt", "worker")
    assert not answer.denied and "not checked" in answer.notice


def test_a_claim_ends_with_the_result_of_an_agent_that_ran_out_of_turns(crew):
    for status, is_claimed in [("async_launched", True), ("completed", False)]:
        response = {"status": status, "agentId": "first"}
        crew.event("PostToolUse", MAIN, tool_name="Agent", tool_response=response)
        assert overwrite(crew, "second").denied == is_claimed


@pytest.mark.parametrize("by_main", ["rm src/c.txt", "git restore src/c.txt"])
def test_a_change_that_is_no_longer_there_is_not_claimed(crew, by_main):
    crew.bash("first", "rm b.txt")
    crew.shell(f"{by_main}; echo again > b.txt")
    crew.expect("second", PASSES, "echo x > src/c.txt", "echo x > b.txt")


def test_a_deleted_file_does_not_hold_its_folder(crew):
    crew.allow("full")
    crew.shell("mkdir old; touch old/a old/b; git add old; git commit -qm old")
    crew.bash("first", "rm old/a")
    crew.expect("second", PASSES, "rm -r old")
    crew.expect("second", "claim", "git restore old", "echo x > old/a")
