"""The first process in the sandbox. It starts the command and waits; when it ends, all ends.

Until the command starts, standard error is a pipe on which `remit run` collects the reason for a
failure. Every run waits for this second Python, which has no site-packages, so it imports little:
`signal` and `socket` would each bring in `enum`, which takes longer than all the rest.
"""

import _signal as signal  # type: ignore[import-not-found]
import _socket
import fcntl
import os
import struct
import sys

from remit.sandbox.execution import execute, wait_for
from remit.sandbox.kernel import landlock, seccomp

# Where a file on standard input is mounted read-only. The inherited descriptor would let the
# command open the real file again for writing, as /dev/stdin.
INPUT = "/dev/.stdin"
OPEN_NETWORK, OWN_LOOPBACK, NO_NETWORK = "open", "loopback", "none"


def main(channel: str, real_stderr: str, words: str, network: str, shown_name: str) -> None:
    """The first three are descriptors. `shown_name` is the command's name, made safe to print."""
    with open(int(words), "rb") as file:
        command = os.fsdecode(file.read()).split("\0")
    os.set_inheritable(int(channel), False)
    _reopen_input()
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    child = os.fork()
    if child == 0:
        os.setpgid(0, 0)
        # These two keep the sandbox's files readable after its last process has gone.
        handles = [os.open(path, os.O_RDONLY) for path in ("/", "/proc/self/ns/mnt")]
        # Whoever asks for this owner gets the process id that it has in their own namespace.
        fcntl.fcntl(handles[0], fcntl.F_SETOWN, os.getpid())
        _restrict(network)
        _announce_start(int(channel), handles)
        os.dup2(int(real_stderr), 2)
        os.close(int(real_stderr))
        code, reason = execute(command)
        print(f"remit: {shown_name}: {reason}", file=sys.stderr, flush=True)
        os._exit(code)
    os._exit(wait_for(child))


def _reopen_input() -> None:
    if os.path.exists(INPUT):
        reopened = os.open(INPUT, os.O_RDONLY)
        os.lseek(reopened, os.lseek(0, 0, os.SEEK_CUR), os.SEEK_SET)
        os.dup2(reopened, 0)


def _announce_start(channel: int, handles: list[int]) -> None:
    """With the socket's kind spelled out, Python makes no call that a sandbox may forbid."""
    attachment = (_socket.SOL_SOCKET, _socket.SCM_RIGHTS, struct.pack("2i", *handles))
    _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET, 0, channel).sendmsg(
        [b"."], [attachment]
    )


def _restrict(network: str) -> None:
    """Close what namespaces leave open."""
    try:
        abstract_sockets_closed = landlock.close_outside_sockets()
        # Abstract sockets belong to the network. If that is the machine's, and Landlock cannot
        # close them, the command must go without Unix sockets.
        seccomp.install_filter(
            unix_sockets=abstract_sockets_closed or network == OWN_LOOPBACK,
            other_sockets=network != NO_NETWORK,
        )
    except OSError as error:
        sys.exit(f"the kernel refused a restriction: {error.strerror}")
