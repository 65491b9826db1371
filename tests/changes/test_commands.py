"""`remit diff`, `undo` and `apply`."""

import json
import os
import random
import re
import signal
import subprocess
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import pytest

from remit.changes import swapping
from remit.ledger.changes import store
from tests.cli.in_process import remit
from tests.guarding import write
from tests.guards.changes.team import LINES
from tests.sandbox.machine import REMIT

EVERY_KIND = r"""rm untracked; mv src lib; chmod +x a.txt; ln -s a.txt link; printf '\0\1' > b.txt
    echo x > 'é x'; echo file > src; rm was-file; mkdir was-file; echo x > was-file/in"""


def tree(team):
    """Each file's contents and mode."""
    found = {}
    for path in team.project.rglob("*"):
        name = str(path.relative_to(team.project))
        if not name.startswith(".git/") and (path.is_symlink() or path.is_file()):
            data = os.readlink(path) if path.is_symlink() else path.read_bytes()
            found[name] = (data, path.lstat().st_mode)
    return found


def succeeds(*arguments):
    done = remit(*arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def refused(team, *arguments):
    before, done = tree(team), remit(*arguments)
    assert done.returncode == 1 and tree(team) == before, done
    return done.stderr


def make_every_kind(team):
    write(team.project / "untracked", "mine").chmod(0o600)
    write(team.project / "was-file", "a file")
    before = tree(team)
    team.script("one", EVERY_KIND)
    return before, tree(team)


def test_every_kind_of_change_is_undone_put_back_and_taken_by_git_apply(team):
    before, after = make_every_kind(team)
    printed = succeeds("undo", "on")
    assert tree(team) == before and not (team.project / "lib").exists()
    saved = re.search(r"are in (.*)\.$", printed, re.MULTILINE)[1]
    assert Path(saved + str(team.project), "b.txt").read_bytes() == b"\0\1"
    assert "removed  é x (only seen" in printed
    assert "nothing to undo" in succeeds("undo", "one")
    succeeds("apply", "one")
    assert tree(team) == after
    succeeds("undo", "one")
    patch = succeeds("diff", "one")
    assert "rename from src/c.txt" in patch and "\x1b" not in patch
    team.shell("git apply", input=patch.encode())
    assert tree(team) == after


def test_undo_and_the_patch_leave_out_what_others_did_in_the_same_file(team):
    team.edit("one", "a.txt", "line 2\n", "first\n")
    team.edit("two", "a.txt", "line 10\n", "other\n")
    team.edit("one", "a.txt", "line 12\n", "second\n")
    team.bash("one", "mv b.txt moved.txt")
    team.shell("echo user >> moved.txt")
    patch = succeeds("diff", "one")
    assert "+first" in patch and "+second" in patch and "other" not in patch
    succeeds("undo", "one")
    assert Path("a.txt").read_text() == "a.txt\n" + LINES.replace("line 10\n", "other\n")
    assert Path("b.txt").read_text() == "b.txt\n" + LINES + "user\n"


@pytest.mark.parametrize(
    ("later", "reason"),
    [
        ("sed -i s/agent/user/ a.txt", "a.txt conflicts"),
        ("echo user >> new", "new conflicts"),
        ("rm a.txt", "a.txt conflicts"),
        (f"truncate -s {store.LARGEST_FILE + 1} a.txt", "a.txt is now over 10 MB"),
        ("mkdir elsewhere; rmdir src; ln -s elsewhere src", "src/c.txt has something else"),
        ("mkdir src/c.txt; touch src/c.txt/mine", "src/c.txt has something else"),
    ],
)
def test_one_file_that_cannot_be_undone_stops_all(team, later, reason):
    team.bash("one", "sed -i s/^line.5/agent/ a.txt b.txt; echo x > new; rm src/c.txt")
    team.shell(later)
    told = refused(team, "undo", "one")
    assert reason in told and re.search("alone: remit undo one .*b.txt", told)
    succeeds("undo", "one", "b.txt")
    assert "agent" not in Path("b.txt").read_text()


def test_a_file_that_was_not_kept_is_listed_and_stops_undo(team):
    team.script("one", f"truncate -s {store.LARGEST_FILE + 1} a.txt; echo x > small")
    assert "a.txt was not kept" in refused(team, "undo", "one")
    assert "# a.txt (only seen during a command; not kept)" in succeeds("diff", "one")


def test_a_file_that_a_script_changed_and_stopped_ignoring_is_not_removed(team):
    write(team.project / "build/precious", "mine")
    team.script("one", ": > .gitignore; echo x >> build/precious; echo x > ':(new)'")
    assert "build/precious was not kept" in refused(team, "undo", "one")
    assert team.changed("one")[":(new)"] == "added seen"


def test_a_shared_change_is_undone_only_by_name(team):
    with team.in_script("one"), team.in_script("two"):
        team.shell("echo x > either")
    assert "either is shared" in refused(team, "undo", "one")
    assert "either (shared with two;" in succeeds("diff")
    succeeds("undo", "one", "either")
    assert not Path("either").exists()


def test_what_follows_a_command_that_never_ended_may_be_the_users(team):
    team.begin("one", "Write", {"file_path": str(team.project / "a.txt"), "content": "x"})
    team.shell("echo user >> a.txt")
    assert "a.txt is shared" in refused(team, "undo", "one")


def test_the_users_undo_is_not_blamed_on_a_running_script(team):
    team.edit("one", "a.txt", "line 2\n", "first\n")
    with team.in_script("two"):
        succeeds("undo", "one")
    assert team.changed("two") == {}


def test_history_is_left_alone(team):
    team.bash("one", "echo x >> a.txt; git add a.txt; git commit -qm work")
    head = team.shell("git rev-parse HEAD").decode()
    assert f"It committed {head[:10]}. History is left alone" in succeeds("undo", "one")
    assert team.shell("git rev-parse HEAD; git status -s a.txt").decode() == head + " M a.txt\n"


def test_the_list_and_its_json_show_the_latest_session_and_bad_ids_are_explained(team):
    assert "No agent's changes" in succeeds("diff")
    team.bash("one", "echo x >> a.txt; rm b.txt")
    team.event("SubagentStart", "other")
    assert succeeds("diff").splitlines() == [
        "one  worker", "  deleted   b.txt", "  modified  a.txt", "other  worker: changed no files",
    ]  # fmt: skip
    [agent] = json.loads(succeeds("diff", "one", "--json"))["agents"]
    assert sorted(file["kind"] for file in agent["files"]) == ["deleted", "modified"]
    assert "+x" in agent["patch"]
    for words, told in [("o", "one or other"), ("x", "Nothing is"), ("one src", "nothing at")]:
        done = remit("undo", *words.split())
        assert done.returncode == 2 and told in done.stderr


def test_a_terminal_gets_colours_and_none_of_a_files_escapes(team):
    team.write("one", "new", "\x1b]0;title\x07\n")
    terminal = os.environ | {"FORCE_COLOR": "1", "TERM": "xterm"}
    shown = subprocess.check_output([*REMIT, "diff", "one"], env=terminal, text=True)
    assert "\x1b[32m+\\x1b]0;title\\x07" in shown


def test_a_failure_half_way_puts_every_file_back(team, monkeypatch):
    _, after = make_every_kind(team)
    real, calls = os.replace, count()

    def fail_third(source, target):
        if ".remit-" in str(source) and next(calls) == 2:
            raise OSError("No space left on device")
        real(source, target)

    monkeypatch.setattr(swapping.os, "replace", fail_third)
    assert remit("undo", "one").returncode == 2
    assert tree(team) == after


def killed_at(step):
    """Whether an undo was killed at that one of its calls that change the disk."""
    if child := os.fork():
        return os.WIFSIGNALED(os.waitpid(child, 0)[1])
    steps = count()

    def deadly(real):
        def call(*arguments, **options):
            if next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)
            return real(*arguments, **options)

        return call

    try:
        for name in ("replace", "unlink", "link", "chmod", "rmdir"):
            setattr(os, name, deadly(getattr(os, name)))
        remit("undo", "one")
    finally:
        os._exit(0)


