"""Installs that are registered side by side accept each other's `remit run`, and no other."""

import json
import shlex
import sys

import pytest

from remit.hosts.claude.setup.registration import expected_entries
from remit.hosts.common.entries import with_entries
from tests.guarding import write
from tests.hosts.claude.installs import put_command
from tests.release1.world import recorded


@pytest.fixture
def other(tmp_path):
    put_command(tmp_path / "it's; other/bin")
    return tmp_path / "it's; other/bin"


def is_accepted(guard, *program):
    return not guard.bash(shlex.join(map(str, [*program, "run", "--", "pytest"]))).denied


def test_the_install_that_a_line_of_either_version_names_is_accepted(
    guard, other, home, monkeypatch
):
    python = str(other / "python")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", python)
        todays = json.dumps(with_entries({}, expected_entries("user")))
    word = json.dumps(shlex.quote(python))[1:-1]
    first = json.dumps(recorded("hooks/user")).replace("@PYTHON@", word)
    forms = [[other / "remit"], [python, "-P", "-m", "remit"]]
    assert not any(is_accepted(guard, *form) for form in forms)
    for settings in (todays, first):
        write(home / ".claude/settings.json", settings)
        assert all(is_accepted(guard, *form) for form in forms)


def test_of_those_on_the_path_only_the_one_that_a_committed_line_starts_is(
    guard, other, project, tmp_path
):
    put_command(tmp_path / "later")
    guard.environment["PATH"] = f"/usr/bin:{other}:{tmp_path}/later"
    assert not is_accepted(guard, "remit")
    settings = with_entries({}, expected_entries("project"))
    write(project / ".claude/settings.json", json.dumps(settings))
    assert is_accepted(guard, "remit")
    assert not is_accepted(guard, tmp_path / "later/remit")
