"""Reading a transcript of JSON lines, whose last row may be half written."""

import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from remit.model.events import Json

TAIL_BYTES = 1 << 20
LAG_SECONDS = 2  # a busy host may take this long to write a row


def rows(path: str, mark: bytes = b"", most_bytes: int | None = None) -> Iterator[Json]:
    """The whole rows that hold `mark`, from the file's last bytes or from all of it."""
    lines = []
    with suppress(OSError, ValueError), open(path, "rb") as file:
        if most_bytes:
            file.seek(max(os.fstat(file.fileno()).st_size - most_bytes, 0))
        lines = file.read(most_bytes).splitlines()
    for line in lines:
        with suppress(ValueError, RecursionError):
            if mark in line and isinstance(row := json.loads(line), dict):
                yield row


def first_row(path: str, mark: bytes = b"", *, written_after: str) -> Json:
    """It is waited for if the file `written_after` has only just changed."""
    due = 0.0
    with suppress(OSError, ValueError):
        due = os.path.getmtime(written_after)
    return awaited(lambda: rows(path, mark), due)


def awaited(find: Callable[[], Iterator[Json]], due: float) -> Json:
    """The first row found. The host began to write it at the time `due`, so it may only be late."""
    while (row := next(find(), None)) is None and abs(time.time() - due) < LAG_SECONDS:
        time.sleep(0.02)
    return row or {}
