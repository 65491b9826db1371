"""Reading and replacing files."""

import _imp
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from remit.base import folders

Fingerprint = tuple[tuple[int, ...], ...]


def decode(data: bytes, errors: str = "strict") -> str:
    """Text as people save it: UTF-8, with or without a byte-order mark."""
    return data.decode("utf-8-sig", errors)


def read_text(path: str | Path, errors: str = "strict") -> str:
    """Line ends are left as they are."""
    return decode(Path(path).read_bytes(), errors)


def read_at_most(stream: BinaryIO, size: int) -> bytes:
    """`read(size)` would reserve all of it first, which fails under a limit on memory."""
    parts = []
    while size and (part := stream.read(min(size, 1 << 16))):
        parts.append(part)
        size -= len(part)
    return b"".join(parts)


def contents_of(path: str) -> bytes:
    """Empty if the file cannot be read."""
    try:
        return Path(path).read_bytes()
    except OSError:
        return b""


def replace_file(path: str | Path, data: bytes, mode: int = 0o600) -> None:
    """Write a whole file or nothing, making private folders on the way."""
    folders.make_private(os.path.dirname(path))
    draft = f"{path}.{os.getpid()}.tmp"
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)


def digest(data: bytes) -> bytes:
    """Eight bytes that tell contents apart. Stored state is named by it, so it cannot change."""
    return _imp.source_hash(0, data)


def fingerprint(paths: Iterable[str | Path]) -> Fingerprint:
    """Changes whenever one of the files is edited or replaced. A missing file is an error."""
    statuses = map(os.stat, paths)
    return tuple((one.st_ino, one.st_size, one.st_mtime_ns, one.st_ctime_ns) for one in statuses)
