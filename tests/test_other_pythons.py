"""An install whose Python is upgraded, downgraded or broken must not lock anyone out."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from remit.hosts.claude.setup.registration import HOOKS
from remit.hosts.claude.setup.trial import sample_write
from remit.hosts.common.hook_line import hook_line
from tests.hosts.claude.installs import Install
from tests.hosts.claude.setup.test_hook_line import answer, denial
from tests.release1.world import recorded

PYENV = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
OTHERS = {
    python.parents[1].name: python
    for python in sorted(PYENV.glob("versions/[23].*/bin/python"))
    if not python.parents[1].name.startswith("{}.{}.".format(*sys.version_info))
}


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    return Install(tmp_path_factory.mktemp("install"))


def switch(install, python):
    """As the system's `python3` changes under a virtual environment."""
    install.python.unlink()
    install.python.symlink_to(python)
    (install.folder / "pyvenv.cfg").write_text(f"home = {Path(python).parent}\n")


def check_that_only_subagents_are_denied(line):
    client = {"CLAUDE_PID": str(os.getpid()), "REMIT_RESIDENT": ""}
    assert "reinstall" in denial(answer(line, sample_write("/project"), **client))
    to_main = answer(line, sample_write("/project", None), **client)
    assert "reinstall" in to_main.pop("systemMessage") and not to_main
    assert answer(line, sample_write("/project"), REMIT="Off", **client) == {}


def todays_line(install, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(install.python))
        patch.setattr("remit.base.folders.PACKAGE", str(install.package))
        return hook_line(HOOKS, "local", "PreToolUse")


def test_a_python_that_is_there_but_cannot_start_spares_main(install, monkeypatch):
    switch(install, "/bin/false")
    check_that_only_subagents_are_denied(todays_line(install, monkeypatch))


@pytest.mark.parametrize("version", OTHERS)
def test_under_another_python_main_and_the_switch_work(version, install, monkeypatch):
    switch(install, OTHERS[version])
    check_that_only_subagents_are_denied(todays_line(install, monkeypatch))
    if version.startswith("2."):
        return  # it refuses the options of a version 1 line, before any of Remit runs
    first = recorded("hooks/local")["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    first = first.replace("@PYTHON@", str(install.python))
    check_that_only_subagents_are_denied(
        first.replace("@LAUNCHER@", f"{install.package}/launch.py")
    )

    for command in ("doctor", "uninstall"):
        done = subprocess.run(
            [install.python, "-m", "remit", command],
            cwd=install.package.parent,
            capture_output=True,
        )
        assert b"Reinstall Remit" in done.stderr and b"Traceback" not in done.stderr
