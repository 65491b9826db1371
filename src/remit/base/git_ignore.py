"""Keeping one person's files out of a repository, without touching its `.gitignore`."""

import os
import shutil
import subprocess
from pathlib import Path

from remit.base.repository import worktree_of


def would_be_committed(path: str) -> bool:
    """Whether the file, which need not exist, is in a checkout that tracks it or would."""
    target = os.path.realpath(path)
    worktree = worktree_of(target)
    if worktree is None:
        return False
    if not shutil.which("git"):
        return True
    command = ["git", "-C", worktree.top, "check-ignore", "-q", "--", target]
    return subprocess.run(command, capture_output=True).returncode != 0


def is_ignored(path: str) -> bool:
    """Whether the file is in a checkout, and did not come with it."""
    return worktree_of(os.path.realpath(path)) is not None and not would_be_committed(path)


def exclude(folder: str, names: tuple[str, ...]) -> None:
    """Have the folder's repository ignore these relative paths, at any depth, in this clone."""
    worktree = worktree_of(folder)
    if worktree is None:
        return
    file = Path(worktree.common_folder, "info", "exclude")
    before = file.read_bytes() if file.exists() else b""
    patterns = [f"**/{name}".encode() for name in names]
    if missing := [pattern for pattern in patterns if pattern not in before.splitlines()]:
        file.parent.mkdir(exist_ok=True)
        line_end = b"\n" if before and not before.endswith(b"\n") else b""
        with file.open("ab") as opened:
            opened.write(line_end + b"\n".join(missing) + b"\n")
