"""./install and ./test, with a stand-in for pip so that nothing is downloaded."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

TOP = Path(__file__).parents[1]


def program(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def run(script, *arguments, **variables):
    command, environment = [TOP / script, *arguments], {**os.environ, **variables}
    return subprocess.run(command, capture_output=True, text=True, env=environment)


@pytest.fixture(autouse=True)
def venv(home, tmp_path, monkeypatch):
    folder = tmp_path / "my venv"
    monkeypatch.setenv("REMIT_VENV", str(folder))
    return folder


@pytest.fixture
def pip_calls(venv):
    """Makes an environment that is really the tests' own. Gives the file of pip's arguments."""
    calls = venv / "calls"
    program(venv / "bin/remit", "")
    body = f"""case "$*" in
'-m pip '*) echo "$*" >>{shlex.quote(str(calls))} ;;
'-c import pip') ;;
*) exec {shlex.quote(sys.executable)} "$@" ;;
esac"""
    program(venv / "bin/python", body)
    return calls


def test_install_guards_the_project_and_installs_only_once(project, home, venv, pip_calls):
    for _ in range(2):
        done = run("install", ".", "--preset", "declared", CLAUDE_PROJECT_DIR=str(home))
        assert done.returncode == 0 and "notes.txt: denied." in done.stdout
    assert 'access = "declared"' in (project / ".claude/remit.toml").read_text()
    assert (home / ".local/bin/remit").readlink() == venv / "bin/remit"
    assert pip_calls.read_text().count("--editable .\n") == 1


def test_a_recent_pip_is_installed_before_it_writes_the_command(project, pip_calls):
    assert run("install", project).returncode == 0
    first, second = pip_calls.read_text().splitlines()
    assert first.endswith(" pip>=25.2") and second.endswith(" --editable .")


def test_the_command_says_to_reinstall_once_python_finds_no_packages(project, venv, pip_calls):
    command = venv / "bin/remit"
    command.write_text("import sys\nfrom remit.cli import main\nmain()\n")
    run("install", project, "--help")
    done = subprocess.run([sys.executable, "-IS", command, "doctor"], capture_output=True)
    assert done.returncode == 2 and b"Reinstall Remit" in done.stderr


def test_install_leaves_another_remit_command_alone(project, home, pip_calls):
    other = Path(program(home / ".local/bin/remit", "echo other"))
    assert run("install", project).returncode == 0
    assert "echo other" in other.read_text()


def test_test_installs_the_extra_and_passes_its_arguments_on(pip_calls):
    assert run("test", "--version").stdout.startswith("pytest ")
    assert "--editable .[test]" in pip_calls.read_text()


@pytest.mark.parametrize("arguments", [(), ("nowhere",), ("--audit",)])
def test_install_without_a_project_folder_says_how_it_is_used(arguments, venv):
    done = run("install", *arguments)
    assert done.returncode == 2 and "PROJECT" in done.stderr
    assert not venv.exists()


def test_a_python_that_is_too_old_is_named(project, tmp_path):
    done = run("install", project, PYTHON=program(tmp_path / "python3.9", "exit 1"))
    assert done.returncode == 2 and "python3.9 is not a working Python 3.11" in done.stderr


def test_a_python_without_venv_names_the_package_to_install(project, tmp_path):
    body = f'case $2 in *ensurepip*) exit 1;; esac; exec {shlex.quote(sys.executable)} "$@"'
    done = run("install", project, PYTHON=program(tmp_path / "python", body))
    assert done.returncode == 2
    assert f"apt install python3.{sys.version_info.minor}-venv" in done.stderr
