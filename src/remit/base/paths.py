"""Resolving paths, and matching them against patterns in the policy's syntax."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import takewhile

from msgspec import Struct

from remit.base import globs, repository


def resolve(path: str, *, follows_link: bool = True) -> str:
    """Where an absolute path really leads, whether or not anything is there yet."""
    folder, name = os.path.split(path)
    if follows_link or name in ("", ".", ".."):
        return os.path.realpath(path)
    return os.path.join(os.path.realpath(folder), name)


def spellings(path: str, *, follows_link: bool = True) -> list[str]:
    """A path by its name, then by where it leads. Either can give a secret away."""
    return list(dict.fromkeys((os.path.normpath(path), resolve(path, follows_link=follows_link))))


def resolve_all(paths: Iterable[str]) -> Iterator[str]:
    """As `resolve`, for many paths that share a few folders."""
    real_folder = cache(os.path.realpath)
    for path in paths:
        folder, name = os.path.split(path)
        leads_away = name in ("", ".", "..") or os.path.islink(path)
        yield os.path.realpath(path) if leads_away else os.path.join(real_folder(folder), name)


def names_below(folder: str, path: str) -> list[str] | None:
    """The names that lead from a folder down to a path. None if the path is elsewhere."""
    if path == folder:
        return []
    prefix = folder.rstrip("/") + "/"
    return path[len(prefix) :].split("/") if path.startswith(prefix) else None


def is_within(folder: str, path: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def root_holding(root: str, path: str) -> str:
    """The project root's counterpart in the worktree that holds a path; else the root itself."""
    own = repository.worktree_of(root)
    for folder in repository.ancestors(_existing_part(path)) if own else ():
        other = repository.worktree_at(folder)
        if own and other and other.common_folder == own.common_folder:
            return folder.rstrip("/") + root[len(own.top.rstrip("/")) :] or "/"
    return root


def _existing_part(path: str) -> str:
    """Found from the top down, so that a long path which leads nowhere costs nothing."""
    folder = "/"
    for name in path.split("/"):
        if not os.path.isdir(deeper := os.path.join(folder, name)):
            break
        folder = deeper
    return folder


class Pattern(Struct, frozen=True):
    """One line of gitignore syntax, with `~/` for home and `//` for an absolute path."""

    text: str
    negated: bool
    start: str | None  # the folder that `parts` count from, or None for the project root
    parts: list[str]
    clue: str  # text that each matching path holds, in folded case

    def follow(self, names: list[str], fold_case: bool) -> tuple[bool, bool]:
        """Whether the names, or a folder on their way, match; and whether more names could."""
        parts = [part.casefold() for part in self.parts] if fold_case else self.parts
        if len(parts) == 2 and parts[0] == "**" != parts[1]:  # a bare name, as most secrets are
            return any(globs.name_matches(parts[1], name) for name in reversed(names)), True
        places = _past_stars(parts, {0})  # how many parts the names so far can have used up
        for name in names:
            if len(parts) in places or not places:
                break
            matching = [at for at in places if globs.name_matches(parts[at], name)]
            places = _past_stars(parts, {at if parts[at] == "**" else at + 1 for at in matching})
        return len(parts) in places, bool(places)


def _past_stars(parts: list[str], places: set[int]) -> set[int]:
    """`**` also matches no name at all."""
    for at, part in enumerate(parts):
        if part == "**" and at in places:
            places.add(at + 1)
    return places


def _is_plain(part: str) -> bool:
    return not globs.has_wildcard(part)


@lru_cache(maxsize=1024)
def _parse(text: str, root: str, home: str) -> Pattern:
    body = text.removeprefix("!")
    parts = [part for part in body.split("/") if part not in ("", ".")]
    start = None
    if body.startswith("//"):
        start = "/"
    elif body.partition("/")[0] == "~":
        start, parts = home, parts[1:]
    elif parts[:1] == [".."]:
        start = root
    elif parts and "/" not in body.rstrip("/"):
        parts.insert(0, "**")
    while start is not None and parts and not globs.has_wildcard(parts[0]):
        start = os.path.join(start, parts.pop(0))
    ending = body.rstrip("/*").rpartition("/")[2].rpartition("*")[2].lstrip("!")
    is_literal = not globs.has_wildcard(ending) and ending not in ("~", ".", "..")
    return Pattern(text, body != text, start, parts, ending.casefold() if is_literal else "")


class PathRules(Struct, frozen=True):
    """A list of patterns, of which the last that matches decides. A folder covers all below it.

    Many disks ignore letter case, so whatever takes access away ignores it too: the patterns of a
    `forbidding` list, such as secrets, and the `!` patterns of a permitting one, such as `write`.
    """

    patterns: Sequence[str]
    root: str
    home: str
    forbidding: bool = False

    def deciding(self, path: str) -> str | None:
        """The pattern that decides on an absolute, normalised path, if one does."""
        folded = path.casefold()
        for pattern in self._last_first():
            # Every read is held against dozens of secrets, and following one asks the disk.
            if self.forbidding and pattern.clue not in folded:
                continue
            matched, _ = self._follow(pattern, path)
            if matched:
                return pattern.text
        return None

    def matches(self, path: str) -> bool:
        text = self.deciding(path)
        return text is not None and not text.startswith("!")

    def excludes(self, path: str) -> bool:
        """Whether a `!` pattern decides."""
        return (self.deciding(path) or "").startswith("!")

    def fixed_starts(self, folder: str) -> list[str]:
        """Each permitting pattern up to its first wildcard, in the worktree that holds a folder."""
        root = root_holding(self.root, folder)
        return [
            os.path.normpath(
                os.path.join(pattern.start or root, *takewhile(_is_plain, pattern.parts))
            )
            for pattern in self._last_first()
            if not pattern.negated
        ]

    def may_match_below(self, folder: str) -> bool:
        """Whether the folder is on the way to something that matches."""
        for pattern in self._last_first():
            matched, may_match = self._follow(pattern, folder)
            if matched if pattern.negated else may_match:
                return not pattern.negated
        return False

    def exceptions_below(self, folder: str) -> list[Pattern]:
        """The `!` patterns that could take something out of a folder that matches."""
        exceptions = []
        for pattern in self._last_first():
            matched, may_match = self._follow(pattern, folder)
            if matched:
                break
            if may_match and pattern.negated:
                exceptions.append(pattern)
        return exceptions

    def _last_first(self) -> list[Pattern]:
        return [_parse(text, self.root, self.home) for text in reversed(self.patterns)]

    def _follow(self, pattern: Pattern, path: str) -> tuple[bool, bool]:
        starts = (
            [root_holding(self.root, path)] if pattern.start is None else spellings(pattern.start)
        )
        fold_case = self.forbidding != pattern.negated
        if fold_case:
            starts, path = [start.casefold() for start in starts], path.casefold()
        for start in starts:
            if (names := names_below(start, path)) is not None:
                return pattern.follow(names, fold_case)
        return False, any(is_within(path, start) for start in starts)
