"""Small JSON files that the hooks of one session change in turn."""

from __future__ import annotations

import os

from remit.hotpath import format_json, parse_json, read_bytes, replace_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from remit.ledger.session import Session


class Note:
    """`with Note(...) as note` locks and reads it; `note.data` is saved on the way out.

    The file is replaced whole, so a hook that is killed leaves the old version or the new. It is
    removed when empty. One that `is_damaged` reads as empty.
    """

    __slots__ = ("_lock", "_path", "_stored", "data", "is_damaged")

    def __init__(self, session: Session, kind: str, path: str = "") -> None:
        self._path = path or f"{session.folder}/{kind}.json"
        self._lock = session.lock(f"{kind}.lock")
        self._stored: bytes | None = None
        self.data: dict[str, Any] = {}
        self.is_damaged = False

    def exists(self) -> bool:
        return os.path.lexists(self._path)

    def __enter__(self) -> Note:
        self._lock.__enter__()
        try:
            self._stored = read_bytes(self._path)
            stored = parse_json(self._stored.decode())
            if not isinstance(stored, dict) or stored.pop("version", None) != 1:
                raise ValueError("not a note of this version")
            self.data = stored
        except FileNotFoundError:
            pass
        except ValueError:
            self.is_damaged = True
        except BaseException:
            self._lock.__exit__()
            raise
        return self

    def __exit__(self, error: object, *_: object) -> None:
        try:
            content = format_json({"version": 1, **self.data}).encode() if self.data else None
            if error or content == self._stored:
                return
            if content:
                replace_file(self._path, content)
            else:
                os.unlink(self._path)
        finally:
            self._lock.__exit__()


def due(session: Session, agent_id: str | None) -> Note:
    """What waits for an agent's next tool call. The hook looks no further unless this exists.

    "idle": it has used no tool yet. "no_place": it started past the budget. "children": those of
    its agents that have left a receipt.
    """
    return Note(session, "due", session.due_file(agent_id))
