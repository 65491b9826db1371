"""The files that no restricted role may change, because they hold the limits themselves."""

from __future__ import annotations

import os

from remit import folders, globs, paths, repository

TYPE_CHECKING = False
if TYPE_CHECKING:
    from remit.host.locations import Locations

# In any folder called `.claude`, and in the config folder.
CLAUDE_FILES = ("agents", "remit.local.toml", "remit.toml", "settings.json", "settings.local.json")
# In a git folder. The last two are the pointers by which a linked worktree finds the first three.
GIT_FILES = ("config", "config.worktree", "hooks", "commondir", "gitdir")


def protected_paths(locations: Locations) -> list[str]:
    """This project's and this user's, existing or not. A folder covers all below it."""
    config, home = locations.config, locations.home
    holders = [config, locations.root + "/.claude", locations.launch + "/.claude"]
    found = [f"{holder}/{name}" for holder in holders for name in CLAUDE_FILES]
    found += [config + "/plugins", config + "/.claude.json", home + "/.claude.json"]
    found += [home + "/.gitconfig", home + "/.config/git/config", locations.managed]
    found += [folders.PACKAGE, folders.state(), folders.cache()]
    if worktree := repository.worktree_of(locations.root):
        found += [f"{worktree.common_folder}/{name}" for name in GIT_FILES[:3]]
    return list(dict.fromkeys(found))


class Protected:
    """Letter case is ignored, as many disks ignore it."""

    __slots__ = ("_paths",)

    def __init__(self, locations: Locations) -> None:
        listed = protected_paths(locations)
        listed += [link for path in listed if path.endswith("/agents") for link in _links_in(path)]
        self._paths = {spelling for path in listed for spelling in (path, os.path.realpath(path))}

    def covers(self, path: str) -> bool:
        folded = path.casefold()
        return _is_protected_by_name(folded.split("/")) or any(
            paths.is_within(protected.casefold(), folded) for protected in self._paths
        )

    def found_below(self, folder: str, only_named: str | None = None) -> str | None:
        """A protected path that a change to the whole folder, or to those names in it, reaches."""
        folded = folder.casefold()
        if only_named is None and os.path.basename(folded) == ".claude":
            return folder
        for protected in sorted(self._paths):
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


def _links_in(folder: str) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            return [entry.path for entry in entries if entry.is_symlink()]
    except OSError:
        return []


def _is_protected_by_name(names: list[str]) -> bool:
    """In any project, since the next session may start there."""
    for at, name in enumerate(names):
        below = names[at + 1 :]
        if name == ".claude" and below and below[0] in CLAUDE_FILES:
            return True
        if name == ".git":
            nested = below[:1] in (["modules"], ["worktrees"])
            inside = below[2:] if nested else below[:1]
            if not below or any(part in GIT_FILES for part in inside):
                return True
    return False
