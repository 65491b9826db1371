"""What a finished command changed, read from the layers that took its writes.

The kernel puts a file in an overlay's upper folder only when the command changes it, and leaves a
mark there for each removal. So nothing that others do meanwhile is taken for the command's work.
"""

import filecmp
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress

from msgspec import Struct, field

from remit.base import folders
from remit.base.paths import is_within
from remit.sandbox.in_place import Listing
from remit.sandbox.period import Period

Status = os.stat_result | None  # None where nothing is at the path


class Layer(Struct, frozen=True):
    top: str  # a folder, as the command saw it
    upper: str  # where its writes went. For a temp folder that is no mount, the same path.


class Change(Struct, frozen=True):
    """A path as the command left it, and as it really is. A folder may only lead to changes."""

    path: str
    source: str  # where the command's version is
    inside: Status
    outside: Status
    is_uncertain: bool = False  # the real one may have come with a folder, during the run
    is_renewed: bool = False  # the command removed a folder above it

    @property
    def is_touched(self) -> bool:
        """Whether the two versions differ in their times."""
        inside, outside = self.inside, self.outside
        return bool(inside and outside and inside.st_mtime_ns != outside.st_mtime_ns)


class Overlay(Struct, frozen=True):
    """The sandbox's files, which stay readable after its last process has ended."""

    layers: list[Layer]
    period: Period
    kept: list[str] = []  # the written paths, which are to be copied back
    watched: list[str] = []  # the project's folders, whose other changes are to be reported
    in_place: Listing = field(default_factory=Listing)
    prepared: frozenset[str] = frozenset()  # what Remit itself put in the layers
    memory: str | None = None  # the file system that holds the layers

    def changes(self, layer: Layer, enters: Callable[[Change], bool]) -> Iterator[Change]:
        """Folders come before what they hold. What `enters` refuses is given, but not opened."""
        inside = status_of(layer.upper + "/")
        outside = None if layer.upper == layer.top else status_of(layer.top)
        waiting = self._children(Change(layer.top, layer.upper, inside, outside), is_top=True)
        while waiting:
            yield (change := waiting.pop())
            if enters(change):
                waiting += self._children(change)

    def is_near_kept(self, path: str) -> bool:
        """Whether it lies in a kept path, or leads to one."""
        return any(is_within(kept, path) or is_within(path, kept) for kept in self.kept)

    def is_contested(self, change: Change) -> bool:
        """Whether someone else may have changed the real path too."""
        outside = change.outside
        return outside is not None and (change.is_uncertain or self.period.saw_change(outside))

    def _children(self, folder: Change, *, is_top: bool = False) -> list[Change]:
        """In reverse order of name."""
        written = _names_in_layer(folder.source) if is_folder(folder.inside) else set()
        is_renewed = folder.is_renewed or not is_folder(folder.inside) or _is_opaque(folder.source)
        real, is_uncertain = None, False
        if is_folder(folder.outside) and folder.outside:
            real = [entry.name for entry in folders.entries(folder.path)] if is_renewed else []
            doubt = self.period.saw_change if is_renewed else self.period.saw_move
            is_uncertain = folder.is_uncertain or (not is_top and doubt(folder.outside))
        children = []
        for name in sorted(written.union(real or ()), reverse=True):
            path, source = f"{folder.path}/{name}", f"{folder.source}/{name}"
            inside = status_of(source) if name in written else None
            if inside and _is_whiteout(inside):
                inside = None
            if inside and folder.inside and self._is_not_written(path, inside, folder.inside):
                continue
            outside = None if real is None else status_of(path)
            if inside or outside:
                children.append(Change(path, source, inside, outside, is_uncertain, is_renewed))
        return children

    def _is_not_written(self, path: str, inside: os.stat_result, parent: os.stat_result) -> bool:
        """True of another mount, and of the empty file that stands for a secret."""
        is_stand_in = path in self.prepared and not is_folder(inside) and inside.st_size == 0
        return is_stand_in or inside.st_dev != parent.st_dev


def is_folder(status: Status) -> bool:
    return status is not None and stat.S_ISDIR(status.st_mode)


def is_file_or_link(status: Status) -> bool:
    return status is not None and (stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode))


def has_same_contents(change: Change) -> bool:
    """Whether both versions are files with the same mode and bytes, or links to the same place."""
    inside, outside = change.inside, change.outside
    if not (inside and outside and inside.st_mode == outside.st_mode):
        return False
    with suppress(OSError):
        if stat.S_ISLNK(inside.st_mode):
            return os.readlink(change.source) == os.readlink(change.path)
        return filecmp.cmp(change.source, change.path, shallow=False)
    return False


def status_of(path: str) -> Status:
    try:
        return os.lstat(path)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return None


def _is_whiteout(status: os.stat_result) -> bool:
    """The kernel's mark for a removed path."""
    return stat.S_ISCHR(status.st_mode) and status.st_rdev == 0


def _is_opaque(folder: str) -> bool:
    """The kernel's mark on a folder that was made in the place of a removed one."""
    try:
        return hasattr(os, "getxattr") and os.getxattr(folder, "user.overlay.opaque") == b"y"
    except OSError:
        return False


def _names_in_layer(folder: str) -> set[str]:
    if not os.access(folder, os.R_OK | os.X_OK):  # the command may have closed it
        os.chmod(folder, 0o700)
    return set(os.listdir(folder))
