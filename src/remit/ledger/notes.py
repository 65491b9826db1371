"""Small JSON files that the hooks of one session change in turn."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from remit.base.files import replace_file
from remit.base.locks import USUAL_HOLD_SECONDS
from remit.ledger.session import Session, file_name

VERSION = 1
_PAGE_BYTES = 4096

Shape = TypeVar("Shape", bound=msgspec.Struct)


class Note(Generic[Shape]):
    """A struct whose fields all have defaults. While it holds only those, there is no file.

    The file is replaced whole, so a hook that is killed leaves the old version or the new.
    """

    def __init__(self, session: Session, kind: str, shape: type[Shape], file: str = "") -> None:
        self._session = session
        self._kind = kind
        self._shape = shape
        self._path = Path(session.folder, file or f"{kind}.json")
        self.was_damaged = False  # and so was read as empty

    def exists(self) -> bool:
        return self._path.exists()

    def read(self) -> Shape:
        """Without the lock."""
        try:
            return self._parse(self._path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return self._shape()

    @contextmanager
    def editing(self, longest_hold: float = USUAL_HOLD_SECONDS) -> Iterator[Shape]:
        """Locks and reads it. Changes are saved on the way out."""
        with self._session.lock(f"{self._kind}.lock", longest_hold):
            before = self._path.read_bytes() if self.exists() else None
            value = self._shape() if before is None else self._parse(before)
            yield value
            after = json.dumps({"version": VERSION, **msgspec.to_builtins(value)}).encode()
            if value == self._shape():
                self._path.unlink(missing_ok=True)
            elif after != (before or b"").rstrip():
                self._save(after, before)

    def _save(self, content: bytes, before: bytes | None) -> None:
        replace_file(self._path, content)

    def _parse(self, content: bytes) -> Shape:
        try:
            stored = json.loads(content)
            if stored["version"] == VERSION:
                return msgspec.convert(stored, self._shape)
        except (ValueError, TypeError, KeyError, RecursionError):
            pass
        self.was_damaged = True
        return self._shape()


class LockedNote(Note[Shape]):
    """For one that changes with most calls, and is only ever read by `editing`.

    It is overwritten, which takes a tenth of the time. A kill cannot cut short a write of one page.
    """

    def _save(self, content: bytes, before: bytes | None) -> None:
        if before is None or max(len(content), len(before)) > _PAGE_BYTES:
            super()._save(content, before)
        else:
            with self._path.open("r+b") as file:
                file.write(content.ljust(len(before)))


class Due(msgspec.Struct, omit_defaults=True):
    """What waits for the next event of an agent, or of main."""

    idle: bool = False  # it has used no tool yet
    no_place: bool = False  # it started past the budget
    lacks_brief: bool = False
    children: list[str] = []  # those of its agents that have left a receipt


def due(session: Session, agent_id: str | None) -> Note[Due]:
    return Note(session, "due", Due, f"due-{file_name(agent_id or '')}")
