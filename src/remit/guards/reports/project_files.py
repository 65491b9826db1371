"""Looking up the paths that an agent writes in prose, which are often partial."""

import os
import unicodedata
from collections import deque
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from remit.base.folders import entries

MOST_ENTRIES = 200_000
_MOST_BYTES = 20_000_000
_DEPENDENCIES = frozenset({".venv", "node_modules", "target", "vendor", "venv"})


class _Index(NamedTuple):
    by_name: dict[str, list[str]]
    folders: set[str]
    extensions: set[str]
    is_whole: bool


class ProjectFiles:
    """`tops` are the agent's checkout and the project; `folder` is where the agent stands."""

    def __init__(self, tops: list[str], folder: str) -> None:
        self.tops = list(dict.fromkeys(os.path.realpath(top) for top in tops))
        self._starts = [folder, *self.tops]
        self._lengths: dict[str, int] = {}

    def inside(self, path: str) -> str | None:
        """An absolute path, made relative to the project. None if it lies outside."""
        for spelling in (os.path.normpath(path), os.path.realpath(path)):
            for top in self.tops:
                if spelling.startswith(top + "/"):
                    return spelling[len(top) + 1 :]
        return None

    def has(self, path: str, line: int) -> bool:
        """Whether some file that the path could mean exists and reaches this line."""
        if any(not line or self._length(found) >= line for found in self._exact(path)):
            return True
        if any(not line or self._length(found) >= line for found in self._partial(path)):
            return True
        return not self._index.is_whole and not ("/" in path and self._exact(path))

    def length(self, path: str) -> int | None:
        """The lines of the longest such file. None if there is none."""
        return max(map(self._length, self._exact(path) + self._partial(path)), default=None)

    def has_folder(self, name: str) -> bool:
        return _folded(name) in self._index.folders

    def has_extension(self, extension: str) -> bool:
        return extension in self._index.extensions

    def _exact(self, path: str) -> list[str]:
        return list(filter(os.path.lexists, (os.path.join(start, path) for start in self._starts)))

    def _partial(self, path: str) -> list[str]:
        """The files whose path ends in this one. Prose cuts a path short at a space."""
        ending = _folded(path)
        while ending.startswith("../"):
            ending = ending[3:]
        endings = [ending]
        if ending.endswith(".js"):  # how TypeScript spells an import
            endings += [ending[:-2] + "ts", ending[:-2] + "tsx"]
        return [
            found
            for ending in endings
            for found in self._index.by_name.get(ending.replace(" ", "/").rpartition("/")[2], ())
            if _folded(found).endswith(("/" + ending, " " + ending))
        ]

    def _length(self, path: str) -> int:
        """A file that cannot be counted is taken to be long enough."""
        if path not in self._lengths:
            self._lengths[path] = 10**9
            with suppress(OSError):
                if os.path.isfile(path) and os.path.getsize(path) <= _MOST_BYTES:
                    with open(path, "rb") as file:
                        self._lengths[path] = len(file.read().splitlines())
        return self._lengths[path]

    @cached_property
    def _index(self) -> _Index:
        """Made only when a path is not found as written. Dependencies come last."""
        by_name: dict[str, list[str]] = {}
        folders: set[str] = set()
        extensions: set[str] = set()
        own, others = deque(self.tops), deque[str]()
        left = MOST_ENTRIES
        while left > 0 and (queue := own or others):
            for entry in entries(queue.popleft()):
                left -= 1
                name = _folded(entry.name)
                by_name.setdefault(name.rpartition(" ")[2], []).append(entry.path)
                is_folder = entry.is_dir(follow_symlinks=False)
                if is_folder and name != ".git":
                    (others if name in _DEPENDENCIES else queue).append(entry.path)
                if queue is own and is_folder:
                    folders.add(name)
                elif queue is own:
                    extensions.add(name.rpartition(".")[2])
        return _Index(by_name, folders, extensions, is_whole=not own)


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).lower()
