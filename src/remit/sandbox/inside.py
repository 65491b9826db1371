"""The first process in the sandbox. It starts the command and waits; when it ends, all ends.

Its arguments are the descriptor of a socket to `remit run`, that of the real standard error, the
word `network` or `offline`, and the command. Until the command starts, descriptor 2 is a pipe on
which `remit run` collects the reason for a failure.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _socket
import os
import sys

from remit.text import inert

# Where a file on standard input is mounted read-only. The inherited descriptor would let the
# command open the real file again for writing, as /dev/stdin.
INPUT = "/dev/.stdin"
NOT_FOUND, NOT_RUNNABLE = 127, 126


def main() -> None:
    channel, errors, network, *command = sys.argv[1:]
    os.set_inheritable(int(channel), False)
    if os.path.lexists(INPUT):
        reopened = os.open(INPUT, os.O_RDONLY)
        os.lseek(reopened, os.lseek(0, 0, os.SEEK_CUR), os.SEEK_SET)
        os.dup2(reopened, 0)
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
    started = os.fork()
    if started == 0:
        from remit.sandbox import kernel

        os.setpgid(0, 0)
        # The two descriptors keep the sandbox's files readable after its last process has gone.
        view = [os.open("/", os.O_PATH), os.open("/proc/self/ns/mnt", os.O_RDONLY)]
        try:
            kernel.confine(network=network == "network")
        except OSError as error:
            sys.exit(f"the kernel refused a restriction: {error.strerror}")
        _announce(int(channel), view)
        os.dup2(int(errors), 2)
        os.close(int(errors))
        become(command)
    while (ended := os.wait())[0] != started:
        pass
    code = os.waitstatus_to_exitcode(ended[1])
    os._exit(code if code >= 0 else 128 - code)


def _announce(channel: int, view: list[int]) -> None:
    """Tell `remit run` that the command starts. The kernel adds this process's outside id."""
    descriptors = b"".join(number.to_bytes(4, sys.byteorder) for number in view)
    rights = (_socket.SOL_SOCKET, _socket.SCM_RIGHTS, descriptors)
    _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET, 0, channel).sendmsg([b"."], [rights])


def become(command: list[str]) -> None:
    """Replace this process with the command, or exit as a shell would."""
    for ignored_by_python in (_signal.SIGPIPE, _signal.SIGXFSZ):
        _signal.signal(ignored_by_python, _signal.SIG_DFL)
    name = command[0]
    places = [""] if "/" in name else os.environ.get("PATH", os.defpath).split(os.pathsep)
    paths = [os.path.join(place, name) for place in places]
    code, reason = NOT_FOUND, "command not found"
    for path in filter(os.path.exists, paths if name else []):
        try:
            try:
                os.execv(path, command)
            except OSError as error:
                if error.errno != 8:  # ENOEXEC: a script with no `#!` line
                    raise
                os.execv("/bin/sh", ["sh", path, *command[1:]])
        except OSError as error:
            code, reason = NOT_RUNNABLE, str(error.strerror)
    if code == NOT_FOUND and "=" in name and name.partition("=")[0].isidentifier():
        reason += " (put `env` before a variable)"
    elif code == NOT_FOUND and " " in name:
        reason += " (a shell line needs `bash -c`)"
    print(f"remit: {inert(name)}: {reason}", file=sys.stderr, flush=True)
    os._exit(code)
