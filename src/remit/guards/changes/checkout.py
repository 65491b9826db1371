"""Finding what has changed in a checkout since the last look.

A copy of the user's index stands for every file that matches it, so only the others are stored.
"""

import io
import os
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Collection
from pathlib import Path

from msgspec import Struct

from remit.base import git
from remit.base.files import replace_file
from remit.base.repository import Worktree, ancestors
from remit.ledger.changes.store import LARGEST_FILE, Store, Version, same, stamp_of, status_of
from remit.ledger.notes import Note
from remit.ledger.session import Session, file_name

LOOK_SECONDS = git.SECONDS + 2  # the longest that one holds its locks
_STORING_SECONDS = 2  # for one look. The files that are left are listed and not kept.
_CLOCK_TICK = 2 * 10**9  # on the coarsest disks. Within it, a second write leaves the same stamp.
_KERNEL_TICK = 10**7  # by which a file's time can lag the clock
_MANY = 200
_INDEX_ENTRY = re.compile(r"([^\0]*)\0(?:  .*\n){4}  size: (\d+).*\n")
_COMMIT = re.compile(rb"^\w+ (\w+) [^\t\n]*\t(?:commit|cherry-pick|revert|merge)", re.MULTILINE)


class _Known(Struct, array_like=True):
    version: Version | None
    stamp: str = ""
    is_settled: bool = False  # any further write will change the stamp


class _Memory(Struct):
    index: str | None = None  # the stamp of the user's index when it was copied
    files: dict[str, _Known] = {}  # those that did not match it at the last look
    looked: int = 0
    reflog: int = 0  # its size


class Findings(Struct):
    files: dict[str, tuple[Version | None, Version | None]] = {}  # then and now; some are equal
    commits: list[str] = []


