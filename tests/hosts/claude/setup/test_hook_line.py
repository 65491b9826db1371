"""The registered line, run by a real shell, with Remit present, damaged and gone."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from remit.hosts.claude.events import TOOL_CALLS
from remit.hosts.claude.setup.registration import EVENTS, HOOKS
from remit.hosts.claude.setup.trial import sample_write
from remit.hosts.common.entries import entries_in
from remit.hosts.common.hook_line import (
    MISSING_DENIAL,
    MISSING_WARNING,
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


@pytest.mark.parametrize("shell", ["/bin/sh", "bash"])
def test_with_remit_missing_only_the_calls_of_subagents_are_denied(shell, line_of_missing):
    for file in PAYLOADS:
        payload = json.loads(file.read_text())
        event = payload["hook_event_name"]
        if event in TOOL_CALLS and "agent_id" in payload:
            verdict = {"permissionDecision": "deny", "permissionDecisionReason": MISSING_DENIAL}
            expected = {"hookSpecificOutput": {"hookEventName": event, **verdict}}
        else:
            is_warned = event in (*TOOL_CALLS, "SessionStart")
            expected = {"systemMessage": MISSING_WARNING} if is_warned else {}
        assert answer(line_of_missing(event), file.read_text(), shell) == expected, file.name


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
    assert denial(answer(line_of_missing(), payload)) == (None if is_main else MISSING_DENIAL)


def test_with_remit_missing_an_agent_can_still_report(line_of_missing):
    payload = {**sample_write("/project"), "tool_name": "StructuredOutput"}
    assert denial(answer(line_of_missing(), payload)) is None


def test_with_remit_missing_empty_input_is_denied(line_of_missing):
    assert denial(answer(line_of_missing(), "")) == MISSING_DENIAL


def test_the_off_switch_works_with_remit_missing_except_in_a_roll_out(line_of_missing):
    for event in EVENTS:
        assert answer(line_of_missing(event), sample_write("/project"), REMIT="off") == {}
    assert denial(answer(line_of_missing(scope="managed"), sample_write("/project"), REMIT="off"))


def test_a_portable_line_finds_remit_on_the_path_or_in_the_users_commands(project, home, tmp_path):
    line, payload = hook_line(HOOKS, "project", "PreToolUse"), sample_write(str(project))
    assert denial(answer(line, payload, PATH="/nowhere")) == MISSING_DENIAL
    put_command(tmp_path / "my bin")
    assert "read-only" in denial(answer(line, payload, PATH=f"/nowhere:{tmp_path}/my bin"))
    put_command(home / ".local/bin")
    assert "read-only" in denial(answer(line, payload, PATH="/nowhere"))


@pytest.mark.parametrize("shell", ["/bin/sh", shutil.which("bash")])
def test_a_portable_line_never_runs_a_remit_that_the_project_holds(shell, project):
    put_command(project, "/bin/true")
    put_command(project / "bin", "/bin/true")
    line, payload = hook_line(HOOKS, "project", "PreToolUse"), sample_write(str(project))
    assert denial(answer(line, payload, shell, PATH=".::bin")) == MISSING_DENIAL


def test_a_command_that_has_lost_its_python_counts_as_missing(project, tmp_path):
    put_command(tmp_path, "/nowhere/python")
    line = hook_line(HOOKS, "project", "PreToolUse")
    assert denial(answer(line, sample_write(str(project)), PATH=str(tmp_path))) == MISSING_DENIAL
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
        ("echo hello; echo {}", "it printed something other than one JSON object"),
        ("true", None),
    ],
)
def test_a_trial_reports_what_the_host_could_not_use(command, fault, project):
    assert try_command(command, sample_write(str(project)), os.environ) == Trial(fault=fault)
