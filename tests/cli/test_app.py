"""The command line's frame."""

import os
import pty
import re
import subprocess
import sys

import pytest

from remit import __version__
from remit.cli.app import COMMANDS

COLOUR = re.compile(r"\x1b\[(?:\d+;)*[349]\d")
DENIED = ("check", "touch x")


def on_terminal(*arguments, **variables):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm-256color", **variables}
    command = [sys.executable, "-m", "remit", *arguments]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        output = b""
        try:
            while chunk := os.read(ours, 65536):
                output += chunk
        except OSError:  # how Linux reports the end of a terminal's output
            pass
    os.close(ours)
    return output.decode()


def test_version(remit):
    done = remit("--version")
    assert (done.returncode, done.stdout) == (0, f"remit {__version__}\n")


def test_help_lists_every_command(remit):
    assert set(COMMANDS) <= set(remit("--help").stdout.split())


@pytest.mark.parametrize("arguments", [DENIED, ("--help",)])
def test_colour_is_for_terminals_and_no_color_removes_it(arguments, remit):
    assert COLOUR.search(on_terminal(*arguments))
    assert not COLOUR.search(on_terminal(*arguments, NO_COLOR="1"))
    piped = remit(*arguments).stdout
    assert piped and "\x1b" not in piped


def test_a_terminal_that_lacks_a_character_still_gets_the_output(remit):
    done = remit("check", "touch é…", env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (1, "")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("remit re", {"report", "replay", "resume"}),
        ("remit init --pr", {"--preset"}),
        ("remit init --preset d", {"declared"}),
        ("remit uninstall --scope u", {"user"}),
    ],
)
def test_the_shell_can_complete(typed, offered, remit):
    words = {"COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    done = remit(env={**os.environ, "_REMIT_COMPLETE": "complete_bash", **words})
    assert set(done.stdout.split()) == offered


def test_bash_can_load_the_completion_script(project):
    script = 'eval "$("$0" -m remit --show-completion)"; complete -p remit'
    done = subprocess.run(["bash", "-c", script, sys.executable], capture_output=True, text=True)
    assert "_remit_completion" in done.stdout


def test_on_native_windows_init_says_that_it_needs_wsl_and_changes_nothing(project):
    as_on_windows = """
import os, sys, rich.console, typer
sys.platform = "win32"
sys.modules.update(dict.fromkeys(["posix", "fcntl", "termios", "pty", "pwd", "grp", "resource"]))
del os.lockf, os.geteuid, os.fork
from remit.cli import main
main()
"""
    command = [sys.executable, "-c", as_on_windows, "init"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2 and "needs WSL" in done.stderr
    assert not (project / ".claude").exists()
