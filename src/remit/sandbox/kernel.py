"""What namespaces leave open, closed from inside the sandbox with Landlock and seccomp.

Like `inside`, this imports only the C halves of `ctypes`, `os` and `struct`.
"""

import _ctypes
import _struct
import errno
import posix

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_REFER, _RESOLVE_UNIX = 1 << 13, 1 << 16
_SCOPE_ABSTRACT_SOCKETS = 1
_SCOPES_VERSION, _PATH_SOCKETS_VERSION = 6, 9

_AF_UNIX, _AF_VSOCK = 1, 40
_TIOCSTI, _TIOCLINUX = 0x5412, 0x541C
_IO_URING_SETUP = 425
# Per machine: its audit number, socket, ioctl, and the three calls of the kernel's keyring.
_SYSCALLS = {
    "x86_64": (0xC000003E, 41, 16, (248, 249, 250)),
    "aarch64": (0xC00000B7, 198, 29, (217, 218, 219)),
}
_LOAD, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000
_NUMBER, _MACHINE, _ARGUMENTS = 0, 4, 16  # offsets in seccomp_data


class _Long(_ctypes._SimpleCData):  # type: ignore[type-arg]
    _type_ = "l"


class _Pointer(_ctypes._SimpleCData):  # type: ignore[type-arg]
    _type_ = "z"


class _Function(_ctypes.CFuncPtr):
    _flags_ = _ctypes.FUNCFLAG_CDECL | _ctypes.FUNCFLAG_USE_ERRNO
    _restype_ = _Long


def confine(*, network: bool) -> None:
    """Restrict this process and its children for good. Raises OSError if that fails."""
    version = landlock_version()
    if version >= _SCOPES_VERSION:
        _close_outside_sockets(by_path=version >= _PATH_SOCKETS_VERSION)
    # Abstract sockets belong to the network. With no Landlock to tell ours from the machine's,
    # an open network costs the command all of its named Unix sockets.
    _filter_syscalls(unix_sockets=not network or version >= _SCOPES_VERSION)


def landlock_version() -> int:
    try:
        return _call("syscall", _CREATE_RULESET, 0, 0, 1)
    except OSError:
        return 0


def _close_outside_sockets(*, by_path: bool) -> None:
    """Sockets that the command makes itself stay open to it."""
    handled = _REFER | _RESOLVE_UNIX if by_path else 0
    attributes = _struct.pack("QQQ", handled, 0, _SCOPE_ABSTRACT_SOCKETS)
    ruleset = _call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
    if by_path:  # any file rule forbids moving files between folders, unless that is granted
        root = posix.open("/", posix.O_RDONLY)
        _call("syscall", _ADD_RULE, ruleset, 1, _struct.pack("=Qi", _REFER, root), 0)
    _call("syscall", _RESTRICT_SELF, ruleset, 0)


def _filter_syscalls(*, unix_sockets: bool) -> None:
    """Shut the keyring, sockets to a hypervisor, and typing into the terminal."""
    if posix.uname().machine not in _SYSCALLS:
        if unix_sockets:
            return
        raise OSError(errno.ENOSYS, "--network needs Linux 6.12 on this kind of processor")
    machine, socket, ioctl, keyring = _SYSCALLS[posix.uname().machine]
    program = [(_LOAD, 0, 0, _MACHINE), (_JUMP_IF_EQUAL, 1, 0, machine), (_RETURN, 0, 0, _ALLOW)]
    for number in (*keyring, _IO_URING_SETUP):  # io_uring opens sockets behind the filter's back
        program += _refuse(errno.ENOSYS, (_NUMBER, number))
    for family in (_AF_VSOCK,) if unix_sockets else (_AF_VSOCK, _AF_UNIX):
        program += _refuse(errno.EACCES, (_NUMBER, socket), (_ARGUMENTS, family))
    for request in (_TIOCSTI, _TIOCLINUX):
        program += _refuse(errno.EPERM, (_NUMBER, ioctl), (_ARGUMENTS + 8, request))
    program.append((_RETURN, 0, 0, _ALLOW))
    code = _Pointer(b"".join(_struct.pack("HBBI", *line) for line in program))
    header = _struct.pack("H0P", len(program)) + bytes(code)
    _call("prctl", 22, 2, header, 0, 0)  # PR_SET_SECCOMP, SECCOMP_MODE_FILTER


def _refuse(error: int, *conditions: tuple[int, int]) -> list[tuple[int, int, int, int]]:
    """Filter code that fails a call if each offset holds its value, and otherwise runs on."""
    lines = [(_RETURN, 0, 0, _FAIL_WITH | error)]
    for offset, value in reversed(conditions):
        lines[:0] = [(_LOAD, 0, 0, offset), (_JUMP_IF_EQUAL, 0, len(lines), value)]
    return lines


def _call(function: str, *arguments: int | bytes) -> int:
    words = [_Long(value) if isinstance(value, int) else value for value in arguments]
    process = _ctypes.dlopen(None, posix.RTLD_NOW)  # type: ignore[arg-type]
    result: int = _Function(_ctypes.dlsym(process, function))(*words)
    if result < 0:
        raise OSError(_ctypes.get_errno(), posix.strerror(_ctypes.get_errno()))
    return result
