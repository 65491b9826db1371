"""Checks of what surrounds the hook: the client, the log, and signs of life."""

import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from remit.base import folders
from remit.doctor.setup import Setup
from remit.ledger import log, project
from remit.model.findings import Finding, fault, ok, warning

_LONGEST_TURN_SECONDS = 600  # a transcript can grow for this long after a session's last hook


def check_client(setup: Setup) -> Iterator[Finding]:
    roles = list(map(setup.context.agent_role, setup.context.known_types()))
    yield from setup.inspection.check_client(roles)


def check_log(setup: Setup) -> Iterator[Finding]:
    """And the rest of the state folder, a part of which one run under sudo can take away."""
    logs, state = Path(log.folder()), Path(folders.state())
    notes = Path(project.notes(setup.context.locations.root).folder)
    for folder in (logs, state / "sessions", state / "policies", notes):
        try:
            nearest = next(one for one in (folder, *folder.parents) if os.path.lexists(one))
            with tempfile.TemporaryFile(dir=nearest, buffering=0) as file:
                file.write(b"\n")
            if (folder / log.CURRENT).exists():
                (folder / log.CURRENT).open("ab").close()
        except OSError as error:
            yield fault(
                f"{setup.shown(str(folder))} cannot be written ({error.strerror}), so calls may "
                "not be logged or counted.",
                f"Make all of {state} writable, or set XDG_STATE_HOME.",
            )
            return
    yield ok(f"{setup.shown(str(logs))} can be written.")


def check_last_fired(setup: Setup) -> Iterator[Finding]:
    registrations = setup.inspection.registrations()
    if not registrations:
        return
    fired = project.last_fired(setup.context.locations.root)
    registered = min(os.path.getmtime(one.path) for one in registrations)
    worked = setup.inspection.last_session()
    when = f"at {_clock(fired)}" if fired else "never"
    if worked > max(fired or 0, registered) + _LONGEST_TURN_SECONDS:
        yield warning(
            f"A session worked here at {_clock(worked)}, but the hook last fired {when}.",
            f"Start a new session, without {setup.inspection.hookless_flags}; then "
            "`remit doctor --live`.",
        )
    elif fired:
        yield ok(f"At {_clock(fired)}.")
    else:
        host = setup.context.host.traits.name
        yield warning("Never, in this project.", f"Start a new {host} session here.")


def _clock(moment: float) -> str:
    return time.strftime("%H:%M on %d %b %Y", time.localtime(moment))
