"""Running one command on this machine's backend. It loads neither the policy nor the guards."""

import os
from collections.abc import Callable, Sequence

from remit.base.errors import RemitError
from remit.sandbox import runner, status
from remit.sandbox.limits import Limits
from remit.sandbox.plan import Plan
from remit.sandbox.planning import make_role_plan
from remit.sandbox.report import RunReport


def run_confined(command: Sequence[str], limits: Limits, *, enclosing: str | None) -> RunReport:
    """In the current folder, on this process's streams. Raises RemitError or OSError."""
    plan = make_role_plan(command, current_folder(), os.environ, limits)
    return run_plan(plan, enclosing, say=lambda _: None)


def run_plan(plan: Plan, enclosing: str | None, say: Callable[[str], None]) -> RunReport:
    """`enclosing` names a sandbox that this process is already in. `say` hears each note."""
    backend = status.backend(retry=True, enclosing=enclosing)
    if backend.program is None:
        raise RemitError(
            f"the command was not run, because no sandbox works here: {backend.fault}. "
            "A policy can let it run bare through `allow_commands`."
        )
    _fill_closed_streams()
    return runner.run(backend.program, plan, overlays=backend.overlays, say=say)


def current_folder() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        raise RemitError("the current folder no longer exists") from None


def _fill_closed_streams() -> None:
    """Otherwise the next files that Remit opens would become the command's standard streams."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
