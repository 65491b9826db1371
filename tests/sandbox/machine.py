"""A home and a project that belong to an ordinary user, and ways to run commands as that user."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from remit.base import folders
from remit.hosts.sandboxing import surroundings
from remit.sandbox import status
from remit.sandbox.kernel import landlock
from remit.sandbox.planning import make_plan
from tests.sandbox.as_user import NOBODY

REMIT = [sys.executable, "-P", "-m", "remit"]
PYTHON = os.path.realpath(sys.executable)
OLD_BUBBLEWRAP = os.environ.get("REMIT_TEST_OLD_BWRAP", "/opt/bubblewrap-0.8/usr/bin/bwrap")


def missing(reason):
    if os.environ.get("REMIT_TEST_REQUIRE_SANDBOX") == "1":
        pytest.fail(reason)
    pytest.skip(reason)


@cache  # each new home would repeat the self-test
def require_overlays():
    backend = status.backend()
    if backend.fault or not backend.overlays:
        missing(backend.fault or "needs bubblewrap 0.11 or later")


def plan_for(folder, command=("true",), **options):
    folder = str(folder)
    return make_plan(command, folder, os.environ, surroundings(os.environ, folder), **options)


def snapshot(*tops):
    """Each path's mode, and a file's bytes and time or a link's target."""
    state = {}
    for path in (path for top in tops for path in Path(top).rglob("*")):
        status = path.lstat()
        is_file = path.is_file() and not path.is_symlink()
        target = path.is_symlink() and os.readlink(path)
        state[path] = (status.st_mode, is_file and (path.read_bytes(), status.st_mtime_ns), target)
    return state


class Machine:
    def __init__(self, top, shared_cache):
        self.top = top
        self.home = top / "home"
        self.project = top / "my projéct, v1:a"  # commas and colons are overlayfs syntax
        needed = {sys.prefix, sys.base_prefix, os.path.dirname(folders.PACKAGE)}
        self.environment = {
            "PATH": "/usr/local/bin:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "HOME": str(self.home),
            "XDG_CACHE_HOME": str(shared_cache),
            "NEEDED": os.pathsep.join(map(os.path.realpath, needed)),
        }
        self.landlock = True
        self.write(self.home / ".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
        self.write("src/app.py", "print('app')\n")
        self.write("README.md", "readme\n")
        self.bare("git init -qb main && git add . && git commit -qm first", check=True)

    def write(self, path, text=""):
        path = self.project / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        self.hand_over(path)
        return path

    def hand_over(self, path):
        while os.getuid() == 0 and path.is_relative_to(self.top):
            os.lchown(path, NOBODY, NOBODY)
            path = path.parent

    def use_old_bubblewrap(self):
        if not os.path.exists(OLD_BUBBLEWRAP):
            missing("needs a bubblewrap without overlays: see .ci/install-bubblewrap")
        self.environment["PATH"] = f"{os.path.dirname(OLD_BUBBLEWRAP)}:{self.environment['PATH']}"
        self.environment["XDG_CACHE_HOME"] += "/old"

    def use_landlock(self):
        if not landlock.version():
            missing("needs Landlock")
        self.environment["REMIT_SANDBOX"] = "landlock"

    def start(self, *command, launch=subprocess.Popen, env=None, **options):
        as_user = [PYTHON, "-IS", Path(__file__).with_name("as_user.py")]
        as_user += [] if self.landlock else ["--no-landlock"]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        streams |= {} if "input" in options else {"stdin": subprocess.DEVNULL}
        options = {"cwd": self.project, "text": True, **streams, **options}
        return launch([*as_user, *command], env=self.environment | (env or {}), **options)

    def call(self, *command, **options):
        return self.start(*command, launch=subprocess.run, timeout=120, **options)

    def bare(self, script, **options):
        return self.call("bash", "-c", script, **options)

    def remit_run(self, *arguments, **options):
        return self.call(*REMIT, "run", *arguments, **options)

    def run(self, script, *flags, **options):
        return self.remit_run(*flags, "--", "bash", "-c", script, **options)
