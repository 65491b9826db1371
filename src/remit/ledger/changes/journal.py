"""What happened to files in one session, as lines that are only ever added."""

import json
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Struct, field

from remit.base import folders
from remit.ledger.changes.store import Version

VERSION = 1
NO_PATH = "-"  # for `read`: no path starts with it

_Folder = Annotated[str, msgspec.Meta(pattern=r"\A[^\0]*\Z")]


class Entry(Struct, tag=True, tag_field="entry", kw_only=True):
    time: int = field(default_factory=time.time_ns)


class Suspect(Struct, frozen=True):
    """A call that was open when a change was found, and could have made it."""

    call: str
    agent: str | None  # None for main
    named_it: bool


class Changed(Entry):
    path: str
    before: Version | None
    after: Version | None
    suspects: list[Suspect]


class Committed(Entry):
    commit: str
    suspects: list[Suspect]


class NeverRan(Entry):
    """The host or the user refused the call, so it is no suspect after all."""

    call: str


class Joined(Entry):
    agent: str
    type: str
    root: _Folder  # the project's
    own_root: _Folder = ""  # its counterpart in the worktree where the agent started


class Missed(Entry):
    """After a fault, some of the agent's changes may be absent."""

    agent: str


class LeftOut(Entry):
    """The agent wrote an ignored file or a secret, or ran a script outside git."""

    agent: str


class Proposed(Entry):
    """Replaces the agent's earlier proposal for this path."""

    agent: str
    path: str
    before: Version | None
    after: Version | None
    call: str
    moved_from: str | None = None


class Began(Entry):
    """An undo or apply is about to change files. Unless it is killed, `Ended` follows."""

    agent: str
    is_undo: bool
    results: dict[str, Version | None]  # by path
    drafts: list[str]


class Ended(Entry):
    agent: str
    is_undo: bool
    paths: list[str]  # that it got done


_AnyEntry = Changed | Committed | NeverRan | Joined | Missed | LeftOut | Proposed | Began | Ended


class Journal(Struct, frozen=True):
    folder: str

    @property
    def path(self) -> Path:
        return Path(self.folder, "journal.jsonl")

    def add(self, entries: Iterable[Entry]) -> None:
        # Each line begins with its line end, so one that a kill cut off spoils no other.
        lines = [{"version": VERSION, **msgspec.to_builtins(entry)} for entry in entries]
        if text := "".join("\n" + json.dumps(line) for line in lines):
            folders.make_private(self.folder)
            descriptor = os.open(self.path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
            with open(descriptor, "wb") as file:
                file.write(text.encode())

    def read(self, under: str = "") -> list[Entry]:
        """In order of time. With `under`, changes to paths that start otherwise are skipped."""
        return sorted(self._entries(under), key=lambda entry: entry.time)

    def mentions_agent(self, start_of_id: str) -> bool:
        return b'"agent": ' + json.dumps(start_of_id)[:-1].encode() in self._text()

    def mentions_call(self, call_id: str) -> bool:
        return json.dumps(call_id).encode() in self._text()

    def _text(self) -> bytes:
        return self.path.read_bytes() if self.path.exists() else b""

    def _entries(self, under: str) -> Iterator[Entry]:
        wanted = b'"path": ' + json.dumps(under)[:-1].encode()
        for line in self._text().splitlines():
            if wanted in line or b'"path": ' not in line:
                with suppress(ValueError, TypeError, KeyError, RecursionError):
                    if (fields := json.loads(line))["version"] == VERSION:
                        yield msgspec.convert(fields, _AnyEntry)
