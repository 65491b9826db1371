"""What the hook and a command's shell tell each other.

The hook writes a ticket for each shell call, and only the hook closes it. A command that runs
confined leaves a run file, which is the proof that it did, and at its end holds its report.
"""

import fcntl
import glob
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec import Struct

from remit.base import folders
from remit.ledger.notes import Note
from remit.ledger.session import Session
from remit.sandbox.limits import Limits
from remit.sandbox.report import RunReport

REFUSED = 125  # the exit code of a command that the shell would not start


class Terms(Struct, frozen=True):
    """How a command is confined."""

    limits: Limits
    inside: str
    outside: str
    table: str  # of the policy, in which a line would open what the limits close


class Ticket(Struct, kw_only=True, omit_defaults=True):
    call_id: str
    command: str  # as the shell gets it
    agent_id: str | None = None
    who: str
    transcript: str = ""
    client_process: int | None = None
    terms: Terms | None = None  # without them, the command runs bare
    pool: str = ""  # equal tickets share it, as a shell cannot tell which of them is its own
    returned_at: float | None = None  # if the command is in the background
    may_hide_failure: bool = False  # its exit code is only that of its last part
    is_given_up: bool = False  # its shell never came, so no other command waits for it


class Audience(StrEnum):
    AGENT = "agent"
    PARENT = "parent"  # of the agent; main, if it comes first
    USER = "user"


class Message(Struct):
    """It waits for an event on which its audience can be told."""

    text: str
    audience: Audience
    agent_id: str | None = None


class Result(Struct):
    """What a run file holds at the end: a report, or why the sandbox failed."""

    report: RunReport | None = None
    fault: str = ""
    has_no_sandbox: bool = False


class Book(Struct, omit_defaults=True):
    env_file: str = ""  # in which this session's start wrote the line
    tickets: list[Ticket] = []
    fault: str = ""  # why the session has gone back to denying
    messages: list[Message] = []

    @property
    def confining(self) -> list[Ticket]:
        """The longest command first."""
        found = (ticket for ticket in self.tickets if ticket.terms)
        return sorted(found, key=lambda ticket: -len(ticket.command))

    def pool_size(self, pool: str) -> int:
        return sum(ticket.pool == pool for ticket in self.tickets)


def book(session: Session) -> Note[Book]:
    return Note(session, "tickets", Book)


def gate_path(session: Session) -> str:
    return f"{session.folder}/gate.sh"


def env_line(session: Session) -> str:
    """What every command's shell runs first. The gate is empty while there is no need of it."""
    gate = "'" + gate_path(session).replace("'", """'"'"'""") + "'"
    return rf"if \test -s {gate}; then \. {gate} || \exit {REFUSED}; fi # remit-confine/1"


def read_result(stored: bytes) -> Result:
    return msgspec.convert(json.loads(stored), Result)


class Runs:
    """The run files of one pool. Each is locked for as long as its command runs."""

    def __init__(self, session: Session, pool: str) -> None:
        self._folder = Path(session.folder, "runs")
        self._pool = pool
        # With its process id, the mark of a shell that has found its ticket, but has no run yet.
        self.found = f"{session.folder}/found-{pool}."

    @contextmanager
    def start(self) -> Iterator[BinaryIO]:
        folders.make_private(str(self._folder))
        draft = self._folder / os.urandom(8).hex()
        with draft.open("xb") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            draft.rename(self._folder / f"{self._pool}.{draft.name}")
            Path(f"{self.found}{os.getpid()}").unlink(missing_ok=True)
            yield file

    def started(self) -> list[Path]:
        return list(self._folder.glob(f"{self._pool}.*"))

    def take_unstarted(self) -> bool:
        """Whether a shell found its ticket and got no further. Its mark is removed."""
        for mark in glob.glob(glob.escape(self.found) + "*")[:1]:
            Path(mark).unlink(missing_ok=True)
            return True
        return False

    def take(self, *, or_running: bool = False) -> bytes | None:
        """Removes the run that ended first. One that was killed, or still runs, has no report."""
        started = sorted(self.started(), key=os.path.getmtime)
        ended = [path for path in started if not _is_locked(path)]
        for path in (ended or (started if or_running else []))[:1]:
            report = path.read_bytes() if ended else b""
            path.unlink()
            return report
        return None


def _is_locked(path: Path) -> bool:
    with path.open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False
