"""One run from start to end, whichever backend confines it."""

import importlib
import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import cast

from remit.base.errors import RemitError
from remit.sandbox import aftermath, new_settings, status
from remit.sandbox.backend import Backend
from remit.sandbox.discovery import Kind, Program
from remit.sandbox.plan import Plan
from remit.sandbox.report import RunReport
from remit.sandbox.signals import relay_signals

# By name, so that a run loads only the one that it uses.
BACKENDS = {
    Kind.BUBBLEWRAP: "remit.sandbox.bubblewrap.backend",
    Kind.LANDLOCK: "remit.sandbox.landlock.backend",
    Kind.SEATBELT: "remit.sandbox.seatbelt",
}

_NOT_ALL_KEPT = 2  # the exit code, if the command itself succeeded


def run(
    plan: Plan, enclosing: str | None, say: Callable[[str], None] = lambda _: None
) -> RunReport:
    """On this machine's best backend, and this process's streams. Raises RemitError or OSError.

    `enclosing` names a sandbox that this process is already in. `say` hears each note.
    """
    found = status.backend(enclosing)
    if found.fault:
        found = status.backend(enclosing, retry=True)
    if found.program is None:
        raise RemitError(
            f"the command was not run, because no sandbox works here: {found.fault}. "
            "A policy can let it run bare through `allow_commands`."
        )
    _fill_closed_streams()
    return run_on(found.program, plan, overlays=found.overlays, say=say)


def run_on(
    program: Program, plan: Plan, *, overlays: bool, say: Callable[[str], None]
) -> RunReport:
    backend = cast(Backend, importlib.import_module(BACKENDS[program.kind]))
    report = RunReport(exit=0, hidden=sorted(plan.secrets), unset=plan.unset, network=plan.network)

    def note(text: str) -> None:
        report.notes.append(text)
        say(text)

    for folder in plan.folders_to_make:
        os.makedirs(folder, exist_ok=True)
    since = time.time_ns()
    # The relay stays on to the end, so that Ctrl-C cannot cut the copy-back short.
    with relay_signals() as relay, ExitStack() as cleanup:
        started = backend.start(program.path, plan, cleanup, overlays=overlays)
        relay.deliver_to(started.group)
        for text in started.notes:
            note(text)
        with aftermath.rescue_if_killed(started.overlay, plan):
            code = started.process.wait()
            result = aftermath.settle(started.overlay, plan)
        for text in [*new_settings.set_aside(plan, started.unguarded, since), *result.notes]:
            note(text)
        report.discards = bool(started.overlay.watched)
        report.discarded = result.discarded
        if report.discarded:
            say(report.discarded)
        report.exit = relay.outcome(code) or (_NOT_ALL_KEPT if result.failed else 0)
        return report


def _fill_closed_streams() -> None:
    """Otherwise the next files that Remit opens would become the command's standard streams."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
