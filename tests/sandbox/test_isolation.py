"""The network, sockets and other processes. A bare command is shown to get through first."""

import os
import pty
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from remit.sandbox.kernel import landlock
from tests.sandbox.machine import PYTHON, REMIT

CONNECT = """
import ast, socket, sys
for address in ast.literal_eval(sys.argv[1]):
    try:
        family = socket.AF_UNIX if isinstance(address, str) else socket.AF_INET
        socket.socket(family).connect(address)
        print("reached")
    except OSError:
        print("blocked")
"""
FORBID_NETLINK = """
import errno, os, socket, sys
from remit.sandbox.kernel import process, seccomp
process.drop_privileges()
rules = seccomp.Filter(foreign=seccomp.ALLOW)
rules.add(seccomp.fail(errno.EPERM), "socket", seccomp.argument(0, socket.AF_NETLINK))
rules.install()
os.execv(sys.argv[1], sys.argv[1:])
"""
MULTIPROCESSING = """
import multiprocessing
if __name__ == "__main__":
    context = multiprocessing.get_context("forkserver")
    with context.Manager() as manager, context.Pool(1) as pool:
        print(manager.list(pool.map(abs, [-1, -2])))
"""


@pytest.fixture(params=["this kernel", "no Landlock"])
def any_kernel(request, machine):
    machine.landlock = request.param == "this kernel"
    return machine


@pytest.fixture
def listen():
    listeners = []

    def start(address):
        listener = socket.socket(socket.AF_INET if isinstance(address, tuple) else socket.AF_UNIX)
        listeners.append(listener)
        listener.bind(address if isinstance(address, tuple) else str(address))
        listener.listen()
        if isinstance(address, Path):
            address.chmod(0o777)
        name = listener.getsockname()
        return name.decode() if isinstance(name, bytes) else name

    yield start
    for listener in listeners:
        listener.close()


def reach(machine, addresses, *flags):
    command = [PYTHON, "-c", CONNECT, repr(addresses)]
    assert set(machine.call(*command).stdout.split()) == {"reached"}
    done = machine.remit_run(*flags, "--", *command)
    assert done.returncode == 0, done.stderr
    return set(done.stdout.split())


def test_the_network_is_closed_until_it_is_asked_for(any_kernel, listen):
    server = [listen(("127.0.0.1", 0))]
    assert reach(any_kernel, server) == {"blocked"}
    assert reach(any_kernel, server, "--network") == {"reached"}


def test_it_stays_closed_where_no_loopback_can_be_set_up(machine, listen, elsewhere):
    servers = [listen(("127.0.0.1", 0)), listen(f"\0{elsewhere}")]
    command = [PYTHON, "-c", CONNECT, repr(servers)]
    without_netlink = [sys.executable, "-c", FORBID_NETLINK]
    assert machine.call(*without_netlink, *command).stdout.split() == ["reached"] * 2
    done = machine.call(
        *without_netlink, *REMIT, "run", *command, env={"REMIT_SANDBOX": "bubblewrap"}
    )
    assert done.stdout.split() == ["blocked"] * 2, done.stderr


def test_the_command_has_a_loopback_of_its_own_and_nothing_else(machine):
    script = (
        "import socket; server = socket.create_server(('127.0.0.1', 0)); "
        "socket.create_connection(server.getsockname()); print(open('/proc/net/route').read())"
    )
    done = machine.remit_run(PYTHON, "-c", script)
    assert (done.returncode, done.stdout.strip().splitlines()[1:]) == (0, [])


@pytest.mark.parametrize("overlays", [True, False])
@pytest.mark.parametrize("flags", [(), ("--network",), ("--write", "src")])
def test_no_outside_unix_socket_can_be_reached(any_kernel, listen, elsewhere, overlays, flags):
    machine = any_kernel
    if not overlays:
        machine.use_old_bubblewrap()
    folders = [machine.home, machine.project, machine.project / "src", machine.top, elsewhere]
    addresses = [listen(folder / "a.sock") for folder in folders] + [
        listen(f"\0{machine.top.name}")
    ]
    assert reach(machine, addresses, *flags) == {"blocked"}


def test_a_path_that_vanishes_while_the_sandbox_is_built_stops_no_command(machine, listen):
    machine.use_old_bubblewrap()
    listen(machine.project / "a.sock")
    vanishing = """if True:
        from pathlib import Path
        from remit.cli import main
        from remit.sandbox.bubblewrap import machine
        def sockets(mounted, list_them=machine.sockets):
            found = list_them(mounted)
            Path("a.sock").unlink(missing_ok=True)
            return found
        machine.sockets = sockets
        main()"""
    done = machine.call(sys.executable, "-c", vanishing, "run", "ls")
    assert done.stdout == "README.md\nsrc\n", done.stderr


@pytest.mark.parametrize("place", ["/run", "/var/lib"])
def test_nor_one_that_is_mounted_in_the_system(any_kernel, listen, elsewhere, place):
    address = listen(elsewhere / "a.sock")
    outer = [
        "bwrap",
        "--dev-bind",
        "/",
        "/",
        "--tmpfs",
        place,
        "--bind",
        address,
        f"{place}/a.sock",
    ]
    command = [PYTHON, "-c", CONNECT, repr([f"{place}/a.sock"])]
    assert any_kernel.call(*outer, *command).stdout == "reached\n"
    assert any_kernel.call(*outer, *REMIT, "run", *command).stdout == "blocked\n"


def test_with_landlock_nor_one_that_appears_later(machine, listen):
    if landlock.version() < landlock.PATH_SOCKETS_VERSION:
        pytest.skip("needs Linux 7.1")
    command = [PYTHON, "-c", f"print(flush=True); input(){CONNECT}", "['src/a.sock']"]
    process = machine.start(*REMIT, "run", "--write=src", *command, stdin=subprocess.PIPE)
    process.stdout.readline()
    listen(machine.project / "src/a.sock")
    assert process.communicate("\n")[0] == "blocked\n"


def test_the_commands_own_unix_sockets_work(any_kernel):
    any_kernel.write("pool.py", MULTIPROCESSING)
    done = any_kernel.remit_run(PYTHON, "pool.py")
    assert done.stdout == "[1, 2]\n", done.stderr


def test_outside_processes_can_be_neither_seen_nor_signalled(any_kernel):
    with any_kernel.start("bash", "-c", "echo; exec sleep 60", process_group=0) as victim:
        try:
            victim.stdout.readline()
            assert any_kernel.bare(f"kill -0 {victim.pid}").returncode == 0
            script = f"test -e /proc/{victim.pid} || kill {victim.pid} || echo blocked; kill 0"
            done = any_kernel.run(script, process_group=victim.pid)
            assert (done.returncode, done.stdout) == (143, "blocked\n")
            assert victim.poll() is None
        finally:
            victim.kill()


def test_nothing_can_be_typed_into_the_terminal(machine):
    """Even after taking over a terminal that has no session."""
    script = """
import fcntl, os, termios
if os.fork() == 0:
    os.setsid()
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    print("a terminal", flush=True)
    fcntl.ioctl(0, termios.TIOCSTI, b"x")
    print("typed")
else:
    os.wait()
"""
    ends = pty.openpty()
    try:
        done = machine.remit_run(PYTHON, "-c", script, stdin=ends[1])
    finally:
        list(map(os.close, ends))
    assert done.stdout == "a terminal\n"
    assert "PermissionError" in done.stderr
