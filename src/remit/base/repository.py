"""Finding git repositories and their worktrees, without running git."""

import os
from pathlib import Path

from msgspec import Struct


class Worktree(Struct, frozen=True):
    """A checkout. In a linked worktree, `git_folder` lies inside `common_folder`."""

    top: str
    git_folder: str
    common_folder: str

    @property
    def is_linked(self) -> bool:
        return self.git_folder != self.common_folder

    @property
    def main_top(self) -> str:
        """The top of the repository's first checkout."""
        parent, name = os.path.split(self.common_folder)
        return parent if self.is_linked and name == ".git" else self.top


def ancestors(folder: str) -> list[str]:
    """An absolute folder and each one above it, nearest first."""
    chain = [folder]
    while (parent := os.path.dirname(chain[-1])) != chain[-1]:
        chain.append(parent)
    return chain


def worktree_at(top: str) -> Worktree | None:
    """The checkout whose top is exactly this folder."""
    marker = os.path.join(top, ".git")
    # As for git, an empty folder is none. Sandboxes make such folders to mount on, as in /tmp.
    if os.path.lexists(marker + "/HEAD"):
        return Worktree(top, marker, marker)
    git_folder = _follow(marker, "gitdir:")
    if git_folder is None:
        return None
    return Worktree(top, git_folder, _follow(git_folder + "/commondir", "") or git_folder)


def git_folder_at(git_folder: str, top: str) -> Worktree:
    """A repository that is named by its git folder, as a bare one is."""
    git_folder = _follow(git_folder, "gitdir:") or git_folder
    return Worktree(top, git_folder, _follow(git_folder + "/commondir", "") or git_folder)


def worktree_of(path: str) -> Worktree | None:
    """The nearest checkout that holds an absolute path, which need not exist."""
    return next(filter(None, map(worktree_at, ancestors(path))), None)


def top_named_by(git_folder: str) -> str:
    """Where a linked worktree's git folder says that its files are. Empty if it does not say."""
    return os.path.dirname(_follow(git_folder + "/gitdir", "") or "")


def _follow(pointer: str, label: str) -> str | None:
    """The folder that one of git's pointer files names."""
    if not os.path.isfile(pointer):
        return None
    try:
        named = os.fsdecode(Path(pointer).read_bytes()).removeprefix(label).strip()
        return os.path.realpath(os.path.join(os.path.dirname(pointer), named))
    except (OSError, ValueError):
        return None
