"""Passing signals on to a command that runs in a session of its own."""

import os
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from msgspec import Struct

_RELAYED = ("HUP", "INT", "QUIT", "TERM", "USR1", "USR2", "ALRM", "WINCH", "TSTP", "CONT")


class Relay(Struct):
    """Signals that come before the command has started wait for `deliver_to`."""

    group: int = 0
    received: list[int] = []

    def receive(self, number: int, _frame: object) -> None:
        self.received.append(number)
        self._send(number)

    def deliver_to(self, group: int) -> None:
        # A signal between the copy and the assignment would be lost.
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        early, self.group = self.received.copy(), group
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
        for number in early:
            self._send(number)

    def outcome(self, return_code: int) -> int:
        """The exit code as a shell gives it, or minus the signal if Remit passed it on."""
        code = return_code if return_code >= 0 else 128 - return_code
        return 128 - code if code - 128 in self.received else code

    def _send(self, number: int) -> None:
        if self.group:
            with suppress(OSError):  # the command has just ended
                os.killpg(self.group, number)
                if number == signal.SIGTSTP:  # the shell must see this process stop too
                    os.kill(os.getpid(), signal.SIGSTOP)


@contextmanager
def relay_signals() -> Iterator[Relay]:
    relay = Relay()
    with ExitStack() as restore:
        for name in _RELAYED:
            number = signal.Signals["SIG" + name]
            if signal.getsignal(number) != signal.SIG_IGN:  # ignored under nohup, for example
                restore.callback(signal.signal, number, signal.signal(number, relay.receive))
        yield relay


def die_by(number: int) -> int:
    """End as the command did, so that Ctrl-C also stops a shell's loop around `remit run`."""
    signal.signal(number, signal.SIG_DFL)
    os.kill(os.getpid(), number)
    return 128 + number
