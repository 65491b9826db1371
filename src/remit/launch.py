"""What the registered command runs: it asks the resident, and else decides by itself.

Settings files name this file, so never move it. It is compiled and run under `python -I -S` on
every call, so it stays short, and imports only modules written in C until it has to decide.
It runs on Python 3.6 too, so that a Python that has become too old does not block main.
"""

import _imp
import _socket
import gc
import marshal
import posix
import sys
import time

PROTOCOL = b"remit/1"
MAX_EVENT = 1 << 20  # a larger one would bloat the resident
QUEUE_SECONDS = 0.5
SILENCE_SECONDS = 2.0


def main(arguments: "list[str]") -> None:
    scope = arguments[-1] if "--scope" in arguments else ""
    data, nonce = sys.stdin.buffer.read(MAX_EVENT), posix.urandom(8).hex()
    address = resident_address() if len(data) < MAX_EVENT and sys.version_info >= (3, 11) else b""
    try:
        answer = ask(address, data, scope, nonce)
    except (OSError, ValueError):
        answer = None
    if answer is None:  # outside the handler, whose traceback would keep the connection open
        answer = decide_alone(address, data, scope, nonce)
    print(answer, end="", flush=True)
    posix._exit(0)  # tidying up the interpreter takes longer than deciding did


def resident_address() -> bytes:
    """This session's socket, in `remit.base.folders.cache()`. Empty to do without a resident."""
    variable = posix.environ.get
    client = variable(b"REMIT_CLIENT_PID") or variable(b"CLAUDE_PID", b"")
    cache = variable(b"XDG_CACHE_HOME", b"")
    if not cache.startswith(b"/"):
        cache = variable(b"HOME", b"~") + b"/.cache"
    if variable(b"REMIT_RESIDENT") == b"off" or not client.isdigit() or not cache.startswith(b"/"):
        return b""
    install = _imp.source_hash(0, b"%a" % [__file__, sys.executable, sys.getfilesystemencoding()])
    return b"%s/remit/residents/%s-%x" % (cache, client, int.from_bytes(install))


def ask(address: bytes, data: bytes, scope: str, nonce: str) -> str:
    folder, _, name = address.rpartition(b"/")
    status, here = posix.stat(folder), posix.getcwdb()
    if status.st_uid != posix.geteuid() or status.st_mode & 0o077:
        raise PermissionError("the folder is not private")
    connection = _socket.socket(_socket.AF_UNIX)
    connection.settimeout(QUEUE_SECONDS)
    posix.chdir(folder)  # a socket's address is too short for a whole path
    try:
        connection.connect(name)
    finally:
        posix.chdir(here)
    # Nothing is sent before the greeting, so a call that stops queueing leaves no trace.
    protocol, resident = connection.recv(64).split()
    if protocol != PROTOCOL:
        raise ValueError("the resident is of another version")
    umask = posix.umask(0o077)
    posix.umask(umask)
    connection.settimeout(SILENCE_SECONDS)
    reply = b""
    try:
        connection.sendall(marshal.dumps((data, scope, nonce, posix.environ, here, umask)))
        connection.shutdown(_socket.SHUT_WR)
        while not reply.endswith(b"\0"):
            part = connection.recv(1 << 16)
            if not part:
                raise ConnectionError("the answer is cut off")
            reply += part
    except TimeoutError:
        # One at work sends dots. This one is stopped, may hold a lock, and must not act later.
        posix.kill(int(resident), 9)
        raise
    return reply.strip(b".\0").decode()


def decide_alone(address: bytes, data: bytes, scope: str, nonce: str) -> str:
    package = __file__.rpartition("/")[0]
    gc.disable()  # collecting takes a fifth of the time that the imports do
    try:
        started = time.time_ns()
        if sys.flags.no_site:
            import site

            sys.path.append(package.rpartition("/")[0])
            site.main()
        from remit import resident
    except Exception:
        import runpy

        runpy.run_path(package + "/damaged.py", {"already_read": data})
        return ""
    return resident.answer_and_start(address, started, data, scope, nonce)


if __name__ == "__main__":
    main(sys.argv[1:])
