"""One session's private folder of small notes."""

import os
import shutil
import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from remit.base import folders
from remit.base.files import digest, read_text, replace_file
from remit.base.locks import USUAL_HOLD_SECONDS, locked

KEPT_DAYS = 30
_SLOTS = 1024
_DUPLICATE_SECONDS = 60


def file_name(text: str) -> str:
    """Ids come from outside, so they never name a file themselves."""
    return digest(text.encode(errors="replace")).hex()


class Session:
    """`payload` and `scope` say which event this hook is handling, and for which registration."""

    def __init__(self, session_id: str, payload: bytes = b"", scope: str = "") -> None:
        self.folder = f"{folders.state()}/sessions/{file_name(session_id)}"
        self._payload = payload
        self._scope = scope
        self._is_duplicate: bool | None = None

    @classmethod
    def at(cls, folder: str) -> "Session":
        """One that was found on disk, and whose id is not known."""
        session = cls("")
        session.folder = folder
        return session

    def read(self, name: str) -> str | None:
        try:
            return read_text(f"{self.folder}/{name}", errors="replace")
        except OSError:
            return None

    def write(self, name: str, text: str) -> None:
        replace_file(f"{self.folder}/{name}", text.encode(errors="replace"))

    def lock(
        self, name: str, longest_hold: float = USUAL_HOLD_SECONDS
    ) -> AbstractContextManager[int]:
        return locked(f"{self.folder}/{name}", longest_hold)

    def first_time(self, text: str) -> bool:
        """True once per session for each text; always, if that cannot be noted."""
        try:
            folders.make_private(self.folder)
            Path(self.folder, f"said-{file_name(text)}").touch(0o600, exist_ok=False)
        except OSError as error:
            return not isinstance(error, FileExistsError)
        return True

    def is_duplicate(self) -> bool:
        """Whether another registration of Remit has just had this very event.

        This one still judges the call, but leaves logging and briefing to the first.
        """
        if self._is_duplicate is None:
            self._is_duplicate = False
            with suppress(OSError):
                self._is_duplicate = self._claimed_by_another()
        return self._is_duplicate

    def _claimed_by_another(self) -> bool:
        # A fixed table of recent events, so that the cost does not grow with the session.
        event, scope, now = digest(self._payload), digest(self._scope.encode()), int(time.time())
        offset = int.from_bytes(event) % _SLOTS * 24
        with self.lock("recent") as table:
            slot = os.pread(table, 24, offset)
            is_recent = slot[:8] == event and now - int.from_bytes(slot[16:]) < _DUPLICATE_SECONDS
            if is_recent and slot[8:16] != scope:
                return True
            os.pwrite(table, event + scope + now.to_bytes(8), offset)
        return False


def forget_old_sessions() -> None:
    oldest = time.time() - KEPT_DAYS * 86400
    with suppress(OSError):
        for folder in Path(folders.state(), "sessions").iterdir():
            if folder.stat().st_mtime < oldest:
                shutil.rmtree(folder, ignore_errors=True)
