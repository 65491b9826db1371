"""Every test gets its own home, config folder and project, and never sees the real ones."""

import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import settings

from remit.sandbox import status
from tests.cli.in_process import remit_anywhere
from tests.guarding import Guard
from tests.residents import Session

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

KEPT_VARIABLES = ("PATH", "LANG", "PYTEST_", "REMIT_TEST_")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if not name.startswith(KEPT_VARIABLES):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(folder / ".claude"))
    monkeypatch.setenv("REMIT_RESIDENT", "off")  # so that no test leaves a process behind
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def project(home, tmp_path_factory, monkeypatch):
    """An empty git repository, which is also the current folder."""
    folder = tmp_path_factory.mktemp("project")
    subprocess.run(["git", "init", "-q", "-b", "main", folder], check=True)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def remit(project):
    """Runs the `remit` command in the project."""
    return remit_anywhere


@pytest.fixture
def no_sandbox(monkeypatch):
    """As on a machine where none works, so that an unproven command is denied."""
    monkeypatch.setattr(status, "unavailable", lambda _: "it is broken")


@pytest.fixture(scope="session")
def warm_cache(tmp_path_factory):
    """A `~/.cache` to copy. It holds the program tables and the sandbox's self-test."""
    folder = tmp_path_factory.mktemp("warm")
    command = [sys.executable, "-m", "remit", "check", "pytest"]
    variables = {"HOME": str(folder), "PATH": os.environ["PATH"]}
    subprocess.run(command, cwd=folder, env=variables, capture_output=True)
    return folder / ".cache"


@pytest.fixture
def warm_home(home, warm_cache):
    shutil.copytree(warm_cache, home / ".cache", dirs_exist_ok=True)


@pytest.fixture
def guard(project, warm_home):
    """Sends hook events from the project."""
    return Guard(project)


@pytest.fixture
def session(guard):
    """Sends hook events through the launcher, with the resident on."""
    running = Session(guard)
    yield running
    running.end()
