"""Running git so that it starts no program of a repository's, and writes nothing there."""

import mmap
import os
import re
import signal
import subprocess
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from remit.base.files import replace_file
from remit.base.repository import Worktree

SECONDS = 6  # for one call, so that a hook answers before its deadline
TOO_SLOW = f"git gave no answer within {SECONDS} seconds"
_SETTINGS = ("-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null")
_NO_CONFIGURATION = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


class Git(Struct, frozen=True):
    folder: str
    variables: dict[str, str]

    @contextmanager
    def started(self, *arguments: str) -> Iterator["subprocess.Popen[bytes]"]:
        """Lets several calls run side by side. `output` waits for one."""
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name in _NO_CONFIGURATION
        }
        # A relative entry would be looked up in the repository.
        inherited["PATH"] = os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))
        with subprocess.Popen(
            ["git", *_SETTINGS, *arguments],
            cwd=self.folder,
            env=inherited | {"GIT_OPTIONAL_LOCKS": "0", "GIT_ALLOW_PROTOCOL": ""} | self.variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as process:
            # `communicate` would poll for its own time limit, which costs a millisecond a call.
            limit = threading.Timer(SECONDS, process.kill)
            limit.start()
            try:
                yield process
            finally:
                limit.cancel()
                process.kill()

    def run(self, *arguments: str, feed: bytes = b"", worst_status: int = 0) -> bytes:
        with self.started(*arguments) as process:
            return output(process, feed, worst_status)

    def ignored(self, paths: Sequence[str], *options: str) -> list[str]:
        feed = os.fsencode("\0".join(paths))
        return names(self.run("check-ignore", "-z", "--stdin", *options, feed=feed, worst_status=1))


def output(process: "subprocess.Popen[bytes]", feed: bytes = b"", worst_status: int = 0) -> bytes:
    printed, complaint = process.communicate(feed)
    if process.returncode == -signal.SIGKILL:
        raise TimeoutError(TOO_SLOW)
    if not 0 <= process.returncode <= worst_status:
        raise OSError(f"git failed: {os.fsdecode(complaint).strip()}")
    return printed


def names(printed: bytes) -> list[str]:
    return os.fsdecode(printed).split("\0")[:-1]


def as_configured(worktree: Worktree, **variables: str) -> Git:
    """Only for asking what is ignored: anything that reads a file's contents could run a filter."""
    where = {"GIT_DIR": worktree.git_folder, "GIT_WORK_TREE": worktree.top}
    return Git(worktree.top, where | variables)


def private(git_folder: str, top: str = "", **variables: str) -> Git:
    """In a repository of Remit's own. With no configuration, no attribute names a program."""
    where = {"GIT_DIR": git_folder, "GIT_WORK_TREE": top or git_folder}
    return Git(top or git_folder, _NO_CONFIGURATION | where | variables)


def create(git_folder: str, like: Worktree | None = None) -> None:
    """An empty repository, which can read the index and the objects of the one that it is like."""
    config = b"[core]\nrepositoryformatversion = 1\n"
    if like and re.search(
        rb"(?i)objectformat\s*=\s*sha256", Path(like.common_folder, "config").read_bytes()
    ):
        config += b"[extensions]\nobjectformat = sha256\n"
    replace_file(f"{git_folder}/config", config)
    for name in ("objects", "refs"):
        os.makedirs(f"{git_folder}/{name}", 0o700, exist_ok=True)
    replace_file(f"{git_folder}/HEAD", b"ref: refs/heads/none\n")


def ignored(worktree: Worktree, paths: Sequence[str]) -> list[str]:
    """Those of the absolute paths that git ignores and does not track."""
    git, paths = as_configured(worktree), [one for one in paths if not _is_listed(worktree, one)]
    # Reading a large index is slow, and seldom needed.
    for options in (["--no-index"], []):
        if paths:
            paths = git.ignored(paths, *options)
    return list(paths)


def _is_listed(worktree: Worktree, path: str) -> bool:
    """Spares most edits a git process. In a plain index, a name follows its own length."""
    name = os.fsencode(path[len(worktree.top) + 1 :])
    with (
        suppress(OSError, ValueError),
        open(f"{worktree.git_folder}/index", "rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as index,
    ):
        return index.find(len(name).to_bytes(2) + name + b"\0") >= 0
    return False
