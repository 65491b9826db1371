"""The hook, kept warm for one session. `launch.py` is its client.

It greets each caller with its process id, reads one request, sends a dot now and then while it
works, and ends its answer with a zero byte. At any doubt it hangs up, and the caller decides alone.
"""

import fcntl
import gc
import marshal
import os
import re
import resource
import socket
import struct
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from functools import cache
from pathlib import Path

from remit import hook, launch
from remit.base import folders
from remit.base.code_watch import CodeWatch
from remit.base.files import read_at_most
from remit.ledger.log import Attempt

IDLE_SECONDS = 600
_WATCH_SECONDS = 0.5
_PULSE_SECONDS = launch.SILENCE_SECONDS / 5
_MAX_REQUEST = 4 * launch.MAX_EVENT  # with room for the environment
_MAX_GROWTH = (20 << 20) // (1 if sys.platform == "darwin" else 1024)  # in the unit of ru_maxrss
_FILE_CLOCK_LAG_NS = 20_000_000
_RIGHTS = re.compile(rb"^(?:Uid|Gid|Groups|NoNewPrivs|Seccomp\w*):.*", re.MULTILINE)


def answer_and_start(address: bytes, loaded_since: int, data: bytes, scope: str, nonce: str) -> str:
    """Answer a call that no resident took, and leave one behind for the next call.

    `loaded_since` is when this process began to import Remit. `data` is the start of the event.
    """
    if address:
        with suppress(OSError, OverflowError):
            _start(Path(os.fsdecode(address)), loaded_since)
    data += read_at_most(sys.stdin.buffer, hook.MAX_INPUT)
    return hook.respond_in_time(data, scope, Attempt(nonce, may_be_second=bool(address)))


def client_of(address: Path) -> int:
    return int(address.name.partition("-")[0])


def _start(address: Path, loaded_since: int) -> None:
    """Fork this process, which has Remit loaded already. Raises OSError if it cannot serve."""
    os.kill(client_of(address), 0)
    code = CodeWatch()
    if code.changed_between(loaded_since - _FILE_CLOCK_LAG_NS, time.time_ns()):
        return  # what is in memory may be half of an upgrade
    with _listen(address) as listener:
        if os.fork() == 0:
            try:
                _detach(keep=listener.fileno())
                _Resident(listener, address, code).serve()
            finally:
                os._exit(0)


def is_private(folder: Path) -> bool:
    status = folder.stat()
    return status.st_uid == os.geteuid() and not status.st_mode & 0o077


def greeting(address: Path, seconds: float) -> bytes:
    """What the resident there says first. Raises ConnectionRefusedError if it has died."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(seconds)
        with chdir(address.parent):
            connection.connect(address.name)
        return connection.recv(64)


def _listen(address: Path) -> socket.socket:
    """Raises OSError if another resident has the address, or is just taking one."""
    folders.make_private(str(address.parent))
    if not is_private(address.parent):
        raise PermissionError(f"{address.parent} is not private")
    with chdir(address.parent), open("lock", "ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        for other in filter(Path.is_socket, address.parent.iterdir()):
            with suppress(OSError):
                try:
                    greeting(other, seconds=0)
                except ConnectionRefusedError:
                    other.unlink()
        return socket.create_server(address.name, family=socket.AF_UNIX, backlog=128)


def _detach(keep: int) -> None:
    """Let go of the client's terminal and pipes, so that it never waits for this process."""
    os.setsid()
    # Not /dev/null: a judged path such as /proc/self/fd/1 must resolve as it does in a hook.
    unused, _ = os.pipe()
    for standard in range(3):
        os.dup2(unused, standard)
    for descriptor in set(map(int, os.listdir("/dev/fd"))) - {0, 1, 2, keep}:
        with suppress(OSError):
            os.close(descriptor)


class _Resident:
    def __init__(self, listener: socket.socket, address: Path, code: CodeWatch) -> None:
        self._listener, self._address, self._code = listener, address, code
        self._socket_file = address.stat()
        self._memory_limit = _peak_memory() + _MAX_GROWTH
        self._last_call = time.monotonic()
        self._environment: dict[bytes, bytes] = {}
        self._pulse = _Pulse()

    def serve(self) -> None:
        self._listener.settimeout(_WATCH_SECONDS)
        self._code.subscribe()  # first, as the thread must inherit its blocked signal
        threading.Thread(target=self._pulse.beat, daemon=True).start()
        gc.enable()
        while self._is_wanted():
            os.chdir("/")  # so that it keeps no disk from being unmounted
            with suppress(TimeoutError, ConnectionError, EOFError):
                connection, _ = self._listener.accept()
                with connection:
                    if not self._code.is_current():
                        break
                    if _is_like_this_process(connection):
                        self._answer(connection)
        if self._has_its_address():
            self._address.unlink()

    def _is_wanted(self) -> bool:
        try:
            os.kill(client_of(self._address), 0)
        except OSError:
            return False
        is_idle = time.monotonic() - self._last_call > IDLE_SECONDS
        return not is_idle and self._has_its_address() and _peak_memory() < self._memory_limit

    def _has_its_address(self) -> bool:
        return self._address.exists() and os.path.samestat(self._address.stat(), self._socket_file)

    def _answer(self, connection: socket.socket) -> None:
        connection.settimeout(launch.QUEUE_SECONDS)
        connection.sendall(b"%s %d" % (launch.PROTOCOL, os.getpid()))
        with connection.makefile("rb") as stream:
            request = read_at_most(stream, _MAX_REQUEST)
        data, scope, nonce, environment, folder, umask = marshal.loads(request)
        self._last_call = time.monotonic()
        with self._pulse.to(connection):
            self._inherit(environment, folder, umask)
            answer = hook.respond_in_time(data, scope, Attempt(nonce))
        connection.sendall(answer.encode() + b"\0")

    def _inherit(self, environment: dict[bytes, bytes], folder: bytes, umask: int) -> None:
        """Take on what a process that the caller started would have."""
        if environment != self._environment:
            os.environb.clear()
            os.environb.update(environment)
            self._environment = environment
        time.tzset()
        os.chdir(folder)
        os.umask(umask)


class _Pulse:
    """Shows the caller that a slow call is being worked on, and drops it if the caller has gone."""

    def __init__(self) -> None:
        self._caller: socket.socket | None = None
        self._lock = threading.Lock()  # so that no dot follows an answer

    @contextmanager
    def to(self, caller: socket.socket) -> Iterator[None]:
        self._caller = caller
        try:
            yield
        finally:
            with self._lock:
                self._caller = None

    def beat(self) -> None:
        with suppress(OSError):
            while True:
                time.sleep(_PULSE_SECONDS)
                with self._lock:
                    if self._caller:
                        self._caller.sendall(b".")
        os._exit(0)


def _is_like_this_process(connection: socket.socket) -> bool:
    """Whether the caller is this user, and not in a sandbox or container that this is outside."""
    if sys.platform != "linux":
        _, user = struct.unpack_from("II", connection.getsockopt(0, socket.LOCAL_PEERCRED, 76))
        return bool(user == os.geteuid())
    credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    process, user, _ = struct.unpack("iII", credentials)
    try:
        return user == os.geteuid() and _confinement(process) == _own_confinement()
    except OSError:
        return False


@cache
def _own_confinement() -> list[object]:
    return _confinement(os.getpid())


def _confinement(process: int) -> list[object]:
    namespaces = [os.readlink(f"/proc/{process}/ns/{kind}") for kind in ("mnt", "pid", "user")]
    return [*namespaces, *_RIGHTS.findall(Path(f"/proc/{process}/status").read_bytes())]


def _peak_memory() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
