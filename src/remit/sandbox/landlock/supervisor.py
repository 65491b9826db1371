"""A fork of `remit run` that starts the command, answers its calls, and ends all that it started.

It is outside the fence, and has no more privileges than the command.
"""

import os
import shutil
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import NoReturn

from msgspec import Struct

from remit.base.text import printable
from remit.sandbox import execution
from remit.sandbox.backend import named_pipes
from remit.sandbox.kernel import notifications, process
from remit.sandbox.kernel.landlock import Ruleset
from remit.sandbox.kernel.seccomp import Filter
from remit.sandbox.landlock import processes
from remit.sandbox.landlock.new_scratch import NewScratch
from remit.sandbox.plan import Plan

_SETUP_FAILED = 2


class Supervisor(Struct):
    """Tells `channel` the command's process id, or else why it could not start.

    It does so with `sendmsg`, since a sandbox around this one may forbid `send`.
    """

    plan: Plan
    environment: dict[str, str]
    temp: str | None  # to remove if Remit is killed. None if a kept file may be moved there.
    ruleset: Ruleset
    filter: Filter
    handlers: dict[int, notifications.Handler]
    scratch: NewScratch | None
    channel: socket.socket
    parent: int

    def fork(self, work: Callable[[], int]) -> int:
        """The child ends with the work's result, and never returns into the caller's code."""
        if child := os.fork():
            return child
        code = _SETUP_FAILED
        try:
            code = work()
        except OSError as error:
            self.channel.sendmsg([f"the kernel refused a restriction: {error.strerror}".encode()])
        finally:
            os._exit(code)

    def supervise(self) -> int:
        os.setsid()
        _forget_signal_handlers()
        process.drop_privileges()
        process.adopt_orphans()
        ours, theirs = socket.socketpair()
        command = self.fork(lambda: self._become_command(theirs))
        theirs.close()
        os.umask(0)
        try:
            # Not SIGTERM, which the command can be sent together with its whole tree.
            signal.signal(signal.SIGRTMIN, _give_up)
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            process.signal_when_parent_ends(signal.SIGRTMIN)
            _, listeners, _, _ = socket.recv_fds(ours, 1, 1)
            if not listeners or os.getppid() != self.parent:
                return _SETUP_FAILED
            arguments = (listeners[0], self.handlers)
            Thread(target=notifications.serve, args=arguments, daemon=True).start()
            self.channel.sendmsg([b"%d" % command])
            return execution.wait_for(command)
        finally:
            processes.end_all()
            if self.scratch:
                with suppress(OSError):  # the entries then count as someone else's
                    self.scratch.record()
            if self.temp and os.getppid() != self.parent:
                shutil.rmtree(self.temp, ignore_errors=True)

    def _become_command(self, supervisor: socket.socket) -> int:
        os.setpgid(0, 0)
        process.signal_when_parent_ends(signal.SIGKILL)
        os.chdir(self.plan.folder)
        kept = named_pipes(self.plan.command)
        for descriptor in map(int, os.listdir("/proc/self/fd")):
            if descriptor > 2 and descriptor not in kept and _is_open(descriptor):
                os.set_inheritable(descriptor, False)
        os.environ.clear()
        os.environ.update(self.environment)
        self.ruleset.enforce()
        socket.send_fds(supervisor, [b"."], [notifications.listen(self.filter)])
        self.channel.recv(1)  # `remit run` prints its notes first
        code, reason = execution.execute(self.plan.command)
        os.write(2, f"remit: {printable(self.plan.command[0])}: {reason}\n".encode())
        return code


def _is_open(descriptor: int) -> bool:
    return os.path.lexists(f"/proc/self/fd/{descriptor}")


def _forget_signal_handlers() -> None:
    for number in signal.valid_signals():
        if callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_DFL)


def _give_up(_number: int, _frame: object) -> NoReturn:
    raise SystemExit
