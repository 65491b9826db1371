"""Proposals, and `undo` and `apply` in an agent's hands."""

from pathlib import Path

import pytest

from tests.changes.test_commands import refused, succeeds
from tests.cli.in_process import remit
from tests.guarding import MAIN, write
from tests.guards.changes.team import LINES

POLICY = """
[agent.worker]
access = "worker"
[agent.narrow]
access = "worker"
write = ["src/**"]
unproven = "deny"
"""


def propose(team, name, old, new=None, **fields):
    given = {"content": old} if new is None else {"old_string": old, "new_string": new}
    given["file_path"] = str(team.project / name)
    tool = "Write" if new is None else "Edit"
    answer = team.event("PreToolUse", "reader", tool_name=tool, tool_input=given, **fields)
    assert answer.denied
    return answer.reason


def test_edits_to_different_places_add_up_and_merge_with_what_came_since(team):
    assert "kept as a proposal" in propose(team, "a.txt", "line 2\n", "two\n")
    team.shell("sed -i s/^line.20/user/ a.txt")
    propose(team, "a.txt", "line 10\n", "ten\n")
    for _ in range(2):
        propose(team, "a.txt", "line 3\n", "line 3\nmore\n", tool_use_id="same")
    assert "clashes" in propose(team, "a.txt", "line 2\n", "other\n")
    propose(team, "docs/new.md", "first")
    propose(team, "docs/new.md", "revised")
    team.shell("sed -i s/^line.25/later/ a.txt")
    assert not Path("docs").exists()
    assert "# a.txt (proposed, not applied)" in succeeds("diff", "reader")
    succeeds("apply", "reader")
    users = "a.txt\n" + LINES.replace("line 20", "user").replace("line 25", "later")
    expected = users.replace("line 2\nline 3\n", "two\nline 3\nmore\n").replace("line 10", "ten")
    assert (Path("a.txt").read_text(), Path("docs/new.md").read_text()) == (expected, "revised")
    succeeds("undo", "reader")
    assert Path("a.txt").read_text() == users and not Path("docs").exists()


def test_a_proposal_that_conflicts_changes_nothing(team):
    propose(team, "b.txt", "line 2\n", "two\n")
    propose(team, "new", "the agent's")
    write(team.project / "new", "the user's")
    assert "new conflicts" in refused(team, "apply", "reader")


@pytest.mark.parametrize("name", [".claude/settings.json", ".env", "link", ".git/info/exclude"])
def test_protected_files_and_secrets_are_never_proposed(team, name):
    team.shell("ln -s .env link")
    assert "proposal" not in propose(team, name, "x")
    assert not team.record.agent("reader").proposals


def test_nor_are_their_counterparts_in_a_worktree_which_may_come_to_stand_for_them(team):
    team.shell("git worktree add -q .claude/worktrees/w")
    top = team.project / ".claude/worktrees/w"
    for name in (".claude/settings.json", ".claude/remit.toml", ".claude/agents/a.md", ".mcp.json"):
        is_kept = ["proposal" in propose(team, at / name, "x") for at in (team.project, top)]
        assert is_kept[0] == is_kept[1], name


def test_only_an_agent_that_can_be_denied_a_write_in_the_project_is_briefed_on_proposals(team):
    assert "kept as a proposal" in team.event("SubagentStart", "reader").context
    assert "proposal" not in team.event("SubagentStart", "one").context
    team.guard.policy('[main]\naccess = "read-only"')
    assert "proposal" not in team.guard.write("a.txt", MAIN).reason


@pytest.mark.parametrize(
    ("by", "command", "passes"),
    [
        ("Explore", "remit diff reader", True),
        ("Explore", "remit apply reader", False),
        ("Explore", "remit undo one", False),
        ("worker", "remit apply reader", True),
        ("worker", "remit undo one", True),
        ("worker", "remit undo meddler", False),
        ("worker", "remit undo nobody", False),
        ("narrow", "remit apply reader", False),
        ("narrow", "remit apply -- reader", False),
        ("narrow", "remit apply reader src", True),
        ("narrow", "cd src && remit apply read c.txt", True),
        ("narrow", "remit apply reader src $MORE", False),
        ("narrow", "echo a.txt | xargs remit apply reader src", False),
        ("narrow", "remit apply $WHO", False),
        ("narrow", "XDG_STATE_HOME=/tmp/forged remit apply reader src", False),
        ("narrow", "HOME=/tmp/forged remit apply reader src", False),
    ],
)
def test_an_agents_undo_or_apply_answers_to_its_role(team, by, command, passes):
    team.guard.policy(POLICY)
    propose(team, "a.txt", "x")
    propose(team, "src/c.txt", "x")
    team.write("one", "b.txt", "x")
    if "meddler" in command:
        team.script("meddler", "echo '# more' >> .claude/remit.toml")
    command = command.replace("$MORE", "$(cat list)").replace("$WHO", "$(cat list)")
    answer = team.guard.bash(command, by)
    assert answer.denied != passes and "could not be judged" not in answer.reason


def test_an_agent_cannot_apply_what_was_proposed_after_its_call_was_judged(team):
    team.guard.policy(POLICY)
    propose(team, "src/c.txt", "x")
    assert not team.guard.bash("sleep 1; remit apply reader", "narrow").denied
    propose(team, "a.txt", "x")
    done = remit("apply", "reader")
    assert done.returncode == 2 and "more files than when this was allowed" in done.stderr
    assert Path("a.txt").read_text() != "x"
