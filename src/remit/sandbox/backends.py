"""Handing a plan to this system's backend."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from remit.sandbox.plan import Plan


def run(program: str, plan: Plan, *, overlays: bool, say: Callable[[str], None]) -> int:
    """The command's exit code, or minus the passed-on signal that ended it."""
    if sys.platform == "darwin":
        from remit.sandbox import seatbelt

        return seatbelt.run(program, plan, say)
    from remit.sandbox import bubblewrap

    return bubblewrap.run(program, plan, overlays, say)
