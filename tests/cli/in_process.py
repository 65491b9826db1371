"""Runs `remit` in this process, through its own error boundary. A new process is much slower."""

import os
import subprocess
import sys
from contextlib import chdir, nullcontext
from unittest.mock import patch

import pytest
from typer.testing import CliRunner

from remit.cli import app

# These work on files alone, so that a process of their own would show nothing more.
FILE_COMMANDS = ("apply", "diff", "log", "pause", "replay", "report", "resume", "undo")


def remit(*arguments, env=None, cwd=None, check=False):
    command = ["remit", *map(str, arguments)]
    with (
        patch.dict(os.environ, env, clear=True) if env else nullcontext(),
        chdir(cwd) if cwd else nullcontext(),
        patch.object(sys, "argv", command),
        CliRunner().isolation() as (stdout, stderr, _),
    ):
        with pytest.raises(SystemExit) as ending:
            app.main()
        sys.stdout.flush()
        sys.stderr.flush()
        printed = stdout.getvalue().decode(), stderr.getvalue().decode()
    done = subprocess.CompletedProcess(command, ending.value.code, *printed)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


def remit_anywhere(*arguments, **options):
    """In a process of its own, unless that could make no difference."""
    if arguments and arguments[0] in FILE_COMMANDS and options.keys() <= {"env", "cwd", "check"}:
        return remit(*arguments, **options)
    command = [sys.executable, "-m", "remit", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)
