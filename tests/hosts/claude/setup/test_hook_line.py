"""The registered line, run by a real shell, with Remit present, damaged and gone."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from remit.hosts.claude.events import TOOL_CALLS
from remit.hosts.claude.setup.registration import EVENTS, HOOKS
from remit.hosts.claude.setup.trial import sample_write
from remit.hosts.common.entries import entries_in
from remit.hosts.common.fallback import MISSING, USUAL, Fallback
from remit.hosts.common.hook_line import (
    hook_line,
    is_hook_line,
)
from remit.hosts.common.trial import try_command
from remit.hosts.installation import Trial
from tests.hosts.claude.installs import Install, put_command

PAYLOADS = sorted((Path(__file__).parents[2] / "data/payloads").rglob("*.json"))


@pytest.fixture
def line_of_missing(monkeypatch):
    def line(event="PreToolUse", scope="local"):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "executable", "/nowhere/python")
            return hook_line(HOOKS, scope, event)

    return line


def answer(line, payload, shell="/bin/sh", **variables):
    text = payload if isinstance(payload, str) else json.dumps(payload)
    environment = {**os.environ, **variables}
    done = subprocess.run(
        [shell, "-c", line], input=text, capture_output=True, text=True, env=environment
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout or "{}")


def denial(answer):
    return answer.get("hookSpecificOutput", {}).get("permissionDecisionReason")


def is_denied_as_missing(answer):
    return MISSING in (denial(answer) or "")


@pytest.mark.parametrize("shell", ["/bin/sh", "bash"])
def test_with_remit_missing_only_the_calls_of_subagents_are_denied(shell, line_of_missing):
    for file in PAYLOADS:
        payload = json.loads(file.read_text())
        event = payload["hook_event_name"]
        said = answer(line_of_missing(event), file.read_text(), shell)
        if event in TOOL_CALLS and "agent_id" in payload:
            assert is_denied_as_missing(said), file.name
            assert said["hookSpecificOutput"]["hookEventName"] == event
        elif event in (*TOOL_CALLS, "SessionStart"):
            assert MISSING in said.pop("systemMessage") and not said, file.name
        else:
            assert said == {}, file.name


TRICKY = st.lists(st.sampled_from(["agent_id", "StructuredOutput", *'"\\{}:é\n'])).map("".join)
INPUTS = st.recursive(
    TRICKY, lambda inner: st.lists(inner) | st.dictionaries(TRICKY, inner), max_leaves=6
)


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(INPUTS, st.booleans(), st.booleans())
def test_neither_tool_input_nor_key_order_hides_the_caller(line_of_missing, value, is_main, last):
    payload = sample_write("/project", None if is_main else "Explore")
    payload["tool_input"] = {"before": value, "agent_id": "x", "after": value}
    payload = dict(reversed(payload.items())) if last else payload
    assert is_denied_as_missing(answer(line_of_missing(), payload)) is not is_main


def test_with_remit_missing_an_agent_can_still_report(line_of_missing):
    payload = {**sample_write("/project"), "tool_name": "StructuredOutput"}
    assert denial(answer(line_of_missing(), payload)) is None


def test_with_remit_missing_empty_input_is_denied(line_of_missing):
    assert is_denied_as_missing(answer(line_of_missing(), ""))


def test_the_off_switch_works_with_remit_missing_except_in_a_roll_out(line_of_missing):
    for event in EVENTS:
        assert answer(line_of_missing(event), sample_write("/project"), REMIT="off") == {}
    assert denial(answer(line_of_missing(scope="managed"), sample_write("/project"), REMIT="off"))


def test_a_portable_line_finds_remit_on_the_path_or_in_the_users_commands(project, home, tmp_path):
    line, payload = hook_line(HOOKS, "project", "PreToolUse"), sample_write(str(project))
    assert is_denied_as_missing(answer(line, payload, PATH="/nowhere"))
    put_command(tmp_path / "my bin")
    assert "read-only" in denial(answer(line, payload, PATH=f"/nowhere:{tmp_path}/my bin"))
    put_command(home / ".local/bin")
    assert "read-only" in denial(answer(line, payload, PATH="/nowhere"))


@pytest.mark.parametrize("shell", ["/bin/sh", shutil.which("bash")])
def test_a_portable_line_never_runs_a_remit_that_the_project_holds(shell, project):
    put_command(project, "/bin/true")
    put_command(project / "bin", "/bin/true")
    line, payload = hook_line(HOOKS, "project", "PreToolUse"), sample_write(str(project))
    assert is_denied_as_missing(answer(line, payload, shell, PATH=".::bin"))


def test_a_command_that_has_lost_its_python_counts_as_missing(project, tmp_path):
    put_command(tmp_path, "/nowhere/python")
    line = hook_line(HOOKS, "project", "PreToolUse")
    assert is_denied_as_missing(answer(line, sample_write(str(project)), PATH=str(tmp_path)))
    assert denial(answer(line, sample_write(str(project), None), PATH=str(tmp_path))) is None


def test_an_install_in_an_awkward_folder_guards_and_then_fails_closed(project, tmp_path):
    install = Install(tmp_path / """it's "my" $(touch pwned) `é` \\ #x""")
    shutil.rmtree(install.package / "__pycache__", ignore_errors=True)
    assert install.remit("init", env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}).returncode == 0
    assert list(install.package.glob("sandbox/__pycache__/options.*.pyc"))
    registered = entries_in(json.loads((project / ".claude/settings.local.json").read_text()))
    line = next(entry.command for entry in registered if entry.event == "PreToolUse")

    def denials():
        callers = ("general-purpose", None)
        return [denial(answer(line, sample_write(str(project), caller))) for caller in callers]

    for damage, told in [
        (lambda: None, "read-only"),
        ((install.package / "decide.py").unlink, "damaged"),
        ((install.package / "launch.py").unlink, "missing"),
        (install.python.unlink, "missing"),
    ]:
        damage()
        to_subagent, to_main = denials()
        assert told in to_subagent
        assert to_main is None
        assert answer(line, sample_write(str(project)), REMIT="off") == {}
    assert not (project / "pwned").exists()


