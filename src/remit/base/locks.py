"""Locks between hooks, for which nobody waits long on a holder that is stuck."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from remit.base import folders

USUAL_HOLD_SECONDS = 2.0
_LEAST_WAIT_SECONDS = 0.5  # a new holder may not have stamped the file yet


@contextmanager
def locked(path: str, longest_hold: float = USUAL_HOLD_SECONDS) -> Iterator[int]:
    """Holds a file, open as a descriptor. A process that dies lets go.

    Each holder stamps the file, so a queue that moves is waited for. Raises TimeoutError once one
    holder has had it for longer than `longest_hold` seconds, as a suspended process may.
    """
    folders.make_private(os.path.dirname(path))
    descriptor, started = os.open(path, os.O_RDWR | os.O_CREAT, 0o600), time.monotonic()
    try:
        while not try_to_lock(descriptor):
            held = abs(time.time() - os.fstat(descriptor).st_mtime)
            if held > longest_hold and time.monotonic() - started > _LEAST_WAIT_SECONDS:
                raise TimeoutError(f"another process does not let go of {path}")
            time.sleep(0.005)
        os.utime(descriptor)
        yield descriptor
    finally:
        os.close(descriptor)


def try_to_lock(descriptor: int) -> bool:
    try:
        os.lockf(descriptor, os.F_TLOCK, 0)
    except (BlockingIOError, PermissionError):
        return False
    return True
