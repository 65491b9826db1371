"""The private folder in which a run's replaced, conflicting and discarded files are saved."""

import os
import shutil
import stat
import tempfile
import time
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from msgspec import Struct, field

from remit.base import folders
from remit.sandbox.overlay import Change

DAYS = 14
BYTES = 1 << 30
_SPARED_SECONDS = 3600  # so that one large run cannot push out what the user was just told of
_SIZE_FILE = "size"


class Shelf(StrEnum):
    REPLACED = "replaced"  # real files that the command's changes replaced or removed
    UNAPPLIED = "unapplied"  # the command's versions that could not take their place
    DISCARDED = "discarded"


def _new_folder() -> str:
    top = f"{folders.state()}/saved-v1"
    if not folders.can_write_in(top):  # as inside another sandbox
        with suppress(OSError):
            top = f"{tempfile.gettempdir()}/remit-saved-v1-{os.urandom(8).hex()}"
    return f"{top}/{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(3).hex()}"


class Saved(Struct):
    """A file lies under its whole path, as in `replaced/home/me/app/a.py`."""

    folder: str = field(default_factory=_new_folder)
    paths: dict[Shelf, list[str]] = {}

    def place(self, shelf: Shelf, path: str) -> str:
        return f"{self.folder}/{shelf}{path}"

    def add_real_file(self, path: str) -> None:
        """A second name takes no room, and still gets what an open descriptor writes later."""
        place = self._prepare(Shelf.REPLACED, path)
        if os.lstat(path).st_nlink == 1:  # through another name, the saved file could be changed
            with suppress(OSError):  # as on another file system
                os.link(path, place, follow_symlinks=False)
        if not os.path.lexists(place):
            _copy_whole(path, place)
        self.paths.setdefault(Shelf.REPLACED, []).append(path)

    def add_version(self, shelf: Shelf, change: Change) -> None:
        copy_version(change, self._prepare(shelf, change.path))
        self.paths.setdefault(shelf, []).append(change.path)

    def prune(self) -> None:
        """Remove the runs that are too old, and the oldest of those that take too much room."""
        total = 0
        runs = [(run.stat().st_mtime, run) for run in Path(self.folder).parent.iterdir()]
        for changed, run in sorted(runs, reverse=True):
            total += _size(run)
            age = time.time() - changed
            is_surplus = age > DAYS * 86400 or (total > BYTES and age > _SPARED_SECONDS)
            if is_surplus and run != Path(self.folder):
                shutil.rmtree(run, ignore_errors=True)

    def close(self) -> None:
        if self.paths:
            with suppress(OSError):  # the disk may be full, or another run may be pruning
                Path(self.folder, _SIZE_FILE).write_text(str(_size(Path(self.folder))))
                self.prune()

    def _prepare(self, shelf: Shelf, path: str) -> str:
        place = self.place(shelf, path)
        folders.make_private(os.path.dirname(place))
        return place


def copy_version(change: Change, place: str) -> None:
    """Copy the command's version of a file or link to a new path."""
    if not change.inside or stat.S_ISLNK(change.inside.st_mode):
        _copy_whole(change.source, place)
        return
    os.chmod(change.source, 0o600)  # the command may have closed it
    for name in os.listxattr(change.source) if hasattr(os, "listxattr") else ():
        if name.startswith("user.overlay."):  # the kernel's own notes
            os.removexattr(change.source, name)
    _copy_whole(change.source, place)
    os.chmod(place, stat.S_IMODE(change.inside.st_mode))


def _copy_whole(source: str, place: str) -> None:
    try:
        shutil.copy2(source, place, follow_symlinks=False)
    except OSError:
        Path(place).unlink(missing_ok=True)
        raise


def _size(run: Path) -> int:
    try:
        return int((run / _SIZE_FILE).read_text())
    except (OSError, ValueError):  # the run is still going, or was killed
        return sum(path.lstat().st_size for path in run.rglob("*"))
