"""Passing signals on to a command that runs in a session of its own."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import os

_NAMES = ("HUP", "INT", "QUIT", "TERM", "USR1", "USR2", "ALRM", "WINCH", "TSTP", "CONT")


class Relay:
    """Within a `with` block, sends on this process's signals. Early ones wait for `deliver_to`."""

    def __init__(self) -> None:
        self._group: int | None = None
        self._received: list[int] = []
        self._handlers: dict[int, object] = {}

    def __enter__(self) -> Relay:
        for name in _NAMES:
            number = getattr(_signal, "SIG" + name)
            if _signal.getsignal(number) != _signal.SIG_IGN:  # as under nohup
                self._handlers[number] = _signal.signal(number, self._receive)
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            _signal.signal(number, handler)

    def deliver_to(self, group: int) -> None:
        early, self._group = self._received[:], group
        for number in early:
            self._send(group, number)

    def outcome(self, code: int) -> int:
        """An exit code, or minus the signal if one that was passed on ended the command."""
        return 128 - code if code - 128 in self._received else code

    def _receive(self, number: int, _frame: object) -> None:
        self._received.append(number)
        if self._group is not None:
            self._send(self._group, number)

    def _send(self, group: int, number: int) -> None:
        try:
            os.killpg(group, number)
        except OSError:  # it has just ended
            return
        if number == _signal.SIGTSTP:
            os.kill(os.getpid(), _signal.SIGSTOP)


def die_by(number: int) -> int:
    """End as the command did, so that Ctrl-C also stops a shell's loop around `remit run`."""
    _signal.signal(number, _signal.SIG_DFL)
    os.kill(os.getpid(), number)
    return 128 + number
