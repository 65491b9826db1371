"""The one file system in memory that takes all of a command's writes, up to a cap.

Bubblewrap's own would have no cap, and would hide the record of what the command changed. This one
is mounted in a namespace that only bubblewrap enters, so it goes however the run ends.
"""

import fcntl
import os
import shutil
import stat
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import Struct, field

from remit.base.errors import RemitError
from remit.sandbox.kernel import libc
from remit.sandbox.overlay import Layer

_NEW_USER_AND_MOUNT_NAMESPACES = 0x10000000 | 0x20000
_NO_SETUID_OR_DEVICES = 2 | 4
_PARENT = "/dev/shm"
_SETUP_SECONDS = 60


def cap(environment: Mapping[str, str]) -> int:
    """In bytes."""
    if not (megabytes := environment.get("REMIT_SANDBOX_MB")):
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 4
    if not (megabytes.isdecimal() and len(megabytes) < 10 and int(megabytes) > 0):
        raise RemitError("REMIT_SANDBOX_MB must be a number of megabytes, such as 4096")
    return int(megabytes) << 20


class Memory(Struct):
    """Collects the entries that the mounts need, which `make` then makes."""

    # Where AppArmor lets only bubblewrap use namespaces, it is a plain folder of /dev/shm.
    is_mounted: bool
    folder: str = field(default_factory=lambda: f"{_PARENT}/remit-run-{os.urandom(8).hex()}")
    modes: dict[str, int] = {}  # of each entry, by its path within `folder`, parents first
    uppers: dict[str, str] = {}  # the entry that takes the writes to each mount
    own_mounts: list[str] = []  # the temp folders that bubblewrap makes itself
    prepared: set[str] = set()  # the paths that `cover` gave an entry

    def _add_folder(self, mode: int) -> str:
        """Returns its name."""
        name = str(len(self.modes))
        self.modes[name] = stat.S_IFDIR | mode
        return name

    def overlay_options(self, top: str) -> list[str]:
        self.uppers[top] = self._add_folder(os.stat(top).st_mode)
        upper = f"{self.folder}/{self.uppers[top]}"
        work = f"{self.folder}/{self._add_folder(0o700)}"
        return ["--overlay-src", top, "--overlay", upper, work, top]

    def temp_options(self, path: str, mode: str) -> list[str]:
        if not self.is_mounted:  # /dev/shm may forbid programs
            self.own_mounts.append(path)
            return ["--perms", mode, "--tmpfs", path]
        self.uppers[path] = self._add_folder(int(mode, 8))
        return ["--bind", f"{self.folder}/{self.uppers[path]}", path]

    def cover(self, top: str, path: str) -> None:
        """Put an empty file over one in an overlay.

        A mount would do, but bubblewrap's time grows with the square of their number.
        """
        place, entry = top, self.uppers[top]
        for name in path.removeprefix(top + "/").split("/"):
            place, entry = f"{place}/{name}", f"{entry}/{name}"
            if entry not in self.modes:
                self.modes[entry] = (
                    stat.S_IFREG | 0o444 if place == path else os.stat(place).st_mode
                )
                self.prepared.add(place)

    def layers(self, handle: str, root: str) -> list[Layer]:
        """`handle` leads to this file system, and `root` to the sandbox's `/`."""
        layers = [Layer(top, f"{handle}/{entry}") for top, entry in self.uppers.items()]
        return layers + [Layer(top, root + top) for top in self.own_mounts]

    def make(self, size: int) -> int:
        """Returns a descriptor for it. Only a child may call this, as it changes namespaces."""
        if self.is_mounted:
            self._mount(size)
        handle = os.open(self.folder, os.O_RDONLY)
        fcntl.flock(handle, fcntl.LOCK_EX)
        self._fill()
        return handle

    def _mount(self, size: int) -> None:
        user, group = os.getuid(), os.getgid()
        libc.call("unshare", _NEW_USER_AND_MOUNT_NAMESPACES)
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
        options = f"size={size},mode=700".encode()
        libc.call("mount", b"remit", self.folder.encode(), b"tmpfs", _NO_SETUID_OR_DEVICES, options)

    def _fill(self) -> None:
        for entry, mode in self.modes.items():
            make = os.mkdir if stat.S_ISDIR(mode) else os.mknod
            make(f"{self.folder}/{entry}", 0o700)
        for entry, mode in reversed(self.modes.items()):
            os.chmod(f"{self.folder}/{entry}", stat.S_IMODE(mode))


def remove(folder: str | Path) -> None:
    """A mounted one lives on through its descriptors."""
    for parent, children, _ in os.walk(folder):
        for child in children:
            if not os.path.islink(path := f"{parent}/{child}"):
                os.chmod(path, 0o700)  # the kernel and the command leave closed folders
    shutil.rmtree(folder, ignore_errors=True)


def remove_abandoned() -> None:
    """The plain folders of runs that were killed. A living run holds a lock on its own."""
    for folder in Path(_PARENT).glob("remit-run-*"):
        with suppress(OSError):
            handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                status = os.fstat(handle)
                if status.st_uid == os.getuid() and time.time() - status.st_mtime > _SETUP_SECONDS:
                    fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    remove(folder)
            finally:
                os.close(handle)
