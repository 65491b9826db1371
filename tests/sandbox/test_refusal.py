"""With no working backend, `remit run` says why and runs nothing."""

import os
import sys
import time

import pytest

from remit.sandbox import selftest, status
from tests.sandbox.machine import REMIT

ON_LINUX = pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux")
# Ignores its options, and so confines nothing.
IMPOSTOR = '#!/bin/bash\n[ "$1" = --help ] && exit\nwhile [ "$1" != -- ]; do shift; done\nshift\n'


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((), "needs a command"),
        (("--network", "--"), "needs a command"),
        (("--write",), "`--write` needs a path"),
        (("--write", "--", "touch", "x"), "`--write` needs a path"),
        (("--write=", "touch", "x"), "`--write` needs a path"),
        (("--net", "touch", "x"), "`--net` is not an option"),
    ],
)
def test_bad_arguments_get_the_usage(remit, arguments, complaint):
    done = remit("run", *arguments)
    assert done.returncode == 2
    assert complaint in done.stderr
    assert "Usage: remit run" in done.stderr


def test_help_needs_no_sandbox(remit):
    done = remit("run", "--help", env=os.environ | {"PATH": ""})
    assert done.returncode == 0
    assert "--write" in done.stdout and "<" not in done.stdout


def refusal(done, folder):
    assert done.returncode == 2
    assert not (folder / "ran").exists()
    assert "allow_commands" in done.stderr
    return done.stderr


@ON_LINUX
def test_without_bubblewrap_or_landlock_it_names_the_package(machine):
    machine.landlock = False
    variables = {"PATH": "", "XDG_CACHE_HOME": str(machine.home)}
    done = machine.remit_run("/bin/touch", "ran", env=variables)
    assert "apt install bubblewrap" in refusal(done, machine.project)
    assert "this kernel has no Landlock" in done.stderr


def test_an_unknown_backend_is_refused(remit, project):
    done = remit("run", "/bin/touch", "ran", env=os.environ | {"REMIT_SANDBOX": "none"})
    assert "REMIT_SANDBOX is `none`" in refusal(done, project)


@ON_LINUX
def test_a_backend_that_lets_the_canary_last_is_not_used(remit, project, home):
    (home / "bwrap").write_text(IMPOSTOR + 'echo x > "$HOME/canary"\n')
    (home / "bwrap").chmod(0o755)
    variables = {"PATH": str(home), "REMIT_SANDBOX": "bubblewrap"}
    done = remit("run", "/bin/touch", "ran", env=os.environ | variables)
    assert "a canary write lasted" in refusal(done, project)


def test_a_bwrap_in_the_project_is_never_started(machine):
    machine.write("bin/bwrap", "#!/bin/sh\ntouch ran\n").chmod(0o755)
    path = f"bin:{machine.project}/bin:{machine.environment['PATH']}"
    assert machine.run("echo inside", env={"PATH": path}).stdout == "inside\n"
    assert not (machine.project / "ran").exists()


@pytest.mark.parametrize(
    ("variables", "cause"),
    [({}, "user namespaces are off"), ({"SANDBOX_RUNTIME": "1"}, "Claude Code's own sandbox")],
)
def test_without_user_namespaces_it_names_the_cause_despite_an_earlier_pass(
    machine, variables, cause
):
    machine.environment["XDG_CACHE_HOME"] = str(machine.home)
    machine.landlock = False
    assert machine.run("true").returncode == 0
    outer = ["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--disable-userns"]
    done = machine.call(*outer, *REMIT, "run", "touch", "ran", env=variables)
    assert cause in refusal(done, machine.project)


def test_other_systems_have_no_sandbox(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert status.unavailable() == "Remit has no sandbox for this system (win32)"


def test_a_pass_is_remembered_and_a_failure_only_briefly(home, monkeypatch):
    program = home / "bwrap"
    program.touch(0o755)
    outcomes = [("broken", False), ("still broken", False), (None, True), ("changed", False)]
    monkeypatch.setattr(selftest, "run", lambda *_: selftest.Result(*outcomes.pop(0)))
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setenv("PATH", str(home))
    monkeypatch.setenv("REMIT_SANDBOX", "bubblewrap")
    monkeypatch.setattr(time, "time", lambda: 0)
    assert status.unavailable() == status.unavailable() == "broken"
    monkeypatch.setattr(time, "time", lambda: status.FAILURE_SECONDS)
    assert status.unavailable() == "still broken"
    assert status.backend(retry=True).overlays
    assert status.unavailable() is None
    program.write_text("another version")
    assert status.unavailable() == "changed"
