"""Searching folders for secret files, nested repositories and hosts' settings folders."""

import os
import re
import subprocess
from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from remit.base import folders
from remit.base.paths import PathRules, root_holding

# A mount hides one path, so secrets must be found first. These bounds keep the search quick.
PROJECT_ENTRIES = 15_000
OTHER_ENTRIES = 1_500
WRITTEN_ENTRIES = 300_000  # higher, because a file that is missed here can also be changed
_COST_OF_A_FOLDER = 10

# Installed or generated, and large. What looks like a key there is a package's test data.
NOT_SEARCHED = frozenset({
    ".cache", ".git", ".gradle", ".hypothesis", ".mypy_cache", ".next", ".nox", ".npm", ".tox",
    ".venv", "__pycache__", "node_modules", "site-packages", "target", "venv",
})  # fmt: skip
_WILDCARDS = re.compile(r"\[.*\]|\\.|[*?]")


class Survey(Struct, dict=True):
    """Collects the real paths of `secrets`, and as `landmarks` the entries with certain names."""

    landmark_names: frozenset[str] = frozenset()
    rules: list[PathRules] = []  # what any of them matches is a secret
    checkout: str | None = None  # what git tracks here, or in its other worktrees, is no secret
    secrets: set[str] = set()
    landmarks: set[str] = set()
    searched: set[str] = set()
    resolved: dict[str, str] = {}
    tracked: dict[str, set[str]] = {}  # by the top of each worktree

    def search(self, tops: Iterable[str], entries: int) -> None:
        """Look breadth first until about this many entries are seen. The tops are always read."""
        queue = list(tops)
        top_count = len(queue)
        for position, folder in enumerate(queue):
            if entries <= 0 and position >= top_count:
                return
            if folder not in self.searched:
                found = self._read(folder)
                entries -= _COST_OF_A_FOLDER + len(found)
                queue += [
                    entry.path
                    for entry in found
                    if entry.is_dir(follow_symlinks=False) and entry.name not in NOT_SEARCHED
                ]

    def add_fixed_places(self, folder: str) -> None:
        """The secrets that need no search, such as `~/.ssh`, as seen from a folder."""
        for rules in self.rules:
            for place in rules.fixed_starts(folder):
                self.add_if_secret(place)

    def add_if_secret(self, path: str) -> None:
        path = os.path.normpath(path)
        matching = [rules for rules in self.rules if rules.matches(path)]
        if not matching or not os.path.exists(path):
            return
        real = self._real(path)
        if not os.path.isdir(real):
            if not self._is_tracked(real):
                self.secrets.add(real)
        # `.env` is also a usual name for a Python environment.
        elif any(os.path.exists(real + sign) for sign in ("/pyvenv.cfg", "/conda-meta")):
            return
        elif self._is_tracked(real + "/") or all(one.exceptions_below(path) for one in matching):
            self._add_entries(path)
        else:
            self.secrets.add(real)

    def _real(self, path: str) -> str:
        """As `realpath`, but each folder on the way is resolved only once."""
        if path not in self.resolved:
            folder, name = os.path.split(path)
            is_plain = name and not os.path.islink(path)
            real = os.path.join(self._real(folder), name) if is_plain else os.path.realpath(path)
            self.resolved[path] = real
        return self.resolved[path]

    def _add_entries(self, folder: str) -> None:
        """Of a secret folder that has to show something."""
        for entry in folders.entries(folder):
            if entry.is_symlink() and os.path.isdir(entry):  # which could lead in a circle
                self.secrets.add(os.path.realpath(entry.path))
            else:
                self.add_if_secret(entry.path)

    def _read(self, folder: str) -> list[os.DirEntry[str]]:
        self.searched.add(folder)
        found = folders.entries(folder)
        starts, endings = self._clues
        for entry in found:
            name = entry.name.lower()
            if name.endswith(endings) or name.startswith(starts):
                self.add_if_secret(entry.path)
            if name in self.landmark_names:
                self.landmarks.add(entry.path)
        return found

    @cached_property
    def _clues(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Each secret name starts or ends with one of these, which spares most files the rules."""
        starts, endings = [], []
        for text in (text for rules in self.rules for text in rules.patterns if text[:1] != "!"):
            pieces = _WILDCARDS.split(text.lower().removesuffix("/**").rstrip("/").split("/")[-1])
            if pieces[-1]:
                endings.append(pieces[-1])
            else:
                starts.append(pieces[0])
        return tuple(starts), tuple(endings)

    def _is_tracked(self, path: str) -> bool:
        """With a final slash, whether anything below the folder is."""
        top = self.checkout and root_holding(self.checkout, path)
        if not (top and path.startswith(top + "/")):
            return False
        if top not in self.tracked:
            self.tracked[top] = _tracked_files(top)
        name = path.removeprefix(top + "/")
        if name.endswith("/"):
            return any(tracked.startswith(name) for tracked in self.tracked[top])
        return name in self.tracked[top]


def _tracked_files(top: str) -> set[str]:
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--recurse-submodules"]
    try:
        listed = subprocess.run(command, cwd=top, stdin=subprocess.DEVNULL, capture_output=True)
    except OSError:
        return set()
    return set(os.fsdecode(listed.stdout).split("\0"))
