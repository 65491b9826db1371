"""Scratch entries that did not exist at the start, for which Landlock can have no rule.

A rule for the whole temp folder would open everyone's files there. So the supervisor, which is
outside the fence, does these calls itself. Any other call goes on, and Landlock decides it.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from remit.base.paths import is_within
from remit.sandbox.kernel import libc
from remit.sandbox.kernel.notifications import Call, Handler
from remit.sandbox.plan import Plan
from remit.sandbox.scratch import Scratch

_REMOVE_FOLDER = 0x200
_CREATE = os.O_CREAT | os.O_WRONLY | os.O_TRUNC


class Place(Struct, frozen=True):
    """A name in a folder that is held open, so that no swap can mislead the supervisor."""

    folder: int
    name: str
    path: str


class NewScratch(Struct):
    plan: Plan
    scratch: Scratch
    writable: list[str]
    entries: set[str] = set()  # those that this run has made or changed

    def handlers(self) -> dict[str, Handler]:
        """For all calls but `open` and `openat`, which serve another purpose too."""
        return {
            "creat": lambda call: self.open(call.path(0), _CREATE, call.integer(1), call),
            "mkdir": lambda call: self._make_folder(call.path(0), call.integer(1), call),
            "mkdirat": lambda call: self._make_folder(call.path(1, 0), call.integer(2), call),
            "unlink": lambda call: self._remove(call.path(0), 0),
            "rmdir": lambda call: self._remove(call.path(0), _REMOVE_FOLDER),
            "unlinkat": lambda call: self._remove(call.path(1, 0), call.integer(2)),
            "symlink": lambda call: self._link(call.path(1), call),
            "symlinkat": lambda call: self._link(call.path(2, 1), call),
            "rename": lambda call: self._move(call.path(0), call.path(1), 0),
            "renameat": lambda call: self._move(call.path(1, 0), call.path(3, 2), 0),
            "renameat2": lambda call: self._move(call.path(1, 0), call.path(3, 2), call.integer(4)),
        }

    def holds(self, path: str) -> bool:
        if not any(is_within(folder, path) for folder in self.scratch.folders):
            return False
        entry = self.scratch.entry_of(path)
        return bool(
            entry
            and (entry in self.entries or entry in self.plan.own_scratch or _is_free(entry))
            and self.plan.lasts(path, os.path.isdir(path))
        )

    def open(self, path: str, flags: int, mode: int, call: Call) -> int | None:
        follows = not flags & (os.O_NOFOLLOW | os.O_EXCL) and os.path.islink(path)
        with self._supervised(os.path.realpath(path) if follows else path) as place:
            if not place:
                return None
            if not (os.path.isfile(place.path) or (flags & os.O_CREAT and _is_free(place.path))):
                return None
            mode = _masked(mode, call)
            opened = os.open(place.name, flags | os.O_NOFOLLOW, mode, dir_fd=place.folder)
            try:
                if flags & (os.O_ACCMODE | os.O_CREAT):
                    self._note(place)
                return call.give(opened, flags & os.O_CLOEXEC)
            finally:
                os.close(opened)

    def record(self) -> None:
        if not self.scratch.is_shared:
            self.scratch.note_made(list(filter(os.path.lexists, self.entries)))

    def _make_folder(self, path: str, mode: int, call: Call) -> int | None:
        with self._supervised(path) as place:
            if not place:
                return None
            os.mkdir(place.name, _masked(mode, call), dir_fd=place.folder)
            return self._note(place)

    def _remove(self, path: str, flags: int) -> int | None:
        with self._supervised(path) as place:
            if not place:
                return None
            libc.call("unlinkat", place.folder, os.fsencode(place.name), flags)
            return self._note(place)

    def _link(self, path: str, call: Call) -> int | None:
        with self._supervised(path) as place:
            if not place:
                return None
            os.symlink(call.text(0), place.name, dir_fd=place.folder)
            return self._note(place)

    def _move(self, source: str, target: str, flags: int) -> int | None:
        with _place(source) as old, _place(target) as new:
            if not (old and new):
                return None
            ours = [place for place in (old, new) if not self._has_rule(place)]
            if not ours or not all(self._may_move(place.path) for place in ours):
                return None
            names = old.folder, os.fsencode(old.name), new.folder, os.fsencode(new.name)
            libc.call("renameat2", *names, flags)
            for place in ours:
                self._note(place)
            return 0

    @contextmanager
    def _supervised(self, path: str) -> Iterator[Place | None]:
        """None if the path is for Landlock to decide."""
        with _place(path) as place:
            yield place if place and not self._has_rule(place) and self.holds(place.path) else None

    def _may_move(self, path: str) -> bool:
        """A secret below a folder must not get a new path, by which it could be opened."""
        return self.holds(path) and not any(is_within(path, one) for one in self.plan.secrets)

    def _has_rule(self, place: Place) -> bool:
        """Whether Landlock lets entries be added and removed there."""
        parent = os.path.dirname(place.path)
        return any(
            is_within(one, parent) and self.scratch.entry_of(one) not in self.entries
            for one in self.writable
        )

    def _note(self, place: Place) -> int:
        if entry := self.scratch.entry_of(place.path):
            self.entries.add(entry)
        return 0


def _is_free(path: str) -> bool:
    return not os.path.lexists(path)


def _masked(mode: int, call: Call) -> int:
    """A new file's mode, less the caller's umask. The supervisor's own is 0."""
    mask = re.findall(rb"Umask:\s*(\d+)", Path(f"{call.caller}/status").read_bytes())
    return mode & 0o7777 & ~int(mask[0], 8)


@contextmanager
def _place(path: str) -> Iterator[Place | None]:
    """None if the path names no entry of an existing folder. The kernel then says why."""
    parent, name = os.path.split(path.rstrip("/"))
    folder = None
    with suppress(OSError):
        if name not in (".", ".."):
            folder = os.open(parent, os.O_PATH | os.O_DIRECTORY)
    if folder is None:
        yield None
        return
    try:
        yield Place(folder, name, os.path.join(os.readlink(f"/proc/self/fd/{folder}"), name))
    finally:
        os.close(folder)
