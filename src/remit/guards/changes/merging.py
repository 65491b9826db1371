"""Three-way merges of whole files: contents, mode and existence."""

import tempfile
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from remit.base import git
from remit.ledger.changes.store import LINK, Store, Version, blob_name

Value = TypeVar("Value")


class ConflictError(Exception):
    """Both sides changed the same thing."""


class File(Struct, frozen=True):
    """A version with its contents at hand. A link's are its target."""

    mode: str
    data: bytes
    permissions: int | None = None

    @property
    def version(self) -> Version:
        return Version(self.mode, blob_name(self.data), permissions=self.permissions)


def load(version: Version | None, store: Store) -> File | None:
    return File(version.mode, store.read(version), version.permissions) if version else None


def merge(base: File | None, ours: File | None, theirs: File | None) -> File | None:
    """Ours, with the change from base to theirs."""
    if base and ours and theirs:
        mode = _choose(base.mode, ours.mode, theirs.mode)
        changes_permissions = base.mode != theirs.mode or (
            base.permissions is not None and theirs.permissions not in (None, base.permissions)
        )
        permissions = (theirs if changes_permissions else ours).permissions
        try:
            return File(mode, _choose(base.data, ours.data, theirs.data), permissions)
        except ConflictError:
            if LINK in (base.mode, ours.mode, theirs.mode):
                raise
        return File(mode, _merge_lines(base.data, ours.data, theirs.data), permissions)
    keys = [file and (file.mode, file.data) for file in (base, ours, theirs)]
    return ours if _choose(*keys) == keys[1] else theirs


def _choose(base: Value, ours: Value, theirs: Value) -> Value:
    if theirs in (base, ours):
        return ours
    if ours == base:
        return theirs
    raise ConflictError


def _merge_lines(base: bytes, ours: bytes, theirs: bytes) -> bytes:
    with tempfile.TemporaryDirectory(prefix="remit-") as folder:
        for name, data in (("ours", ours), ("base", base), ("theirs", theirs)):
            Path(folder, name).write_bytes(data)
        git.create(folder)
        with git.private(folder).started("merge-file", "-p", "ours", "base", "theirs") as process:
            merged = git.output(process, worst_status=255)
    if process.returncode:  # the number of conflicts, or 255 for a binary file
        raise ConflictError
    return merged
