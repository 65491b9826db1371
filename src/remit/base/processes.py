"""Another process's arguments and parent, on Linux and macOS."""

import ctypes
import os
import subprocess
import sys

from remit.base.files import contents_of

_CTL_KERN, _KERN_PROCARGS2 = 1, 49


def arguments(process: int) -> list[str]:
    """Empty if they cannot be read."""
    if sys.platform == "darwin":
        return split_procargs(_procargs(process))  # `ps` would join them with spaces
    return os.fsdecode(contents_of(f"/proc/{process}/cmdline")).split("\0")[:-1]


def parent(process: int) -> int:
    """0 if it has ended."""
    if sys.platform == "darwin":
        listing = ["/bin/ps", "-o", "ppid=", "-p", str(process)]
        return int(subprocess.run(listing, capture_output=True).stdout.strip() or 0)
    fields = contents_of(f"/proc/{process}/stat").rpartition(b")")[2].split()
    return int(fields[1]) if fields else 0


def split_procargs(data: bytes) -> list[str]:
    """The count, the program's path, zeros that pad it, the arguments, and then the environment."""
    count = int.from_bytes(data[:4], sys.byteorder)
    words = data[4:].partition(b"\0")[2].lstrip(b"\0").split(b"\0")
    return [os.fsdecode(word) for word in words[:count]]


def _procargs(process: int) -> bytes:
    name = (ctypes.c_int * 3)(_CTL_KERN, _KERN_PROCARGS2, process)
    sysctl, size, nothing = ctypes.CDLL(None).sysctl, ctypes.c_size_t(), ctypes.c_size_t()
    if sysctl(name, 3, None, ctypes.byref(size), None, nothing) != 0:
        return b""
    buffer = ctypes.create_string_buffer(size.value)
    failed = sysctl(name, 3, buffer, ctypes.byref(size), None, nothing)
    return b"" if failed else buffer.raw[: size.value]
