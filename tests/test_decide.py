import json
import time

import pytest

from remit.ledger import project as project_state
from tests.cli.in_process import remit
from tests.guarding import MAIN, write

ORCHESTRATING = '[main]\naccess = "read-only"\n'


@pytest.fixture
def manage(tmp_path, monkeypatch):
    monkeypatch.setattr("remit.hosts.common.locations.MANAGED_FOLDER", str(tmp_path / "managed"))
    return lambda text: write(tmp_path / "managed/remit.toml", text)


@pytest.mark.parametrize(
    ("entrypoint", "headless", "denied"),
    [
        ("cli", "exempt", True),
        ("claude-vscode", "exempt", True),
        ("sdk-cli", "exempt", False),
        ("sdk-py", "exempt", False),
        ("sdk-cli", "enforce", True),
    ],
)
def test_a_headless_run_exempts_main_alone(guard, entrypoint, headless, denied):
    guard.policy(f'{ORCHESTRATING}headless = "{headless}"')
    guard.environment["CLAUDE_CODE_ENTRYPOINT"] = entrypoint
    assert guard.write("a", MAIN).denied is denied
    assert guard.write("a").denied


def test_the_orchestrator_switch_frees_main_alone(guard):
    guard.policy(ORCHESTRATING)
    guard.environment["CLAUDE_ORCH_GUARD"] = "off"
    assert guard.write("a", MAIN).silent
    assert guard.write("a").denied


def test_remit_off_frees_everyone_and_says_so_at_the_start(guard):
    guard.environment["REMIT"] = "off"
    assert guard.write("a").silent
    assert guard.event("SubagentStart").silent
    assert not guard.send(b"{").denied
    assert "REMIT=off" in guard.event("SessionStart", MAIN).notice


def test_audit_mode_logs_what_would_happen_and_changes_nothing(guard):
    guard.policy('mode = "audit"\n[subagents]\ndefault_model = "haiku"')
    assert guard.write("a").silent
    assert guard.spawn("Plan").silent
    assert guard.event("SubagentStart").silent
    lines = map(json.loads, remit("log", "--json").stdout.splitlines())
    assert [(line["verdict"], line["audit"]) for line in lines] == [
        ("deny", True),
        ("rewrite", True),
    ]


def test_a_pause_is_for_one_project_is_seen_and_can_be_ended(guard, tmp_path):
    assert remit("pause").returncode == 0
    assert project_state.paused_until(str(guard.project)) == pytest.approx(
        time.time() + 900, abs=60
    )
    assert guard.write("a").silent
    assert "Paused until" in guard.bash("ls", MAIN).notice
    assert type(guard)(tmp_path).write("a").denied
    assert remit("resume").stdout.startswith("Resumed")
    assert guard.write("a").denied


def test_a_pause_ends_by_itself(guard):
    project_state.pause(str(guard.project), time.time() - 1)
    assert guard.write("a").denied


@pytest.mark.parametrize(("text", "seconds"), [("90s", 90), ("1h30m", 5400), ("20", 1200)])
def test_a_pause_takes_a_duration(project, text, seconds):
    remit("pause", text)
    assert project_state.paused_until(str(project)) == pytest.approx(time.time() + seconds, abs=30)


@pytest.mark.parametrize("text", ["soon", "0", "25h", "1" * 5000])
def test_a_bad_duration_pauses_nothing(project, text):
    assert remit("pause", text).returncode == 2
    assert project_state.paused_until(str(project)) is None


def test_the_managed_policy_constrains_just_the_keys_it_sets(guard, manage):
    manage('[subagents]\ngit = "commit"')
    guard.policy('[subagents]\naccess = "full"')
    assert guard.write("/srv/a").silent
    assert "managed/remit.toml" in guard.bash("git push").reason
    guard.policy('[subagents]\ngit = "read"')
    assert guard.bash("git commit -m x").denied


def test_other_files_cannot_waive_or_take_from_the_managed_policy(guard, manage):
    manage('[subagents]\naccess = "read-only"\nallow_commands = ["make lint"]')
    assert guard.bash("make lint").silent
    guard.policy('[subagents]\nallow_tools = ["*"]\nallow_commands = ["*"]\nsecrets = ["!**"]')
    assert guard.bash("rm a").denied
    assert guard.read(".env").denied


@pytest.mark.parametrize("switch", ["REMIT", "CLAUDE_ORCH_GUARD", "audit", "pause", "headless"])
def test_no_switch_or_mode_lifts_the_managed_policy(guard, manage, switch):
    manage(f'{ORCHESTRATING}headless = "enforce"\n[subagents]\nmax_model = "sonnet"\ngit = "read"')
    guard.environment[switch] = "off"
    if switch == "audit":
        guard.policy('mode = "audit"')
    if switch == "pause":
        project_state.pause(str(guard.project), time.time() + 60)
    if switch == "headless":
        guard.policy('[main]\nheadless = "exempt"')
        guard.environment["CLAUDE_CODE_ENTRYPOINT"] = "sdk-cli"
    assert guard.write("a", MAIN).denied
    assert guard.spawn("Plan").denied
    assert "managed/remit.toml" in guard.bash("git push", model="sonnet").reason
    assert guard.write("a", model="sonnet").denied is (switch in ("CLAUDE_ORCH_GUARD", "headless"))


def test_other_files_can_only_lower_a_managed_default(guard, manage):
    manage('[subagents]\ndefault_model = "sonnet"')
    for own, expected in [("inherit", "sonnet"), ("opus", "sonnet"), ("haiku", "haiku")]:
        guard.policy(f'[subagents]\ndefault_model = "{own}"')
        assert guard.spawn("Plan").updated["model"] == expected
