"""What one `remit run` shows, hides and keeps, whichever backend carries it out."""

import os
import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from remit.base import folders
from remit.base.paths import PathRules, is_within
from remit.base.repository import ancestors
from remit.model.protected import Protected
from remit.sandbox.scratch import Scratch
from remit.sandbox.survey import NOT_SEARCHED

MOVED_CACHE = "remit-moved-"  # starts the name of a cache in the temp folder, which must not last
# What tools keep in the temp folder for themselves. Every run shares these names, and some are
# caches keyed by file times, so they do not last.
_TOOLS_OWN = re.compile(
    r"/(pytest-of-|jest(_|$)|node-compile-cache|v8-compile-cache|hsperfdata_|tsx-\d|uv-.*lock)[^/]*$"
)
_PATH_IN_SCRIPT = re.compile(r"(?<![\w.])/[\w@%+./-]{2,400}")


class Plan(Struct, frozen=True, kw_only=True):
    """All paths are real ones, but for `inputs`."""

    command: list[str]
    folder: str
    environment: dict[str, str]
    network: bool

    home: str
    project: str
    git_folders: list[str]
    caches: list[str]  # of tools, where a variable has moved them
    inputs: list[str]  # existing paths that the command names or is likely to want

    writes: list[str] = []
    folders_to_make: list[str] = []  # missing paths that `--write` spelled with a final slash
    secrets: frozenset[str] = frozenset()
    protected: Protected
    protected_paths: list[str]  # both as spelled and as resolved
    landmarks: frozenset[str] = frozenset()  # the `.git` and settings folders that the survey met
    surveyed: frozenset[str] = frozenset()  # the folders that it read in the written paths
    unset: list[str] = []  # the secret variables that are left out of `environment`

    for_role: bool = False  # only then are the rest filled in
    write_rules: list[PathRules] = []  # what all of them match lasts, as well as `writes`
    sifted: list[str] = []  # folders in which the rules match only some paths, and missing paths
    scratch: Scratch | None = None
    own_scratch: list[str] = []  # the existing entries that may be changed
    others_temp: frozenset[str] = frozenset()  # the rest of the existing entries
    cache_copies: list[str] = []  # folders to write in place, although Remit's cache holds them

    @property
    def project_folders(self) -> list[str]:
        """The project, and git's folders where they lie outside it, as in a linked worktree."""
        return outermost([self.project, *self.git_folders])

    @property
    def paths_in_command(self) -> list[str]:
        """What looks like an absolute path in its words, which may be whole scripts."""
        return [path for word in self.command for path in _PATH_IN_SCRIPT.findall(word)]

    def lasts(self, path: str, is_folder: bool) -> bool:
        """Whether a change to the path is kept. Git's state never is: a role's `git` governs it."""
        if self._is_granted(path):
            is_frozen = self.is_git_state(path)
        elif self.is_scratch(path):
            is_frozen = False  # no role's `git` speaks of a repository that the command made
        else:
            return False
        return (
            not (is_frozen or self.protected.covers(path) or self.is_secret(path))
            # A file or link must not take the place of a folder that protected paths go through.
            and (is_folder or not self._leads_to_protected(path))
        )

    def may_last_below(self, folder: str) -> bool:
        """Whether a folder, even one that does not last itself, may hold something that does."""
        return self.is_scratch(folder) or (
            bool(self.write_rules)
            and all(rules.may_match_below(folder) for rules in self.write_rules)
            and not self.is_git_state(folder)
        )

    def writable_below(self, folder: str) -> Iterator[str]:
        """For a backend that writes in place: the existing files and whole folders that last."""
        for entry in folders.entries(folder):
            path, is_folder = entry.path, entry.is_dir(follow_symlinks=False)
            lasts = not entry.is_symlink() and self.lasts(path, is_folder)
            if lasts and not (is_folder and self._must_be_sifted(path)):
                yield path
            elif is_folder and (
                lasts or (entry.name not in NOT_SEARCHED and self.may_last_below(path))
            ):
                yield from self.writable_below(path)

    def is_scratch(self, path: str) -> bool:
        entry = self.scratch and self.scratch.entry_of(path)
        return bool(entry and entry not in self.others_temp and not is_tools_own(entry))

    def is_shared_scratch(self, path: str) -> bool:
        return bool(self.scratch and self.scratch.is_shared and self.is_scratch(path))

    def holds_protected(self, folder: str) -> bool:
        """Whether something below the folder must not be changed or made."""
        return (
            self._leads_to_protected(folder)
            or self.protected.has_place_below(folder)
            or any(is_within(folder, path) for path in (*self.landmarks, *self.git_folders))
        )

    def is_secret(self, path: str) -> bool:
        return not self.secrets.isdisjoint(ancestors(path))

    def is_git_state(self, path: str) -> bool:
        return ".git" in path.casefold().split("/") or any(
            is_within(folder, path) for folder in self.git_folders
        )

    def _is_granted(self, path: str) -> bool:
        return any(is_within(written, path) for written in self.writes) or (
            bool(self.write_rules) and all(rules.matches(path) for rules in self.write_rules)
        )

    def _must_be_sifted(self, folder: str) -> bool:
        return self.holds_protected(folder) or any(
            rules.exceptions_below(folder) for rules in self.write_rules
        )

    def _leads_to_protected(self, path: str) -> bool:
        return os.path.basename(path).casefold() in self.protected.by_name or any(
            is_within(path, protected) for protected in self.protected_paths
        )


def is_tools_own(entry: str) -> bool:
    return bool(_TOOLS_OWN.search(entry)) or os.path.basename(entry).startswith(MOVED_CACHE)


def outermost(paths: Iterable[str]) -> list[str]:
    """Each path once, in order, but for those below another."""
    unique = dict.fromkeys(paths)
    above = tuple(path.rstrip("/") + "/" for path in unique if not os.path.isfile(path))
    return [path for path in unique if path == "/" or not path.startswith(above)]
