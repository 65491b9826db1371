"""Scratch: what a role may write in the temp folder, and the record of what it has made there.

The unit is an *entry*: a file or folder directly in a temp folder, with all that is below it.
The access rule and the sandbox share this, so a file from either can be changed in the other.
"""

import fcntl
import os
import re
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from remit.base import folders, paths
from remit.base.files import replace_file
from remit.base.locks import locked

_CLAIM_SECONDS = 3600  # how long a call whose end is never reported may take to make its entry
_GET_GENERATION = 0x80087601  # Linux's FS_IOC_GETVERSION


class Claim(Struct, frozen=True):
    """A call is about to make or replace the entry."""

    call: str
    until: float
    earlier: list[str] = []  # where the name is a template: the entries that fitted it before


class Record(Struct):
    version: int = 1
    entries: dict[str, Claim | str] = {}  # once an entry is there, its identity


class Scratch(Struct, frozen=True, kw_only=True):
    """All paths are real ones."""

    folders: list[str]  # the temp folders, inner ones first
    root: str  # of the project, whose other worktrees are no scratch either
    spared: list[str]  # the project, home and Remit's files
    write: list[paths.PathRules]  # whose `!` patterns take scratch away
    record: str  # the file that lists what the role has made
    is_shared: bool  # it may change what others have made

    def entry_of(self, path: str) -> str | None:
        """The entry that a path is or lies in. None where the path is nobody's scratch."""
        for folder in self.folders:
            names = paths.names_below(folder, path)
            if names is not None:
                is_scratch = names and not self._is_spared(path)
                return os.path.join(folder, names[0]) if is_scratch else None
        return None

    def may_change(self, path: str) -> bool:
        entry = self.entry_of(path)
        if entry is None or Path(path).is_socket():
            return False
        if self.is_shared:
            return True
        # A star stands for names that cannot be known, as from unpacking an archive.
        return "*" not in entry and (not os.path.lexists(entry) or entry in self.made())

    def existing(self) -> list[str]:
        """Every entry that is there now, whoever made it."""
        return [entry.path for folder in self.folders for entry in folders.entries(folder)]

    def made(self) -> set[str]:
        return {entry for entry, note in self._read().entries.items() if _holds(entry, note)}

    def claim(self, entries: Collection[str], call: str) -> None:
        if entries:
            until = time.time() + _CLAIM_SECONDS
            with self._editing() as recorded:
                recorded.update({one: Claim(call, until, self._fitting(one)) for one in entries})

    def claims_of(self, call: str) -> dict[str, Claim]:
        notes = self._read().entries.items()
        return {one: note for one, note in notes if isinstance(note, Claim) and note.call == call}

    def end_claims(self, call: str, output: str) -> None:
        """A claim that came to nothing is dropped. What `mktemp` made is known by the output."""
        claims = self.claims_of(call)
        drawn = [
            entry
            for template, claim in claims.items()
            for entry in self._fitting(template)
            if entry not in claim.earlier and os.path.basename(entry) in output
        ]
        self.note_made([*claims, *drawn])

    def note_made(self, entries: list[str]) -> None:
        if entries:
            with self._editing() as recorded:
                recorded.update({entry: _identity(entry) for entry in entries})

    def _fitting(self, template: str) -> list[str]:
        """The entries that `mktemp` could have made from a name with XXX in it."""
        if "XXX" not in template:
            return []
        pattern = re.sub("X{3,}", lambda run: r"\w" * len(run[0]), re.escape(template))
        return [entry for entry in self.existing() if re.fullmatch(pattern, entry)]

    def _is_spared(self, path: str) -> bool:
        return (
            any(paths.is_within(one, path) or paths.is_within(path, one) for one in self.spared)
            or paths.root_holding(self.root, path) != self.root
            or any(rules.excludes(path) for rules in self.write)
        )

    def _read(self) -> Record:
        try:
            return msgspec.json.decode(Path(self.record).read_bytes(), type=Record)
        except (OSError, msgspec.DecodeError):
            return Record()

    @contextmanager
    def _editing(self) -> Iterator[dict[str, Claim | str]]:
        with locked(self.record + ".lock"):
            recorded = self._read().entries
            yield recorded
            # JSON cannot hold a name that is not text. Such an entry counts as someone else's.
            current = {
                entry: note
                for entry, note in recorded.items()
                if entry.isprintable() and _holds(entry, note)
            }
            replace_file(self.record, msgspec.json.encode(Record(entries=current)))


def _holds(entry: str, note: Claim | str) -> bool:
    if isinstance(note, Claim):
        with suppress(OSError):
            return os.lstat(entry).st_ctime < note.until
        return time.time() < note.until
    return bool(note) and note == _identity(entry)


def _identity(path: str) -> str:
    """Differs once someone removes the entry and makes another. Empty if nothing is there."""
    try:
        inode, generation = os.lstat(path).st_ino, b""
    except OSError:
        return ""
    # Linux's file systems use an inode's number again at once, with a new generation.
    if sys.platform == "linux" and (os.path.isfile(path) or os.path.isdir(path)):
        with suppress(OSError):
            descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
            try:
                generation = fcntl.ioctl(descriptor, _GET_GENERATION, bytes(8))
            finally:
                os.close(descriptor)
    return f"{inode}:{generation.hex()}"
