"""Whatever switches hooks or Remit off without a word."""

import time
from collections.abc import Iterator

from remit.doctor.setup import Setup
from remit.model.findings import Finding, fault


def check(setup: Setup) -> Iterator[Finding]:
    inspection, context = setup.inspection, setup.context
    yield from inspection.check_switches(context.policy.main_role().is_restricted)
    if context.is_switched_off("REMIT"):
        yield fault("REMIT=off switches Remit off.", inspection.how_to_unset("REMIT"))
    if context.paused_until:
        clock = time.strftime("%H:%M on %d %b", time.localtime(context.paused_until))
        yield fault(f"Remit is paused until {clock}.", "Run `remit resume`.")
