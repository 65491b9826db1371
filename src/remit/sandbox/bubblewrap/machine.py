"""What the layout needs to know about the machine outside the sandbox."""

import os
import re
import socket
import stat
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path


def mount_points() -> list[str]:
    rows = Path("/proc/self/mountinfo").read_bytes().splitlines()
    return [_unescape(row.split(b" ")[4]) for row in rows]


def _unescape(field: bytes) -> str:
    """The kernel writes a space in a path as `\\040`."""
    return os.fsdecode(re.sub(rb"\\([0-7]{3})", lambda match: bytes([int(match[1], 8)]), field))


def sockets(mounted: Iterable[str]) -> set[str]:
    """The Unix sockets that the kernel lists, and those mounted in, as Docker's often is."""
    paths = set(mounted)
    with suppress(OSError):
        paths.update(re.findall(" (/.*)", os.fsdecode(Path("/proc/net/unix").read_bytes())))
    return {os.path.realpath(path) for path in paths if is_socket(path)}


def is_socket(path: str) -> bool:
    try:
        return stat.S_ISSOCK(os.stat(path).st_mode)
    except OSError:
        return False


def can_set_up_loopback() -> bool:
    """Bubblewrap does that through a netlink socket, which a sandbox around this one may forbid."""
    try:
        socket.socket(socket.AF_NETLINK, socket.SOCK_RAW).close()
    except OSError:
        return False
    return True


def newest_entries(folder: str, count: int) -> list[str]:
    """Of this user's files and folders directly in a folder."""
    times = {}
    for entry in os.scandir(folder):
        with suppress(OSError):
            status = entry.stat(follow_symlinks=False)
            is_plain = stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)
            if is_plain and status.st_uid == os.getuid():
                times[entry.path] = status.st_mtime
    return sorted(times, key=times.__getitem__)[-count:]


def within_reach(paths: list[str]) -> list[str]:
    """But for those that root reaches only by its capabilities, which bubblewrap lacks."""
    if os.getuid() != 0:
        return paths
    groups = {os.getgid(), *os.getgroups()}

    @cache
    def is_open(folder: str) -> bool:
        try:
            status = os.stat(folder)
        except OSError:
            return False
        may_enter = status.st_mode & (stat.S_IXGRP if status.st_gid in groups else stat.S_IXOTH)
        is_reached = folder == "/" or is_open(os.path.dirname(folder))
        return is_reached and bool(status.st_uid == 0 or may_enter)

    return [path for path in paths if is_open(os.path.dirname(path))]