class Checkout:
    def __init__(self, worktree: Worktree, session: Session, store: Store) -> None:
        self._worktree = worktree
        self._store = store
        self._folder = f"{store.folder}/checkouts/{file_name(worktree.top)}"
        memory = os.path.relpath(f"{self._folder}/memory.json", session.folder)
        self._note = Note(session, "checkout", _Memory, memory)
        objects = f"{worktree.common_folder}/objects"
        self._git = git.private(self._folder, worktree.top, GIT_OBJECT_DIRECTORY=objects)

    def look(self, is_secret: Callable[[str], bool], *, compare: bool) -> Findings:
        """Without `compare`, nobody is to blame for what has changed, and nothing is found."""
        with self._note.editing(LOOK_SECONDS) as memory:
            compare = compare and memory.index is not None
            if not compare:
                self._copy_index(memory)
            started, earlier = time.time_ns(), memory.files
            indexed, untracked = self._unlike_index()
            listed = [*indexed, *untracked, *(earlier if compare else ())]
            memory.files = self._read(listed, earlier, is_secret)
            found = Findings(commits=self._new_commits(memory))
            if compare:
                fresh = {path: indexed[path] for path in indexed.keys() - earlier.keys()}
                was = self._from_index({path: fresh[path] for path in fresh.keys() & memory.files})
                was |= {path: known.version for path, known in earlier.items()}
                for path, known in memory.files.items():
                    found.files[path] = (was.get(path), known.version)
                _drop_unignored(found, memory.looked)
                for path, now in self._were_ignored(found).items():
                    # It may have been there, holding what nobody knows. So `undo` must leave it.
                    found.files[path] = (Version(now.mode, stamp="ignored"), now)
            memory.looked = started
        return found if compare else Findings()

    def forget(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _copy_index(self, memory: _Memory) -> None:
        source = Path(self._worktree.git_folder)
        status = status_of(f"{source}/index")
        stamp = stamp_of(status) if status else ""
        if stamp == memory.index:
            return
        self.forget()
        git.create(self._folder, like=self._worktree)
        if (attributes := Path(self._worktree.common_folder, "info/attributes")).exists():
            replace_file(f"{self._folder}/info/attributes", attributes.read_bytes())
        for file in (*source.glob("index"), *source.glob("sharedindex.*")):
            shutil.copy2(file, self._folder)  # git needs the index's time to trust its entries
        memory.index = stamp

    def _unlike_index(self) -> tuple[dict[str, tuple[str, str]], list[str]]:
        """The tracked files that may differ, with the index's mode and object; the untracked."""
        top = self._worktree.top
        configured = git.as_configured(self._worktree, GIT_INDEX_FILE=f"{self._folder}/index")
        differing = ("diff-files", "-z", "--raw", "--no-abbrev", "--ignore-submodules")
        with configured.started("ls-files", "-z", "--others", "--exclude-standard") as others:
            rows = git.names(self._git.run(*differing))
            untracked = [f"{top}/{name}" for name in git.names(git.output(others))]
        if len(rows) > 2 * _MANY and not os.path.exists(refreshed := f"{self._folder}/refreshed"):
            # In a checkout that was copied or mounted, every file has only a new stamp.
            Path(refreshed).touch()
            self._git.run("update-index", "-q", "--unmerged", "--refresh", worst_status=1)
            rows = git.names(self._git.run(*differing))
        entries = zip(map(str.split, rows[::2]), rows[1::2], strict=True)
        indexed = {f"{top}/{name}": (row[0].lstrip(":"), row[2]) for row, name in entries}
        return indexed, [path for path in untracked if not path.endswith("/")]

    def _read(
        self, paths: list[str], earlier: dict[str, _Known], is_secret: Callable[[str], bool]
    ) -> dict[str, _Known]:
        files, deadline = {}, time.monotonic() + _STORING_SECONDS
        for path in dict.fromkeys(paths):
            status, known = status_of(path), earlier.get(path)
            stamp, in_time = stamp_of(status) if status else "", time.monotonic() < deadline
            if known and known.stamp == stamp and (known.is_settled or not in_time):
                files[path] = known
            elif not is_secret(path):
                version = self._store.capture(path, keep=in_time)
                is_old = not status or status.st_ctime_ns < time.time_ns() - _CLOCK_TICK
                files[path] = _Known(version, stamp, is_old or not (version and version.is_kept))
        return files

    def _from_index(self, entries: dict[str, tuple[str, str]]) -> dict[str, Version | None]:
        """What these files held while they matched the index."""
        if not entries:
            return {}
        with self._git.started("cat-file", "--batch") as reader:
            sizes = self._sizes(entries)
            wanted = [path for path in entries if sizes.get(path, LARGEST_FILE + 1) <= LARGEST_FILE]
            feed = "".join(entries[path][1] + "\n" for path in wanted)
            objects = io.BytesIO(git.output(reader, feed.encode()))
        versions: dict[str, Version | None] = {
            path: Version(mode, stamp=name) if int(mode) else None
            for path, (mode, name) in entries.items()
        }
        for path in wanted:
            if (size := objects.readline().split()[-1]) == b"missing":
                continue
            data = objects.read(int(size) + 1)[:-1]
            if len(data) != sizes[path]:  # git converted the file, most often its line ends
                data = re.sub(rb"\r?\n", b"\r\n", data)
            if len(data) == sizes[path] and (blob := self._store.put(data)):
                versions[path] = Version(entries[path][0], blob)
        return versions

    def _sizes(self, paths: Collection[str]) -> dict[str, int]:
        """On disk, by the index. A file that has a filter is left out: its object is not it."""
        top = self._worktree.top
        names = [path[len(top) + 1 :] for path in paths] if len(paths) < _MANY else [""]
        patterns = [f":(literal,attr:!filter){name}" for name in names]
        listing = os.fsdecode(self._git.run("ls-files", "-z", "--debug", "--", *patterns))
        return {f"{top}/{name}": int(size) for name, size in _INDEX_ENTRY.findall(listing)}

    def _were_ignored(self, found: Findings) -> dict[str, Version]:
        """The files that seem new, and that a `.gitignore` covered before it changed."""
        start = len(self._worktree.top) + 1
        new = {path[start:]: now for path, (was, now) in found.files.items() if now and not was}
        rules = {
            path[start:]: was
            for path, (was, now) in found.files.items()
            if path.endswith("/.gitignore") and was and was.is_kept and not same(was, now)
        }
        if not (new and rules):
            return {}
        with tempfile.TemporaryDirectory(prefix="remit-") as then:
            for name, version in rules.items():
                replace_file(f"{then}/{name}", self._store.read(version))
            asked = [f"./{name}" for name in new]  # or a leading colon would have a meaning
            covered = git.private(self._folder, then).ignored(asked, "--no-index")
        return {self._worktree.top + name[1:]: new[name[2:]] for name in covered}

    def _new_commits(self, memory: _Memory) -> list[str]:
        try:
            with open(f"{self._worktree.git_folder}/logs/HEAD", "rb") as reflog:
                reflog.seek(memory.reflog)
                added = reflog.read()
                memory.reflog = os.fstat(reflog.fileno()).st_size
        except FileNotFoundError:
            return []
        return [name.decode() for name in _COMMIT.findall(added)]


def _drop_unignored(found: Findings, looked: int) -> None:
    """A file that git has only stopped ignoring is not new, and `undo` must not remove it."""
    gone = {was.blob for was, now in found.files.values() if was and not now}
    for path, (was, now) in list(found.files.items()):
        if now and not was and now.blob not in gone and _was_there(path, looked):
            del found.files[path]


def _was_there(path: str, moment: int) -> bool:
    """Moving a folder changes its own ctime, and neither its mtime nor those of its files."""
    try:
        file, *folders = map(os.lstat, ancestors(path))
    except OSError:
        return False
    moment -= _KERNEL_TICK
    was_moved = any(one.st_ctime_ns > max(moment, one.st_mtime_ns) for one in folders)
    return file.st_ctime_ns < moment and not was_moved
