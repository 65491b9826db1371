"""Audit mode, pauses, a broken policy and a missing Remit."""

import shutil
import sys
import sysconfig
from pathlib import Path

import remit
from remit.probe import bash, spawn
from tests.client.steps import denied, made, write

# In this form of output the client prints what it would show the user.
VERBOSE = ["--output-format", "stream-json", "--verbose"]


def notices(result):
    return "\n".join(line for line in result.stdout.splitlines() if '"type":"system"' in line)


def test_audit_mode_denies_and_changes_nothing_but_logs_it(workspace):
    workspace.guard(None, "--audit")
    scripts = {"scout": [bash("touch audited")]}
    result = workspace.run([spawn("scout")], scripts, arguments=["--model", "opus"])
    assert made(workspace) == {"audited"}
    assert "opus" in result.requests_of("scout")[0].model
    assert "[remit" not in result.requests_of("scout")[-1].text
    assert "touch audited" in workspace.remit("log", "--verdict", "deny").stdout


def test_remit_off_lifts_the_guard_and_says_so(workspace):
    workspace.guard()
    scripts = {"scout": [bash("touch free")]}
    off = {"REMIT": "off"}
    result = workspace.run([spawn("scout")], scripts, environment=off, arguments=VERBOSE)
    assert made(workspace) == {"free"}
    assert "REMIT=off" in notices(result)


def test_pause_and_resume_take_effect_in_a_running_session(workspace):
    def after(command, turn):
        return lambda request: workspace.remit(command, check=True) and turn

    workspace.guard()
    scripts = {name: [bash(f"touch {name}")] for name in ("before", "during", "later")}
    main = [spawn("before"), after("pause", spawn("during")), after("resume", spawn("later"))]
    result = workspace.run(main, scripts, arguments=VERBOSE)
    assert made(workspace) == {"during"}
    assert [denied(result, name) for name in scripts] == [[True], [False], [True]]
    assert "Paused until" in notices(result)


def test_a_pause_shows_in_the_terminal(workspace):
    workspace.guard()
    workspace.remit("pause", check=True)
    assert "Paused until" in workspace.run(interactive=True).screen


def test_a_subagent_cannot_pause_remit(workspace):
    workspace.guard('version = 1\n[subagents]\naccess = "worker"\n')
    pause = bash(f"{Path(sys.executable).parent}/remit pause")
    result = workspace.run([spawn("worker")], {"worker": [pause, bash("git stash")]})
    assert denied(result, "worker") == [True, True]


def test_a_policy_broken_in_mid_session_still_holds_and_the_user_is_told(workspace):
    def break_policy(request):
        workspace.write(".claude/remit.toml", 'version = 1\n[subagents]\nacess = "full"\n')
        return spawn("worker")

    workspace.guard('version = 1\n[subagents]\naccess = "worker"\nwrite = ["src/**"]\n')
    scripts = {"worker": [write(workspace, "src/a.py"), write(workspace, "b.py")]}
    result = workspace.run([break_policy], scripts, arguments=VERBOSE)
    assert made(workspace) == {"src/a.py"}
    assert "acess" in notices(result)


def test_with_remit_removed_subagents_are_denied_and_main_works_and_is_warned(workspace):
    install = workspace.root / "install"
    shutil.copytree(Path(remit.__file__).parent, install / "remit")
    search_path = f"{install}:{sysconfig.get_path('purelib')}"
    environment = {**workspace.environment, "PYTHONPATH": search_path}
    workspace.command(sys.executable, "-S", "-m", "remit", "init", env=environment, check=True)
    assert str(install) in (workspace.project / ".claude/settings.local.json").read_text()
    shutil.rmtree(install)

    main = [spawn("scout"), write(workspace, "main.txt")]
    result = workspace.run(main, {"scout": [bash("touch f"), bash("ls")]}, arguments=VERBOSE)
    assert made(workspace) == {"main.txt"}
    assert denied(result, "scout") == [True, True]
    assert "missing" in notices(result)
