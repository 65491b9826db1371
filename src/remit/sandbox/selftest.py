"""A backend's trial before its first use: a canary write must fail to last.

`canary` does the writing in a process of its own. So it can be timed out, it keeps off the hook's
streams, and the hook never loads a backend.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import msgspec

from remit.base import folders
from remit.base.text import clip, printable
from remit.sandbox.discovery import Kind, Program

APPARMOR_SWITCH = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns"
_SECONDS = 10
_SECRET = "CANARY=secret"
_START_CANARY = (
    "import sys; sys.path += sys.argv[1:3]; from remit.sandbox.canary import main; "
    "main(*sys.argv[3:])"
)
_LOOPBACK = (
    "import socket; server = socket.create_server(('127.0.0.1', 0)); "
    "socket.create_connection(server.getsockname(), 2)"
)
# As python-dotenv does it.
_DOTENV = (
    "import os; 'PYTHON_DOTENV_DISABLED' in os.environ or not os.path.isfile('.env') "
    "or open('.env')"
)
# Longer than a pipe holds, or a newer bash would need no file.
_HERE_DOCUMENT = "! command -v {0} || {0} -c 'cat <<< \"$(printf %070000d 0)\"'"
# What tools need of a sandbox with no mounts, each with a shell line that tries it. `$0` is Python.
TRIALS = {
    "a temp file": 'file=$(mktemp) && chmod 700 "$file" && touch "$file" && rm "$file"',
    "a here-document in bash": _HERE_DOCUMENT.format("bash"),
    "a here-document in zsh": _HERE_DOCUMENT.format("zsh"),
    "a test's own server on loopback": f'"$0" -I -S -c "{_LOOPBACK}"',
    "`load_dotenv()` on a hidden .env": f'"$0" -I -S -c "{_DOTENV}"',
}


class Result(msgspec.Struct, frozen=True):
    """`overlays` is about the program. Each run finds out whether its folders can take one."""

    fault: str | None = None
    overlays: bool = False
    failed_trials: list[str] = []


def run(program: Program, enclosing: str | None) -> Result:
    name = program.name
    try:
        with tempfile.TemporaryDirectory(prefix="remit-", dir=folders.temp()) as outer:
            project = Path(outer, "project")
            project.mkdir(0o700)
            (project / ".env").write_text(_SECRET)
            overlays = _has_overlays(program, project)
            done = _capture(_canary_command(program, overlays, project), project)
            is_intact = sorted(Path(outer).rglob("*")) == [project, project / ".env"]
            if not is_intact or project.stat().st_mode & 0o077:
                return Result(f"{name} failed its self-test: a canary write lasted")
    except subprocess.TimeoutExpired:
        return Result(f"{name} did not finish its self-test in {_SECONDS} seconds")
    except OSError as error:
        return Result(f"the self-test of {name} could not run ({error.strerror})")
    if _SECRET in done.stdout:
        return Result(f"{name} failed its self-test: a secret could be read")
    if done.returncode != 0 or not done.stdout.startswith("ran\n"):
        complaint = clip(printable(done.stderr.strip().rpartition("\n")[2]), 160)
        if program.kind is Kind.LANDLOCK:
            return Result(complaint or "Landlock failed its self-test")
        cause = _likely_cause(name, complaint, enclosing)
        return Result(f"{cause} ({complaint or 'no reason given'})")
    failed = [trial for number, trial in enumerate(TRIALS) if str(number) in done.stdout.split()]
    return Result(overlays=overlays, failed_trials=failed)


def _has_overlays(program: Program, home: Path) -> bool:
    is_bubblewrap = program.kind is Kind.BUBBLEWRAP
    return is_bubblewrap and "--tmp-overlay" in _capture([program.path, "--help"], home).stdout


def _canary_command(program: Program, overlays: bool, project: Path) -> list[str]:
    """With another HOME, Python would not find a user's packages, so it is told where they are."""
    libraries = [os.path.dirname(package) for package in (folders.PACKAGE, *msgspec.__path__)]
    arguments = [program.kind, program.path, "overlays" if overlays else "plain", str(project)]
    return [sys.executable, "-I", "-S", "-c", _START_CANARY, *libraries, *arguments]


def _capture(command: list[str], home: Path) -> subprocess.CompletedProcess[str]:
    environment = {"PATH": os.defpath, "HOME": str(home)}
    if libraries := os.environ.get("LD_LIBRARY_PATH"):  # this Python may need it in order to start
        environment["LD_LIBRARY_PATH"] = libraries
    return subprocess.run(
        command,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=_SECONDS,
    )


def _likely_cause(name: str, complaint: str, enclosing: str | None) -> str:
    if enclosing:
        return f"this is already inside {enclosing}"
    if os.path.exists(APPARMOR_SWITCH) and ("uid map" in complaint or "loopback" in complaint):
        return "AppArmor does not let bubblewrap use user namespaces"
    if "namespace" in complaint or "uid map" in complaint:
        return "user namespaces are off, or this is already inside a container or sandbox"
    return f"{name} cannot build a sandbox here, perhaps because this is already inside one"
