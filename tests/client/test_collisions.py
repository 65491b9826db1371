"""Claims, isolation and taking back one's own change, around the real client."""

from remit.probe import bash, spawn
from tests.client.steps import define, denied, wait_for_row, write
from tests.client.test_changes import edit, once, read

POLICY = """
[agent.general-purpose]
access = "worker"
spawn = ["*"]
[agent.brief]
access = "worker"
[agent.free]
access = "full"
[agent.confined]
access = "worker"
unproven = "sandbox"
"""


def test_a_running_agents_files_are_claimed_and_a_worker_takes_back_only_its_own(workspace):
    workspace.guard(POLICY)
    define(workspace, "free")
    define(workspace, "brief", "maxTurns: 1")
    project = workspace.project
    for name in ("clean", "dirty"):
        workspace.write(name, "committed\n")
    workspace.command("git", "add", "clean", "dirty", check=True)
    workspace.command("git", "commit", "-m", "More", check=True)
    workspace.write("dirty", "the user's\n")
    scripts = {
        "owner": [
            bash("echo owner >> README.md; echo owner > handed"),
            spawn("child"),
            bash("touch ready"),
            once(project / "over", "report"),
        ],
        "child": [bash("echo child > handed")],
        "rival": [
            once(project / "ready", read(workspace, "README.md")),
            write(workspace, "README.md"),
            bash("rm README.md"),
            bash("git restore README.md"),
            edit(workspace, "README.md", "Sample", "Rival"),
            bash("touch over"),
        ],
        "brief": [bash("echo half > unfinished"), bash("ls")],
        "later": [
            bash("rm unfinished"),
            bash("rm ready"),
            bash("echo x >> clean; echo x >> dirty; git add clean"),
            bash("git restore --staged clean && git restore clean"),
            bash("git restore dirty"),
        ],
    }
    main = [
        [spawn("owner"), spawn("rival", subagent_type="free")],
        spawn("brief", subagent_type="brief"),
        spawn("later"),
    ]
    result = workspace.run(main, scripts)
    assert denied(result, "rival") == [False, True, True, True, False, False]
    assert "(general-purpose), which is still running" in result.outcomes("rival")[1].text
    assert "has also been changed by agent" in result.requests_of("rival")[-1].text
    assert denied(result, "later") == [False, False, False, False, True]
    assert not result.outcomes("later")[0].is_error
    expected = {
        "README.md": "# Rival\nowner\n",
        "handed": "child\n",
        "clean": "committed\n",
        "dirty": "the user's\nx\n",
    }
    assert {name: (project / name).read_text() for name in expected} == expected


def test_an_isolated_agent_and_the_others_keep_out_of_each_others_checkouts(workspace):
    workspace.guard(POLICY)
    for name in ("free", "confined"):
        define(workspace, name)
    project = workspace.project
    workspace.command("git", "worktree", "add", ".claude/worktrees/handed", check=True)

    def apart():
        return next(project.glob(".claude/worktrees/agent-*"))

    def in_apart(command):
        return lambda _: bash(command.format(apart()))

    def take_over(_):
        wait_for_row(workspace, "Go on in", "*/subagents/*")
        return bash(f"echo x > {apart()}/more")

    workspace.write(workspace.home / "escapes", f"echo x > kept; echo x > {project}/escaped")
    workspace.write(workspace.home / "intrudes", "echo x > mine; rm .claude/worktrees/agent-*/kept")
    scripts = {
        "apart": [
            bash(f"echo x >> {project}/README.md"),
            bash("touch junk && git clean -fd && git switch -c topic"),
            bash("echo x >> README.md && git commit -am Apart"),
            bash(f"sh {workspace.home}/escapes"),
        ],
        "other": [
            bash("rm -rf .claude/worktrees"),
            in_apart("git -C {} reset --hard HEAD~"),
            bash("cd .claude/worktrees/handed && echo x >> README.md && git commit -am Handed"),
        ],
        "script": [bash(f"sh {workspace.home}/intrudes")],
        "heir": [take_over],
    }

    def hand_over(_):
        turn = spawn("heir")
        turn["input"]["prompt"] += f" Go on in {apart()}"
        return turn

    main = [
        spawn("apart", subagent_type="confined", isolation="worktree"),
        spawn("other", subagent_type="free"),
        spawn("script", subagent_type="confined"),
        hand_over,
    ]
    result = workspace.run(main, scripts)
    assert denied(result, "apart")[:3] == [True, False, False]
    assert denied(result, "other") == [True, True, False]
    assert {one.name for one in apart().iterdir()} == {".git", "README.md", "kept", "more"}
    assert (project / "mine").exists() and not (project / "escaped").exists()
    assert (project / "README.md").read_text() == "# Sample\n"
    subjects = workspace.command("git", "log", "--all", "--format=%s").stdout
    assert {"Apart", "Handed"} < set(subjects.splitlines())