def test_after_a_kill_at_any_step_undo_finishes_and_apply_goes_back(team):
    before, after = make_every_kind(team)
    for step in count():
        if not killed_at(step):
            break
        if step % 2:
            succeeds("undo", "one")
            assert tree(team) == before
        succeeds("apply", "one")
        assert tree(team) == after
    assert step > 20


class Model:
    """Three agents, each with lines of its own in the common files and files of its own."""

    def __init__(self, team, seed):
        self.team, self.random, self.deeds = team, random.Random(seed), []

    def act(self, agent, number):
        line = 3 + 10 * "xyz".index(agent) + self.random.randrange(4)
        common, own = self.random.choice(["a.txt", "b.txt", "src/c.txt"]), f"{agent}/{number}"
        owned = sorted(name for name in tree(self.team) if name.startswith(f"{agent}/"))
        commands = [f"sed -i '/^line {line}\\b/s/$/ {own[::2]}/' {common}", f"echo {own} > {own}"]
        if owned:
            old = self.random.choice(owned)
            commands += [f"rm {old}", f"mv {old} {own}", f"chmod +x {old}"]
            commands += [f"printf '\\0{number}' >> {old}"]
        command = f"mkdir -p {agent}; {self.random.choice(commands)}"
        self.deeds.append((agent, command))
        edit = {"file_path": str(self.team.project / common)}
        way = self.random.choice(["script", "named", "overlapped", "edit"])
        if way == "edit" and "sed" in command:
            with self.team.calling(agent, "Edit", edit):
                self.team.shell(command)
        elif way == "script":
            self.team.script(agent, command)
        else:
            with ExitStack() as stack:
                if way == "overlapped":
                    stack.enter_context(self.team.in_script("yzx"["xyz".index(agent)]))
                self.team.bash(agent, command)


