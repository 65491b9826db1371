"""System call filters, and the rules that both Linux backends have in theirs."""

import _socket
import ctypes
import errno
import os
import struct

from remit.sandbox.kernel import libc

Instruction = tuple[int, int, int, int]  # operation, jump if true, jump if false, operand
Condition = tuple[int, int, int]  # an argument's position, a mask, and what the mask must leave

PROCESSORS = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
# Each call's number on those two. Arm lacks the older ones.
_NUMBERS = {
    "add_key": (248, 217), "bind": (49, 200), "chmod": (90, None), "chown": (92, None),
    "connect": (42, 203), "fchmod": (91, 52), "fchmodat": (268, 53), "fchmodat2": (452, 452),
    "fchown": (93, 55), "fchownat": (260, 54), "fremovexattr": (199, 16), "fsetxattr": (190, 7),
    "futimesat": (261, None), "io_uring_setup": (425, 425), "ioctl": (16, 29), "keyctl": (250, 219),
    "kill": (62, 129), "lchown": (94, None), "listen": (50, 201), "lremovexattr": (198, 15),
    "lsetxattr": (189, 6), "open": (2, None), "openat": (257, 56), "openat2": (437, 437),
    "pidfd_send_signal": (424, 424), "removexattr": (197, 14), "request_key": (249, 218),
    "rt_sigqueueinfo": (129, 138), "seccomp": (317, 277), "sendmmsg": (307, 269),
    "sendmsg": (46, 211), "sendto": (44, 206), "setxattr": (188, 5), "setxattrat": (463, 463),
    "socket": (41, 198), "truncate": (76, 45), "utime": (132, None), "utimensat": (280, 88),
    "utimes": (235, None), "mkdir": (83, None), "mkdirat": (258, 34), "rename": (82, None),
    "renameat": (264, 38), "renameat2": (316, 276), "rmdir": (84, None), "symlink": (88, None),
    "symlinkat": (266, 36), "unlink": (87, None), "unlinkat": (263, 35), "creat": (85, None),
}  # fmt: skip

ALLOW, ASK_SUPERVISOR, _FAIL_WITH = 0x7FFF0000, 0x7FC00000, 0x00050000
_SET_FILTER = 1
_LOAD, _AND, _JUMP_IF_EQUAL, _JUMP_IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_CALL, _PROCESSOR, _ARGUMENTS = 0, 4, 16  # offsets in seccomp_data
_TIOCSTI, _TIOCLINUX = 0x5412, 0x541C


def fail(error: int) -> int:
    return _FAIL_WITH | error


def argument(position: int, value: int, mask: int = 0xFFFFFFFF) -> Condition:
    return position, mask, value


class Filter:
    """The first rule that matches a call decides it, and a call that matches none is allowed.

    `foreign` is the outcome for a 32-bit program, which numbers its calls otherwise.
    """

    def __init__(self, foreign: int) -> None:
        processor = os.uname().machine
        column = list(PROCESSORS).index(processor)
        self.numbers = {name: n for name, row in _NUMBERS.items() if (n := row[column])}
        self.program: list[Instruction] = [
            (_LOAD, 0, 0, _PROCESSOR),
            (_JUMP_IF_EQUAL, 1, 0, PROCESSORS[processor]),
            (_RETURN, 0, 0, foreign),
        ]

    def add(self, outcome: int, call: str, *conditions: Condition) -> None:
        if call not in self.numbers:
            return
        code = [(_RETURN, 0, 0, outcome)]
        for position, mask, value in reversed(conditions):
            load = [(_LOAD, 0, 0, _ARGUMENTS + 8 * position), (_AND, 0, 0, mask)]
            code = [*load, (_JUMP_IF_EQUAL, 0, len(code), value), *code]
        self.program += [(_LOAD, 0, 0, _CALL), (_JUMP_IF_EQUAL, 0, len(code), self.numbers[call])]
        self.program += code

    def add_from(self, outcome: int, call: str) -> None:
        """A rule for this call and all with a higher number."""
        self.program += [(_LOAD, 0, 0, _CALL), (_JUMP_IF_AT_LEAST, 0, 1, self.numbers[call])]
        self.program.append((_RETURN, 0, 0, outcome))

    def close_side_doors(self) -> None:
        """The keyring, sockets to a hypervisor, and typing into the terminal."""
        # io_uring can open a socket with no call that the filter sees.
        for call in ("add_key", "request_key", "keyctl", "io_uring_setup"):
            self.add(fail(errno.ENOSYS), call)
        self.add(fail(errno.EACCES), "socket", argument(0, _socket.AF_VSOCK))
        for request in (_TIOCSTI, _TIOCLINUX):
            self.add(fail(errno.EPERM), "ioctl", argument(1, request))

    def install(self, flags: int = 0) -> int:
        """Returns the supervisor's descriptor, if the flags ask for one."""
        program = [*self.program, (_RETURN, 0, 0, ALLOW)]
        code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *line) for line in program))
        header = struct.pack("HP", len(program), ctypes.addressof(code))
        return libc.call("syscall", self.numbers["seccomp"], _SET_FILTER, flags, header)


def install_filter(*, unix_sockets: bool, other_sockets: bool) -> None:
    """Raises OSError if the kernel refuses, or if sockets must be closed and cannot be."""
    if os.uname().machine not in PROCESSORS:
        if unix_sockets and other_sockets:
            return
        raise OSError(errno.ENOSYS, "sockets cannot be closed on this kind of processor")
    rules = Filter(foreign=ALLOW if other_sockets else fail(errno.ENOSYS))
    rules.close_side_doors()
    rules.add(ALLOW if unix_sockets else fail(errno.EACCES), "socket", argument(0, _socket.AF_UNIX))
    if not other_sockets:
        rules.add(fail(errno.EACCES), "socket")
    rules.install()
