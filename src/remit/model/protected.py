"""The files that no restricted role may change, because they hold the limits themselves."""

import glob
import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from msgspec import Struct

from remit.base import folders, globs, paths, repository

# In a git folder. The last two are the pointers by which a linked worktree finds the first three.
GIT_FILES = ("config", "config.worktree", "hooks", "commondir", "gitdir")


def own_and_gits_paths(root: str, home: str) -> list[str]:
    """What is protected whichever host runs."""
    found = [home + "/.gitconfig", home + "/.config/git/config"]
    found += [folders.PACKAGE, folders.state(), folders.cache()]
    if worktree := repository.worktree_of(root):
        found += [f"{worktree.common_folder}/{name}" for name in GIT_FILES[:3]]
    return found


def existing(folder: str, patterns: Iterable[str]) -> list[str]:
    """The paths in a host's folder that its patterns of `by_name` match."""
    found = (glob.glob(pattern, root_dir=folder, include_hidden=True) for pattern in patterns)
    return [f"{folder}/{name}" for names in found for name in names]


class Protected(Struct, dict=True):
    """Letter case is ignored, as many disks ignore it. A folder covers all that is below it.

    `paths` are this project's and this user's, existing or not. `by_name` holds in any project,
    since the next session may start there: for the name of a host's folder, the paths in it.
    In both, a `*` between slashes stands for any one name.
    """

    paths: list[str]
    by_name: Mapping[str, tuple[str, ...]]

    @cached_property
    def spellings(self) -> set[str]:
        """Each path as it is written, and where it leads."""
        return {*self.paths, *paths.resolve_all(self.paths)}

    def covers(self, path: str) -> bool:
        folded = path.casefold()
        return (
            _is_gits(folded.split("/"))
            or any(paths.is_within(protected.casefold(), folded) for protected in self.spellings)
            or 0 in self._names_left(folded)
        )

    def has_place_below(self, path: str) -> bool:
        """Whether a folder or link put here could bring along files that are protected by name."""
        return any(self._names_left(path.casefold()))

    def brought_by(self, tree: str, place: str) -> str | None:
        """A protected path that what is now at `tree` would make, or link to, if put at `place`."""
        if self.covers(place):
            return place
        if not self.has_place_below(place):
            return None
        if os.path.islink(tree) or not os.access(tree, os.R_OK):
            return place
        names = os.listdir(tree) if os.path.isdir(tree) else []
        found = (self.brought_by(f"{tree}/{name}", f"{place}/{name}") for name in names)
        return next(filter(None, found), None)

    def found_below(self, folder: str, only_named: str | None = None) -> str | None:
        """A protected path that a change to the whole folder, or to those names in it, reaches."""
        folded = folder.casefold()
        patterns = self.by_name.get(os.path.basename(folded), ())
        for protected in sorted({*self.spellings, *existing(folder, patterns)}):
            names = paths.names_below(folded, protected.casefold())
            if names is None or not os.path.lexists(protected):
                continue
            names += [name for _, _, files in os.walk(protected) for name in files]
            if only_named is None or any(
                globs.name_matches(only_named.casefold(), name.casefold())
                for name in (os.path.basename(folded), *names)
            ):
                return protected
        return None

    def _names_left(self, folded: str) -> Iterator[int]:
        """For each pattern that the path follows, how many of its names are still to come."""
        names = folded.split("/")
        pairs = [
            (below, f"*/{rest}")
            for folder, star, rest in (path.casefold().partition("/*/") for path in self.spellings)
            if star and (below := paths.names_below(folder, folded)) is not None
        ]
        for at, name in enumerate(names):
            pairs += [(names[at + 1 :], pattern) for pattern in self.by_name.get(name, ())]
        for given, pattern in pairs:
            wanted = pattern.split("/")
            if all(want in (name, "*") for name, want in zip(given, wanted, strict=False)):
                yield max(len(wanted) - len(given), 0)


def _is_gits(names: list[str]) -> bool:
    for at, name in enumerate(names):
        if name == ".git":
            below = names[at + 1 :]
            is_nested = below[:1] in (["modules"], ["worktrees"])
            inside = below[2:] if is_nested else below[:1]
            if not below or any(part in GIT_FILES for part in inside):
                return True
    return False