@pytest.mark.parametrize("seed", range(int(os.environ.get("REMIT_TEST_SEEDS", 3))))
def test_undoing_one_of_three_agents_leaves_what_the_others_alone_would_have_made(team, seed):
    team.shell("mkdir x y z; for a in x y z; do echo $a > $a/old; done; git add x y")
    team.shell(f"cp -a . {team.project}-without")
    model = Model(team, seed)
    for number in range(15):
        model.act("xyz"[number] if number < 3 else model.random.choice("xyz"), number)
    project, whole = team.project, tree(team)
    for agent in "xyz":
        others = "\n".join(command for who, command in model.deeds if who != agent)
        team.project = Path(f"{project}-without-{agent}")
        team.shell(f"cp -a {project}-without {team.project}; cd {team.project}\n{others}", cwd="/")
        expected, team.project = tree(team), project
        succeeds("undo", agent)
        assert tree(team) == expected
        succeeds("apply", agent)
        assert tree(team) == whole


@pytest.mark.parametrize("command", ["diff", "undo"])
def test_from_another_folder_the_agents_own_project_says_what_is_secret(
    team, command, tmp_path, monkeypatch
):
    team.guard.policy('[agent.worker]\naccess = "worker"\nsecrets = ["live.yml"]')
    team.begin("one", "Bash", {"command": "python3 tool.py"})
    team.shell("echo hunter2 > live.yml; echo text > new")
    monkeypatch.chdir(tmp_path)
    remit(command, "one")
    assert list(team.changed("one")) == ["new"]


def test_naming_a_renamed_file_moves_it_back_and_is_not_advised_without_its_old_name(team):
    team.bash("one", "mv a.txt moved; mv b.txt other; echo x > new")
    succeeds("undo", "one", "moved")
    assert Path("a.txt").exists() and not Path("moved").exists()
    team.shell("echo user > b.txt")
    assert refused(team, "undo", "one").endswith("alone: remit undo one new\n")


def test_the_line_that_reverses_a_run_reaches_no_further(team):
    team.bash("one", "echo x >> a.txt; echo x >> b.txt")
    assert succeeds("undo", "one").endswith("reverse this: remit apply one\n")
    succeeds("apply", "one", "a.txt")
    assert succeeds("apply", "one").endswith("reverse this: remit undo one b.txt\n")


def test_work_in_a_worktree_that_is_gone_counts_for_the_project(team):
    top = team.project / ".claude/worktrees/agent-one"
    team.shell(f"git worktree add -q {top}")
    command = "sed -i s/^line.5/agent/ a.txt; rm b.txt; git commit -qam work"
    with team.calling("one", "Bash", {"command": command}, cwd=str(top)):
        team.shell(command, cwd=top)
    given = {"file_path": str(top / "src/c.txt"), "content": "proposed"}
    team.event("PreToolUse", "reader", tool_name="Write", tool_input=given, cwd=str(top))
    team.shell(f"git merge -q agent-one; git worktree remove {top}")
    assert "--- a/src/c.txt" in succeeds("diff", "reader")
    succeeds("apply", "reader")
    succeeds("undo", "one")
    assert Path("src/c.txt").read_text() == "proposed" and not top.exists()
    assert Path("b.txt").exists() and "agent" not in Path("a.txt").read_text()
