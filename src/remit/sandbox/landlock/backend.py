"""Starting a command behind Landlock and seccomp."""

import os
import socket
from contextlib import ExitStack, suppress

from msgspec import Struct

from remit.base.errors import RemitError
from remit.base.text import printable
from remit.sandbox import fence
from remit.sandbox.backend import Started
from remit.sandbox.kernel import landlock, seccomp
from remit.sandbox.landlock import calls, rules
from remit.sandbox.landlock.new_scratch import NewScratch
from remit.sandbox.landlock.supervisor import Supervisor
from remit.sandbox.plan import Plan
from remit.sandbox.status import why_landlock_cannot_write


class Forked(Struct, frozen=True):
    pid: int
    channel: socket.socket

    def wait(self) -> int:
        """Let the command start, and wait for its end."""
        with suppress(OSError):  # a signal has ended it already
            self.channel.sendmsg([b"."])
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])


def start(program: str, plan: Plan, cleanup: ExitStack, *, overlays: bool) -> Started:
    _require_support()
    if not plan.for_role:  # a role keeps as much as can be held, and the notes say so
        _require_writable(plan)
    enclosure = fence.prepare(plan, cleanup)
    written, left_out = rules.split_writes(plan)
    writable = [*written, *enclosure.unkept, *rules.shared_memory(plan)]
    ruleset = rules.make_ruleset(plan, writable)
    cleanup.callback(os.close, ruleset.descriptor)
    scratch = NewScratch(plan, plan.scratch, writable) if plan.scratch else None
    watched = enclosure.watch(written)
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    cleanup.enter_context(ours)
    with theirs:
        supervisor = Supervisor(
            plan,
            enclosure.environment,
            None if watched.in_place else enclosure.temp,
            ruleset,
            *calls.make_filter(plan, writable, scratch),
            scratch=scratch,
            channel=theirs,
            parent=os.getpid(),
        )
        process = Forked(supervisor.fork(supervisor.supervise), ours)
    answer = ours.recv(1024).decode()
    if not answer.isdigit():
        code = process.wait()
        raise RemitError(answer or f"the sandbox's supervisor ended with code {code}")
    notes = fence.notes(plan, "Landlock", left_out)
    return Started(process, int(answer), watched, notes, unguarded=written)


def _require_writable(plan: Plan) -> None:
    if reason := why_landlock_cannot_write(plan.writes, plan.protected, plan.git_folders):
        raise RemitError(reason)
    for path in plan.writes:
        if not os.path.exists(path):
            raise RemitError(
                f"cannot write {printable(path)}, which does not exist, because Landlock has no "
                "overlays. Make it first, or end it with / to have a folder made."
            )


def _require_support() -> None:
    if not landlock.version():
        raise RemitError("this kernel has no Landlock, which came with Linux 5.13")
    if os.uname().machine not in seccomp.PROCESSORS:
        raise RemitError("the Landlock sandbox needs a 64-bit x86 or Arm processor")
    if not os.path.exists("/proc/self/status"):
        raise RemitError("the Landlock sandbox needs a /proc that shows this process")
