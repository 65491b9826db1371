"""What a backend is. To add one, give it a `discovery.Kind` and a row in `runner.BACKENDS`."""

import os
import re
from contextlib import ExitStack
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from remit.sandbox.overlay import Overlay
from remit.sandbox.plan import Plan


class Process(Protocol):
    def wait(self) -> int: ...


class Started(Struct, frozen=True):
    """A command that is running in a sandbox."""

    process: Process  # ends when the command does, with its exit code
    group: int  # the command's process group, for signals. 0 if it has ended already.
    overlay: Overlay
    notes: list[str]  # for the user: where the sandbox falls short of the plan
    unguarded: list[str] = []  # written in place, with nothing to stop a new protected name


class Backend(Protocol):
    """A module with this function."""

    def start(self, program: str, plan: Plan, cleanup: ExitStack, *, overlays: bool) -> Started:
        """Start the plan's command, or raise RemitError. It must never run outside the sandbox.

        `cleanup` is closed once the command has ended and its changes have been copied back.
        """


def named_pipes(command: list[str]) -> list[int]:
    """The pipes of `<(...)`. Any other inherited descriptor could be a way to write outside."""
    named = [int(match[1]) for word in command if (match := re.search(r"/fd/(\d{1,9})\Z", word))]
    return [
        number
        for number in named
        if number > 2 and Path(f"/dev/fd/{number}").is_fifo() and os.get_inheritable(number)
    ]
