"""Starting bubblewrap, with as many overlays as the machine allows."""

import fcntl
import os
import socket
import stat
import subprocess
import sys
from contextlib import ExitStack

from remit.base import folders
from remit.base.errors import RemitError
from remit.base.text import printable
from remit.sandbox.backend import Started, named_pipes
from remit.sandbox.bubblewrap import machine, memory
from remit.sandbox.bubblewrap.inside import INPUT, NO_NETWORK, OPEN_NETWORK, OWN_LOOPBACK
from remit.sandbox.bubblewrap.layout import Layout, Overlays, lay_out
from remit.sandbox.bubblewrap.memory import Memory
from remit.sandbox.in_place import list_files
from remit.sandbox.overlay import Overlay
from remit.sandbox.period import Period
from remit.sandbox.plan import Plan

_ISOLATION = (
    "--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session", "--as-pid-1",
)  # fmt: skip
_START_INSIDE = (
    "import sys; sys.path.append(sys.argv[1]); from remit.sandbox.bubblewrap.inside import main; "
    "main(*sys.argv[2:])"
)
_MOST_ARGUMENTS = 8_900  # bubblewrap stops at 9,000
_MOST_RESTARTS = 3


class SetupError(RemitError):
    """The sandbox could not be built, so the command never started."""


def start(program: str, plan: Plan, cleanup: ExitStack, *, overlays: bool) -> Started:
    if not overlays:
        return _launch(program, plan, Overlays.UNSUPPORTED, cleanup)
    # Only a try shows whether a folder's file system takes an overlay.
    for extent in (Overlays.EVERYWHERE, Overlays.PROJECT_ONLY):
        try:
            return _launch(program, plan, extent, cleanup)
        except SetupError as error:
            if "overlay" not in str(error).lower():
                raise
    return _launch(program, plan, Overlays.REFUSED, cleanup)


def _launch(program: str, plan: Plan, overlays: Overlays, cleanup: ExitStack) -> Started:
    """Bubblewrap fails if someone removes a path meanwhile, such as a temp file or a socket."""
    layout = lay_out(plan, overlays)
    for _ in range(_MOST_RESTARTS):
        try:
            return _launch_layout(program, layout, cleanup)
        except SetupError:
            failed, layout = layout, lay_out(plan, overlays)
            if failed.mounts.at.keys() <= layout.mounts.at.keys():
                raise
    return _launch_layout(program, layout, cleanup)


def _launch_layout(program: str, layout: Layout, cleanup: ExitStack) -> Started:
    try:
        return _launch_with(Memory(is_mounted=True), program, layout, cleanup)
    except subprocess.SubprocessError:  # the child could not mount it
        memory.remove_abandoned()
    try:
        return _launch_with(Memory(is_mounted=False), program, layout, cleanup)
    except subprocess.SubprocessError:
        raise SetupError("/dev/shm has no room for the sandbox's writes") from None


def _launch_with(store: Memory, program: str, layout: Layout, cleanup: ExitStack) -> Started:
    period, in_place = Period(), list_files(layout.written_in_place)
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    with ours, theirs, ExitStack() as setup:
        os.mkdir(store.folder, 0o700)
        (setup if store.is_mounted else cleanup).callback(memory.remove, store.folder)
        process = cleanup.enter_context(_spawn(program, layout, store, theirs))
        theirs.close()
        [handle] = _receive_descriptors(ours)
        cleanup.callback(os.close, handle)
        announced = _receive_descriptors(ours)
    if not announced:
        complaint = process.communicate()[1].decode(errors="replace").strip().rpartition("\n")[2]
        raise SetupError(complaint or f"{program} ended with code {process.returncode}")
    root, mount_namespace = announced
    cleanup.callback(os.close, root)
    cleanup.callback(os.close, mount_namespace)
    overlay = Overlay(
        store.layers(f"/proc/self/fd/{handle}", f"/proc/self/fd/{root}"),
        period,
        kept=layout.copied_back,
        watched=layout.watched,
        in_place=in_place,
        prepared=frozenset([*store.prepared, *layout.mounts.at]),
        memory=f"/proc/self/fd/{handle}",
    )
    return Started(
        process,
        group=fcntl.fcntl(root, fcntl.F_GETOWN),
        notes=layout.notes,
        unguarded=layout.written_in_place,
        overlay=overlay,
    )


def _receive_descriptors(channel: socket.socket) -> list[int]:
    """Empty if the child ends without sending any."""
    return socket.recv_fds(channel, 1, 2)[1]


def _spawn(
    program: str, layout: Layout, store: Memory, channel: socket.socket
) -> subprocess.Popen[bytes]:
    plan = layout.plan
    pipes, size, network = named_pipes(plan.command), memory.cap(os.environ), _network(plan)
    with ExitStack() as opened:
        real_stderr = os.dup(2)
        opened.callback(os.close, real_stderr)
        # Bubblewrap takes too few arguments for the command to be among them.
        words = opened.enter_context(open(os.memfd_create("command"), "wb", buffering=0))
        words.write(b"\0".join(map(os.fsencode, plan.command)))
        words.seek(0)
        descriptors = [channel.fileno(), real_stderr, words.fileno()]
        mounts, copied_files = layout.mounts.options(opened, store)
        if len(mounts) > _MOST_ARGUMENTS:
            raise RemitError(
                f"the command was not run: it needs {len(layout.mounts.at):,} mounts, more than "
                f"bubblewrap can make, for {len(plan.secrets):,} secret files to hide and "
                f"{len(plan.inputs):,} paths to show. Name a folder in place of its files, and "
                "keep so many keys outside the project."
            )
        options = [*_ISOLATION, *([] if network == OWN_LOOPBACK else ["--share-net"]), *mounts]
        options += [*_standard_input_mount(), "--remount-ro", "/dev", "--chdir", plan.folder]
        return subprocess.Popen(
            [program, *options, "--", *_inside_command(plan, descriptors, network)],
            env=plan.environment | layout.variables(),
            stderr=subprocess.PIPE,
            pass_fds=[*descriptors, *copied_files, *pipes],
            process_group=0,  # or the terminal's Ctrl-C, meant for the command, would end bwrap
            preexec_fn=lambda: socket.send_fds(channel, [b"."], [store.make(size)]),
        )


def _network(plan: Plan) -> str:
    if plan.network:
        return OPEN_NETWORK
    return OWN_LOOPBACK if machine.can_set_up_loopback() else NO_NETWORK


def _inside_command(plan: Plan, descriptors: list[int], network: str) -> list[str]:
    python = [os.path.realpath(sys.executable), "-I", "-S", "-c", _START_INSIDE]
    library = os.path.dirname(os.path.realpath(folders.PACKAGE))
    return [*python, library, *map(str, descriptors), network, printable(plan.command[0])]


def _standard_input_mount() -> list[str]:
    """A file that is open for reading only must stay so. A stream that cannot is refused."""
    options = []
    for stream in (0, 1, 2):
        status = os.fstat(stream)
        is_file = stat.S_ISREG(status.st_mode) and status.st_nlink > 0
        link = f"/proc/self/fd/{stream}"  # its mode shows how the descriptor was opened
        read_only = not os.lstat(link).st_mode & stat.S_IWUSR
        if stat.S_ISDIR(status.st_mode) or (is_file and read_only and stream != 0):
            raise RemitError(f"descriptor {stream} is open on something that cannot be a stream")
        if is_file and read_only:
            options = ["--ro-bind", os.readlink(link), INPUT]
    return options
