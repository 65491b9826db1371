"""Streams, exit codes and signals."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from tests.sandbox.machine import REMIT


@pytest.fixture(params=["bubblewrap", "landlock"], autouse=True)
def note(request, machine):
    """Runs each test on both backends, and gives the line that the backend always prints."""
    if request.param == "bubblewrap":
        return ""
    machine.use_landlock()
    return "remit: the project is read-only in this sandbox: Landlock has no overlays\n"


def test_streams_and_the_exit_code_pass_through(machine, note):
    data = bytes(range(256)) * 1000
    done = machine.run("cat; echo problem >&2; exit 7", input=data, text=False)
    assert (done.returncode, done.stdout, done.stderr) == (7, data, f"{note}problem\n".encode())


def test_arguments_arrive_as_they_were_given(machine):
    words = ["--write", "", "a b", "$HOME", "--", "--help", "é\n"]
    assert machine.remit_run("printf", "%s|", *words).stdout == "|".join([*words, ""])


@pytest.mark.parametrize(
    ("command", "code", "complaint"),
    [
        ("absent", 127, "absent: command not found"),
        ("ls | wc", 127, "ls | wc: command not found (a shell line needs `bash -c`)"),
        ("./README.md", 126, "./README.md: Permission denied"),
    ],
)
def test_a_command_that_cannot_start_exits_as_in_a_shell(machine, note, command, code, complaint):
    done = machine.remit_run("--", command)
    assert (done.returncode, done.stderr) == (code, f"{note}remit: {complaint}\n")


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ('"$@" yes | head -1; echo ${PIPESTATUS[0]}', "y\n141\n"),
        ('"$@" cat <(echo a) - <<< b', "a\nb\n"),
        ('"$@" echo a <&- 2>&-', "a\n"),
    ],
)
def test_it_fits_into_shell_plumbing(machine, note, line, printed):
    done = machine.call("bash", "-c", line, "-", *REMIT, "run", "--")
    assert (done.stdout, done.stderr) == (printed, "" if "2>&-" in line else note)


def start(machine, *command, **options):
    process = machine.start(*REMIT, "run", "--", *command, **options)
    assert process.stdout.readline() == "ready\n"
    # Python puts off its handler too, for a signal that comes just before it blocks.
    eventually(lambda: ") S " in Path(f"/proc/{process.pid}/stat").read_text())
    return process


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP", "USR1"])
def test_a_signal_reaches_the_command_which_may_handle_it(machine, name):
    # Bash puts off a trap until `read` returns, if the signal comes just before it blocks.
    script = f"trap 'echo caught; exit 5' {name}; echo ready; while :; do read -t 0.1; done"
    process = start(machine, "bash", "-c", script, stdin=subprocess.PIPE, process_group=0)
    os.killpg(process.pid, getattr(signal, f"SIG{name}"))  # as a terminal does
    assert process.wait(30) == 5
    assert process.communicate()[0] == "caught\n"


def test_a_signal_that_ends_the_command_ends_remit_in_the_same_way(machine):
    process = start(machine, "timeout", "60", "sh", "-c", "echo ready; exec sleep 60")
    process.terminate()
    process.communicate(timeout=30)
    assert process.returncode == -signal.SIGTERM


def states_of(marker):
    states = []
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if (folder / "cmdline").read_text().startswith(marker):
                states.append((folder / "stat").read_text().rpartition(") ")[2][0])
        except (OSError, UnicodeError):
            pass
    return states


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("ending", ["the command exits", "remit is killed"])
def test_nothing_is_left_running(machine, ending):
    marker = machine.top.name
    script = f"setsid bash -c 'trap \"\" TERM HUP; exec -a {marker} sleep 60' & echo ready; read"
    process = start(machine, "bash", "-c", script, stdin=subprocess.PIPE)
    eventually(lambda: states_of(marker))
    if ending == "remit is killed":
        process.kill()
        eventually(lambda: not states_of(marker))
    else:
        process.stdin.write("\n")
        process.stdin.flush()
        process.wait(30)
        assert not states_of(marker)
    process.communicate()


def test_suspending_remit_suspends_the_command(machine):
    marker = machine.top.name
    script = f"exec -a {marker} bash -c 'echo ready; read'"
    process = start(machine, "bash", "-c", script, stdin=subprocess.PIPE)
    process.send_signal(signal.SIGTSTP)
    eventually(lambda: states_of(marker) == ["T"])
    os.waitpid(process.pid, os.WUNTRACED)
    process.send_signal(signal.SIGCONT)
    process.communicate("\n", timeout=30)
    assert process.returncode == 0
