"""`remit resume`."""

import os

from remit.cli.output import console
from remit.host.locations import Locations
from remit.ledger import project
from remit.text import inert


def resume() -> None:
    """End a pause now."""
    root = Locations(os.environ).root
    was_paused = project.paused_until(root)
    project.resume(root)
    console.print(f"{'Resumed' if was_paused else 'Not paused'} in {inert(root)}.")
