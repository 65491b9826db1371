"""Copying the changes that last from the overlay to the real files.

Wherever this stops, nothing is lost. A real file is saved before it is replaced or removed, a new
version takes its place whole, and removals wait until all has been written.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from remit.base.paths import is_within
from remit.sandbox.overlay import (
    Change,
    Overlay,
    Status,
    has_same_contents,
    is_file_or_link,
    is_folder,
    status_of,
)
from remit.sandbox.plan import Plan
from remit.sandbox.saved import Saved, Shelf, copy_version


class ConflictError(Exception):
    """Someone else changed the real path too."""


class CopyBack(Struct):
    overlay: Overlay
    plan: Plan
    saved: Saved
    contested: set[str] = set()  # the paths that others may have changed during the run
    conflicts: list[str] = []
    failures: dict[str, str] = {}  # the reason for each path
    lost: list[str] = []  # the command's versions that could be neither applied nor saved
    removes_files: bool = False
    holds_back_removals: bool = False

    def run(self) -> None:
        # All is looked at before anything is written, since writing renews the real ctimes.
        changes = list(self._to_apply())
        self.contested = {change.path for change in changes if self.overlay.is_contested(change)}
        removals = [change for change in reversed(changes) if not change.inside]
        self.removes_files = any(
            is_file_or_link(change.outside) and not is_file_or_link(change.inside)
            for change in changes
        )
        for change in changes:
            if change.inside:
                with self._attempt(change):
                    self._write(change, removals)
        if self.conflicts or self.failures:  # a removal may be the second half of a move
            self.holds_back_removals = bool(removals)
        else:
            self._remove_all(removals)
        unapplied = {*self.conflicts, *self.failures}
        for change in reversed(changes):
            if is_folder(change.inside) and change.path not in unapplied:
                with self._attempt(change):
                    self._set_mode(change)

    def _to_apply(self) -> Iterator[Change]:
        overlay = self.overlay
        for layer in overlay.layers:
            if overlay.is_near_kept(layer.top):
                for change in overlay.changes(layer, lambda one: overlay.is_near_kept(one.path)):
                    if not self._is_settled(change) and is_copied_back(change, overlay, self.plan):
                        yield change

    def _is_settled(self, change: Change) -> bool:
        """Whether the real path needs nothing done."""
        inside, outside = change.inside, change.outside
        if inside and is_folder(inside):
            is_remits = change.path in self.overlay.prepared and not outside
            return is_remits or bool(outside and inside.st_mode == outside.st_mode)
        if inside and not is_file_or_link(inside):  # a socket or a pipe
            return True
        needs_time = change.is_touched and not self.overlay.is_contested(change)
        return not needs_time and has_same_contents(change)

    @contextmanager
    def _attempt(self, change: Change) -> Iterator[None]:
        """If a change cannot be made, the command's version is saved, and the others go on."""
        try:
            yield
            return
        except ConflictError:
            self.conflicts.append(change.path)
        except OSError as error:
            self.failures[change.path] = error.strerror or str(error)
        if is_file_or_link(change.inside):
            try:
                self.saved.add_version(Shelf.UNAPPLIED, change)
            except OSError:
                self.lost.append(change.path)

    def _write(self, change: Change, removals: list[Change]) -> None:
        path, outside = change.path, change.outside
        _require_no_link_above(path)
        if is_folder(change.inside):
            if outside and not is_folder(outside):
                self._remove(change)
            os.makedirs(path, exist_ok=True)
            return
        if path in self.contested:
            raise ConflictError
        os.makedirs(os.path.dirname(path), exist_ok=True)
        draft = Path(path).with_name(f".remit-{os.urandom(4).hex()}.tmp")
        try:
            copy_version(change, str(draft))
            if is_folder(outside):
                self._remove_all([one for one in removals if is_within(path, one.path)])
                os.rmdir(path)
            elif outside:
                self._save_unchanged(change)
            elif os.path.lexists(path):
                raise ConflictError
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    def _remove_all(self, removals: list[Change]) -> None:
        for change in removals:
            with self._attempt(change):
                self._remove(change)

    def _remove(self, change: Change) -> None:
        """A folder stays if it still holds something: a protected file, or someone else's."""
        path = change.path
        if not os.path.lexists(path):
            return
        _require_no_link_above(path)
        if is_folder(change.outside):
            with suppress(OSError):
                os.rmdir(path)
            return
        if path in self.contested:
            raise ConflictError
        self._save_unchanged(change)
        os.unlink(path)

    def _save_unchanged(self, change: Change) -> None:
        """Save the real file unless it is empty, and make sure that it has not changed since."""
        if change.outside and change.outside.st_size:
            self.saved.add_real_file(change.path)
        if _version(status_of(change.path)) != _version(change.outside):
            raise ConflictError

    def _set_mode(self, change: Change) -> None:
        if is_folder(change.outside) and change.path in self.contested:
            raise ConflictError
        if change.inside and is_folder(status_of(change.path)):
            os.chmod(change.path, stat.S_IMODE(change.inside.st_mode))


def is_copied_back(change: Change, overlay: Overlay, plan: Plan) -> bool:
    is_link = change.inside and stat.S_ISLNK(change.inside.st_mode)
    if is_link and plan.protected.has_place_below(change.path):
        return False
    return any(is_within(kept, change.path) for kept in overlay.kept) and plan.lasts(
        change.path, is_folder(change.inside or change.outside)
    )


def _require_no_link_above(path: str) -> None:
    """A link on the way, whoever made it, must not choose what is written."""
    folder = os.path.dirname(path)
    if os.path.realpath(folder) != folder:
        raise ConflictError


def _version(status: Status) -> tuple[int, ...] | None:
    """Without the ctime, which saving the file renews."""
    return status and (status.st_ino, status.st_mode, status.st_size, status.st_mtime_ns)