def test_a_dead_line_names_its_own_scope_so_that_the_advice_mends_it(line_of_missing):
    said = answer(line_of_missing(scope="user"), sample_write("/project"))
    assert "reinstall it and run `remit init --scope user`" in denial(said)


def test_a_teammate_who_lacks_remit_is_told_the_command_and_under_warn_loses_nothing(project):
    def said(denies, caller):
        line = hook_line(HOOKS, "project", "PreToolUse", Fallback(denies, "git+https://a.test/r"))
        return answer(line, sample_write(str(project), caller), PATH="/nowhere")

    command = "`pipx install git+https://a.test/r`"
    assert command in denial(said(True, "Explore"))
    for warning in (said(True, None), said(False, None), said(False, "Explore")):
        assert command in warning.pop("systemMessage") and not warning


def test_under_warn_a_remit_that_is_killed_while_it_judges_lets_nothing_through(project, tmp_path):
    (tmp_path / "remit").write_text("#!/bin/sh\n/bin/cat >/dev/null; kill -9 $$\n")
    (tmp_path / "remit").chmod(0o755)
    line = hook_line(HOOKS, "project", "PreToolUse", Fallback(denies=False))
    assert denial(answer(line, sample_write(str(project)), PATH=str(tmp_path)))


@pytest.mark.skipif(not shutil.which("pwsh"), reason="needs PowerShell")
def test_in_powershell_main_works_and_is_told_that_remit_needs_wsl():
    def said(event, caller, fallback=USUAL, **variables):
        line = hook_line(HOOKS, "project", event, fallback)
        payload = sample_write("/project", caller)
        payload["tool_input"] |= {"agent_id": "é", "content": "x" * 200_000}
        command = ["pwsh", "-NoProfile", "-NonInteractive", "-Command", line]
        environment = os.environ | {"POWERSHELL_TELEMETRY_OPTOUT": "1"} | variables
        with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=environment) as ps:
            ps.stdin.write(json.dumps(payload).encode())  # this fails unless all of it is read
            printed, errors = ps.communicate()
        assert (ps.returncode, errors) == (0, b"")
        return json.loads(printed or "{}")

    assert "needs WSL" in denial(said("PreToolUse", "Explore"))
    warn = Fallback(False, "git+https://a.test/r")
    for case in [("PreToolUse", None), ("SessionStart", None), ("PreToolUse", "Explore", warn)]:
        warning = said(*case)
        assert "needs WSL" in warning.pop("systemMessage") and not warning
    assert said("PostToolUse", None) == said("PreToolUse", "Explore", REMIT="off") == {}


@pytest.mark.parametrize(
    ("command", "is_ours"),
    [
        ("anything at all # remit-hook/1", True),
        ("a later line # remit-hook/12", True),
        ("remit hook", True),
        ("'/my tools/remit' hook --scope user", True),
        ("remit log --json >> audit", False),
        ("remit hook | tee calls", False),
        ("permit hook", False),
        ("/opt/remit/notify.sh", False),
        ("echo 'remit hook", False),
        ("", False),
    ],
)
def test_remit_knows_its_own_lines(command, is_ours):
    assert is_hook_line(command) is is_ours


@pytest.mark.parametrize(
    ("command", "fault"),
    [
        ("echo oh no >&2; exit 3", "it exited with status 3: oh no"),
        (
            "echo hello; echo {}",
            "it printed something other than one JSON object, or a startup file did",
        ),
        ("true", None),
    ],
)
def test_a_trial_reports_what_the_host_could_not_use(command, fault, project):
    assert try_command(command, sample_write(str(project)), os.environ) == Trial(fault=fault)
