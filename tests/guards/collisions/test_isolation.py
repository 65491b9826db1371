import time

import pytest

from remit.hosts.claude.placements import Placements

PASSES = ""
THEIRS = ".claude/worktrees/agent-b"


@pytest.mark.parametrize("access", ["worker", "full"])
def test_an_isolated_agent_changes_only_its_worktree_and_scratch(crew, access):
    crew.allow(access)
    crew.isolate("b")
    main = crew.project
    crew.expect(
        "b", "isolation",
        f"echo x >> {main}/a.txt", "sed -i s/a/b/ ../../../a.txt", f"cd {main} && python3 fix.py",
        f"git -C {main} commit -m x", f"mv {main}/a.txt .",
    )  # fmt: skip
    crew.expect(
        "b", PASSES,
        "echo x > a.txt", f"cp {main}/a.txt b.txt", "git add -A && git commit -m x", "pytest",
        "echo x > /tmp/remit-test-note", f"git -C {main} log", "git reset --hard", "git clean -fdx",
        "git switch -c topic", "git checkout -b topic", "git branch topic", "cd /tmp && python3 x",
        "git worktree add /tmp/remit-test-tree",
    )  # fmt: skip


def test_links_unknown_paths_and_children_do_not_lead_out(crew):
    crew.allow("full")
    top = crew.isolate("b")
    (top / "link").symlink_to(crew.project / "a.txt")
    crew.expect("b", "isolation", "echo x > link", 'rm "$(cat list)"', 'git -C "$(cat x)" add a')
    crew.place("child", parentAgentId="b", inheritedWorktreePath=str(top))
    crew.expect("child", "isolation", f"rm {crew.project}/a.txt")
    crew.expect("child", PASSES, f"rm {top}/a.txt")


def test_no_other_subagent_changes_or_removes_the_worktree(crew):
    crew.allow("full")
    crew.isolate("b")
    crew.expect(
        "a", "isolation",
        "rm -rf .claude/worktrees", f"git -C {THEIRS} reset --hard", f"echo x >> {THEIRS}/a.txt",
        "git worktree remove agent-b", f"cd {THEIRS} && make", "rm -rf .git/worktrees",
        "git clean -ffdx", "find . -name '*.txt' -delete", f"git -C {THEIRS} commit -am x",
    )  # fmt: skip
    crew.expect(
        "a", PASSES,
        f"git -C {THEIRS} diff", f"cp {THEIRS}/a.txt .", "git reset --hard", "git clean -fdx",
        "find . -name '*.pyc' -delete", "ruff format .", "git merge agent-b", "git stash",
    )  # fmt: skip
    crew.expect(None, PASSES, "rm -rf .claude/worktrees")


def test_the_worktree_is_known_by_its_name_without_the_hosts_record(crew):
    crew.isolate("b")
    (crew.folder / "subagents/agent-b.meta.json").unlink()
    crew.expect("a", "isolation", f"git -C {THEIRS} reset --hard")
    crew.expect("b", "isolation", f"rm {crew.project}/a.txt")
    crew.expect("b", PASSES, "rm a.txt")


def test_a_finished_agents_worktree_opens_to_its_parent_and_to_whom_it_is_handed(crew):
    crew.allow("worker", 'git = "push"')
    crew.isolate("b", parentAgentId="parent", finished=True)
    crew.place("fixer", task=f"Finish the work in {THEIRS}.")
    crew.place("other", task=f"Look at {THEIRS}2")
    for agent, rule in {"parent": PASSES, "fixer": PASSES, "other": "isolation"}.items():
        crew.expect(agent, rule, f"rm {THEIRS}/a.txt")
    crew.expect("other", PASSES, f"git worktree remove {THEIRS}")


@pytest.fixture
def delay(crew, monkeypatch):
    """Empties one of the host's files until the hook waits."""
    monkeypatch.setattr("remit.hosts.common.rows.LAG_SECONDS", 60)

    def empty(name):
        file = crew.folder / "subagents" / name
        text = file.read_text()
        file.write_text("")
        monkeypatch.setattr(time, "sleep", lambda _: file.write_text(text))

    return empty


def test_a_task_that_the_host_has_yet_to_store_still_hands_a_worktree_on(crew, delay):
    crew.isolate("b", finished=True)
    crew.place("fixer", task=f"Finish the work in {THEIRS}.")
    delay("agent-fixer.jsonl")
    crew.expect("fixer", PASSES, f"rm {THEIRS}/a.txt")


def test_an_agent_stays_isolated_while_the_host_rewrites_its_record(crew, delay):
    crew.place("child", parentAgentId="b", inheritedWorktreePath=str(crew.isolate("b")))
    delay("agent-child.meta.json")
    crew.expect("child", "isolation", f"rm {crew.project}/a.txt")


def test_a_stopped_agents_worktree_can_be_handed_on_though_the_host_never_marks_it(crew):
    crew.isolate("b")
    crew.event("SubagentStart", "b")
    crew.place("fixer", task=f"Finish the work in {THEIRS}.")
    crew.expect("fixer", "isolation", f"rm {THEIRS}/a.txt")
    crew.event("UserPromptSubmit", None, prompt="<task-notification><task-id>b</task-id>")
    crew.expect("fixer", PASSES, f"rm {THEIRS}/a.txt")
    crew.expect("other", "isolation", f"rm {THEIRS}/a.txt")


def test_a_worktree_that_a_parent_made_keeps_working(crew):
    crew.shell("git worktree add -q .claude/worktrees/feature")
    crew.place("a", task="Work in .claude/worktrees/feature")
    work = ["rm a.txt", "git commit -am x", "git reset --hard", "git clean -fd", "pytest"]
    crew.expect("a", PASSES, *(f"cd .claude/worktrees/feature && {one}" for one in work))
    assert 'git = "full"' in crew.tries("b", "git -C .claude/worktrees/feature clean -fd").reason


def test_what_a_script_changes_outside_is_told_at_once(crew):
    crew.allow("full")
    crew.isolate("b")
    call = crew.begin("b", "Bash", {"command": "python3 tool.py"})
    crew.shell(f"echo x >> a.txt; echo x >> {THEIRS}/b.txt")
    told = crew.event("PostToolUse", "b", **call).context
    assert "a.txt" in told and "b.txt" not in told


def test_a_fault_lets_no_write_through(crew, monkeypatch):
    crew.allow("full")
    monkeypatch.setattr(Placements, "of", None)
    assert "could not be judged" in crew.tries("b", "rm a.txt").reason
