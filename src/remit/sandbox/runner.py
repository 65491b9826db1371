"""One run from start to end, whichever backend confines it."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress

from remit.sandbox import aftermath, new_settings, seatbelt
from remit.sandbox.backend import Backend
from remit.sandbox.bubblewrap import backend as bubblewrap
from remit.sandbox.discovery import Kind, Program
from remit.sandbox.landlock import backend as landlock
from remit.sandbox.overlay import Overlay
from remit.sandbox.plan import Plan
from remit.sandbox.report import RunReport
from remit.sandbox.signals import relay_signals

BACKENDS: dict[Kind, Backend] = {
    Kind.BUBBLEWRAP: bubblewrap,
    Kind.LANDLOCK: landlock,
    Kind.SEATBELT: seatbelt,
}

_NOT_ALL_KEPT = 2  # the exit code, if the command itself succeeded


def run(program: Program, plan: Plan, *, overlays: bool, say: Callable[[str], None]) -> RunReport:
    report = RunReport(exit=0, hidden=sorted(plan.secrets), unset=plan.unset, network=plan.network)

    def note(text: str) -> None:
        report.notes.append(text)
        say(text)

    for folder in plan.folders_to_make:
        os.makedirs(folder, exist_ok=True)
    since = time.time_ns()
    # The relay stays on to the end, so that Ctrl-C cannot cut the copy-back short.
    with relay_signals() as relay, ExitStack() as cleanup:
        started = BACKENDS[program.kind].start(program.path, plan, cleanup, overlays=overlays)
        relay.deliver_to(started.group)
        for text in started.notes:
            note(text)
        with aftermath.rescue_if_killed(started.overlay, plan):
            code = started.process.wait()
            result = _settle(started.overlay, plan) if started.overlay else aftermath.Aftermath()
        for text in [*new_settings.set_aside(plan, started.unguarded, since), *result.notes]:
            note(text)
        report.discards = bool(started.overlay and started.overlay.watched)
        report.discarded = result.discarded
        if report.discarded:
            say(report.discarded)
        report.exit = relay.outcome(code) or (_NOT_ALL_KEPT if result.failed else 0)
        return report


def _settle(overlay: Overlay, plan: Plan) -> aftermath.Aftermath:
    scratch = _new_scratch(overlay, plan)
    still_own = plan.scratch.made().intersection(plan.own_scratch) if plan.scratch else ()
    overlay.kept.extend(scratch)
    result = aftermath.settle(overlay, plan)
    if plan.scratch and not plan.scratch.is_shared:
        with suppress(OSError):  # the entries then count as someone else's
            plan.scratch.note_made([*scratch, *still_own])
    return result


def _new_scratch(overlay: Overlay, plan: Plan) -> list[str]:
    """The entries that the command made, but none that someone else has made meanwhile."""
    folders = plan.scratch.folders if plan.scratch else []
    return [
        change.path
        for layer in overlay.layers
        if layer.top in folders
        for change in overlay.changes(layer, enters=lambda _: False)
        if not change.outside and plan.is_scratch(change.path)
    ]
