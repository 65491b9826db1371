"""What a command's shell starts when the command has a confining ticket, or none.

Every confined command pays for this file's imports, so it loads neither policy nor guards.
"""

import fcntl
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NoReturn

import msgspec

from remit.base import folders
from remit.base.errors import RemitError
from remit.base.text import printable
from remit.hosts.confining import ShellScript, enclosing_sandbox, failed_calls, read_script
from remit.ledger import tickets
from remit.ledger.session import Session
from remit.ledger.tickets import REFUSED, Result, Runs, Terms
from remit.model.denials import PREFIX
from remit.sandbox import runner, signals, status
from remit.sandbox.planning import make_role_plan

WAIT_SECONDS = 2.0
_UNUSED_DESCRIPTOR = 100  # above those that scripts redirect
_LONGEST_PATH = 8192


def main() -> NoReturn:
    _, folder, action, *rest = sys.argv[1:]
    session = Session.at(folder)
    try:
        code = run(session, *rest) if action == "run" else wait(session)
    except OSError as error:
        code = _refuse(str(error))
    os._exit(code if code >= 0 else signals.die_by(-code))


def wait(session: Session) -> int:
    """For a command with no ticket. It may be one that was to be confined, but was changed."""
    deadline = time.monotonic() + WAIT_SECONDS
    while _awaits_a_shell(session):
        if time.monotonic() > deadline:
            return _refuse(
                "it has no ticket, and so cannot be told from an agent's command that is waiting "
                "to be confined. Try again once that has started"
            )
        time.sleep(0.05)
    return 0


def _awaits_a_shell(session: Session) -> bool:
    note = tickets.book(session)
    open_pools = [
        ticket.pool
        for ticket in note.read().confining
        if not (ticket.is_given_up or ticket.call_id in failed_calls(ticket.transcript))
    ]
    return note.was_damaged or any(
        len(Runs(session, pool).started()) < open_pools.count(pool) for pool in open_pools
    )


def run(session: Session, shell: str, text: str) -> int:
    # The longest first, since one command can end in the signature of another.
    for ticket in tickets.book(session).read().confining:
        if ticket.terms and (script := read_script(text, ticket.command)):
            break
    else:
        return _refuse("its shell's script is not of the form that Remit knows")
    setup = script.setup.replace(tickets.env_line(session), ":")
    with Runs(session, ticket.pool).start() as record:
        result = _confine(shell, msgspec.structs.replace(script, setup=setup), ticket.terms)
        record.write(json.dumps(msgspec.to_builtins(result)).encode())
    return result.report.exit if result.report else _refuse(result.fault)


def _confine(shell: str, script: ShellScript, terms: Terms) -> Result:
    enclosing = enclosing_sandbox(os.environ)
    with _relayed_to(script.folder_record) as record, ExitStack() as stages:
        if terms.outside:
            _feed_input([shell, "-c", script.feeding(terms.outside)], stages)
        text = script.running(terms.inside, record, is_piped=bool(terms.outside))
        try:
            plan = make_role_plan([shell, "-c", text], folders.current(), os.environ, terms.limits)
            return Result(runner.run(plan, enclosing))
        except (RemitError, OSError) as error:
            return Result(fault=str(error), has_no_sandbox=bool(status.unavailable(enclosing)))


@contextmanager
def _relayed_to(path: str) -> Iterator[str]:
    """The name of a pipe, by which the sandbox fills a file that it cannot write."""
    reader, writer = os.pipe()
    yield f"/dev/fd/{fcntl.fcntl(writer, fcntl.F_DUPFD, _UNUSED_DESCRIPTOR)}"
    os.set_blocking(reader, False)
    with suppress(OSError):  # the command failed, and so wrote nothing
        content = os.read(reader, _LONGEST_PATH)
        Path(path).unlink(missing_ok=True)  # and never write through a link
        with open(path, "xb") as file:
            file.write(content)


def _feed_input(command: list[str], stages: ExitStack) -> None:
    """As in a pipeline, the command ends when its reader does, and is then waited for."""
    reader, writer = os.pipe()
    stages.enter_context(subprocess.Popen(command, stdout=writer))
    os.close(writer)
    os.dup2(reader, 0)
    os.close(reader)
    stages.callback(os.close, 0)


def _refuse(reason: str) -> int:
    message = f"{PREFIX} Remit did not run this command: {printable(reason).rstrip('.')}.\n"
    with suppress(OSError):
        os.write(2, message.encode())
    return REFUSED
