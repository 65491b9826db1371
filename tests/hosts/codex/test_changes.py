"""Patches of several files: as proposals, and in the record."""

import pytest

from tests.guarding import write
from tests.hosts.codex.test_access import READER, WORKER, WRITER, patch

AGENT = "01a2b193-57a4-79d3-b55d-60f25d0d9968"
TEXT = "one\ntwo\nthree\nfour\nfive\n"


@pytest.fixture
def codex(codex):
    codex.policy(READER)
    write(codex.project / "old", TEXT)
    return codex


def send(codex, *lines):
    return codex.denial("apply_patch", {"command": patch(*lines)})


def update(name, old, new, to=None):
    return [
        f"*** Update File: {name}",
        *[f"*** Move to: {to}"] * bool(to),
        "@@",
        f"-{old}",
        f"+{new}",
    ]


def files(codex):
    found = (path for path in codex.project.rglob("*") if path.is_file())
    named = {str(path.relative_to(codex.project)): path for path in found}
    return {name: path.read_text() for name, path in named.items() if name[0] != "."}


@pytest.mark.parametrize(("source", "target"), [("old", "docs/new"), ("docs/old", "new")])
def test_a_move_is_proposed_whole_though_the_role_may_write_one_end(codex, remit, source, target):
    codex.policy(WRITER)
    (codex.project / "old").unlink()
    write(codex.project / source, TEXT)
    told = send(codex, *update(source, "one", "1", to=target))
    assert "kept as a proposal" in told and "again" not in told
    remit("apply", AGENT, source)
    assert files(codex) == {target: TEXT.replace("one", "1")}


def test_a_move_takes_along_what_was_proposed_for_the_file(codex, remit):
    send(codex, *update("old", "one", "1"))
    send(codex, *update("old", "five", "5", to="new"))
    remit("apply", AGENT)
    assert files(codex) == {"new": "1\ntwo\nthree\nfour\n5\n"}


def test_a_file_that_is_only_proposed_can_be_amended_moved_and_withdrawn(codex, remit):
    send(codex, "*** Add File: a", "+first", "*** Add File: b", "+unwanted")
    send(codex, "*** Update File: a", "@@", "+second")
    send(codex, *update("a", "first", "1st", to="c"), "*** Delete File: b")
    remit("apply", AGENT)
    assert files(codex) == {"old": TEXT, "c": "1st\nsecond\n"}


def test_an_edit_does_not_silently_replace_a_proposed_removal(codex, remit):
    send(codex, *update("old", "one", "1", to="new"))
    assert "clashes" in send(codex, *update("old", "five", "5"))
    assert "old (to be deleted)" in remit("diff").stdout
    codex.send("SubagentStop", agent_id=AGENT)
    assert (
        "to `old` (to be deleted), `new`" in codex.send("PreToolUse.Bash.main")["additionalContext"]
    )
    remit("apply", AGENT)
    assert files(codex) == {"new": TEXT.replace("one", "1")}


def test_the_same_move_sent_twice_stays_one_proposal(codex, remit):
    for _ in range(2):
        assert "proposal" in send(codex, *update("old", "one", "1", to="new"))
    remit("apply", AGENT)
    assert files(codex) == {"new": TEXT.replace("one", "1")}


def test_a_patch_that_failed_half_way_leaves_a_shared_change(codex, remit, monkeypatch):
    monkeypatch.setenv("REMIT_HOOK_ENTRY", "2")
    codex.policy(WORKER)
    assert not send(codex, "*** Add File: a", "+x", "*** Add File: old/b", "+y")
    write(codex.project / "a", "x\n")  # Codex gets this far, and sends no event
    codex.bash("ls")
    assert "a (shared with main or you)" in remit("diff").stdout
