"""`remit run`. Agents call it all day, so it works without loading Typer and Rich."""

import os
from contextlib import suppress

from remit.base import folders
from remit.base.errors import RemitError
from remit.base.text import printable
from remit.hosts import sandboxing
from remit.sandbox import runner, signals
from remit.sandbox.options import USAGE, RunOptions, parse_run_options
from remit.sandbox.plan import Plan
from remit.sandbox.planning import make_plan, make_role_plan

ERROR, INTERRUPTED = 2, 130


def main(arguments: list[str]) -> int:
    try:
        outcome = _run(arguments)
    except (RemitError, OSError) as error:
        say(str(error))
        return ERROR
    except KeyboardInterrupt:  # before the command started
        return INTERRUPTED
    return outcome if outcome >= 0 else signals.die_by(-outcome)


def _run(arguments: list[str]) -> int:
    try:
        options = parse_run_options(arguments)
    except RemitError as error:
        raise RemitError(f"{error}. Usage: {USAGE}") from None
    if options.help:
        from remit.cli import app  # noqa: PLC0415  # only this needs Typer

        app.build(("run",))(["run", "--help"], prog_name="remit")  # which exits
    plan = _plan(arguments[options.start :], options)
    return runner.run(plan, sandboxing.enclosing_sandbox(os.environ), say).exit


def _plan(command: list[str], options: RunOptions) -> Plan:
    folder = folders.current()
    if options.role:
        # Loading the policy and the guards takes as long as all the rest of a run.
        from remit.cli.run_as import limits_of  # noqa: PLC0415

        return make_role_plan(command, folder, os.environ, limits_of(options.role[1], folder, say))
    return make_plan(
        command,
        folder,
        os.environ,
        sandboxing.surroundings(os.environ, folder),
        writes=[path for _, path in options.writes if path],
        network=options.network is not None,
    )


def say(message: str) -> None:
    with suppress(OSError):  # the reader may have gone, as with `2>&1 | head`
        os.write(2, f"remit: {printable(message)}\n".encode())
