"""A program that cuts the client off from the network, runs it, and ends all that it started.

It talks to its parent over one socket: it hands over a listener on its own loopback, is told what
to run, and cleans up when the client exits or the parent hangs up, even if the parent was killed.
It runs under `python -I -S` and imports nothing of Remit.
"""

import ctypes
import fcntl
import json
import os
import select
import signal
import socket
import struct
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

ISOLATED, SHARED = b"I", b"S"

_NEW_USER_AND_NETWORK = 0x10000000 | 0x40000000
_SET_INTERFACE_FLAGS, _UP = 0x8914, 0x1
_SET_CHILD_SUBREAPER = 36
_ORDINARY_ID = 1000  # the client refuses to bypass permissions as root


def _isolate() -> None:
    user, group = os.geteuid(), os.getegid()
    if ctypes.CDLL(None).unshare(_NEW_USER_AND_NETWORK) != 0:
        raise OSError("no namespaces")
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{user or _ORDINARY_ID} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{group or _ORDINARY_ID} {group} 1")
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))


def _can_isolate() -> bool:
    """Tried in a child: some systems allow the first step only, and there is no way back."""
    if sys.platform != "linux":
        return False
    child = os.fork()
    if child == 0:
        try:
            _isolate()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


def _children() -> list[int]:
    found = []
    for status in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            parent = (status / "stat").read_bytes().rpartition(b")")[2].split()[1]
            if int(parent) == os.getpid():
                found.append(int(status.name))
    return found


def _end_everything(client: "subprocess.Popen[bytes]") -> None:
    if client.poll() is None:
        client.terminate()  # lets it write out its transcripts
        with suppress(subprocess.TimeoutExpired):
            client.wait(3)
    with suppress(OSError):
        os.killpg(client.pid, signal.SIGKILL)
    client.wait()
    # On Linux every orphan becomes our child, daemons included.
    while orphans := _children():
        for orphan in orphans:
            os.kill(orphan, signal.SIGKILL)
            os.waitpid(orphan, 0)


def main(channel: socket.socket, wants_isolation: bool) -> int:
    isolated = wants_isolation and _can_isolate()
    if isolated:
        _isolate()
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with socket.create_server(("127.0.0.1", 0), backlog=128) as listener:
        socket.send_fds(channel, [ISOLATED if isolated else SHARED], [listener.fileno()])
    if not (order := channel.makefile("rb").readline()):
        return 1
    try:
        client = subprocess.Popen(**json.loads(order), start_new_session=True)
    except OSError as error:
        print(error, file=sys.stderr)
        return 127
    try:
        while client.poll() is None and not select.select([channel], [], [], 0.02)[0]:
            pass
    finally:
        _end_everything(client)
    return client.returncode if client.returncode >= 0 else 128 - client.returncode


if __name__ == "__main__":
    sys.exit(main(socket.socket(fileno=int(sys.argv[1])), sys.argv[2] == "isolate"))
