"""The open tickets as a shell script, so that a bare command starts no program to find its own."""

import os
import shlex
import sys
from collections.abc import Callable
from pathlib import Path

from remit.base import folders
from remit.base.files import replace_file
from remit.ledger.session import Session
from remit.ledger.tickets import REFUSED, Book, Runs, gate_path

_SCRIPT = '"${ZSH_EXECUTION_STRING-${BASH_EXECUTION_STRING-}}"'
# The shell's own path, as PATH may hold another bash by now.
_SHELL = '"${ZSH_EXECUTION_STRING+${ZSH_ARGZERO:-zsh}}${BASH_EXECUTION_STRING+$BASH}"'
# Isolated, so that neither the project nor the environment chooses what Python loads.
_START = "import sys; sys.path += sys.argv[1:2]; from remit.cli.confined import main; main()"


def match_mark(session: Session) -> Path:
    """Made by the shell when it finds a ticket on an untested version of the client."""
    return Path(session.folder, "matched")


def publish(
    book: Book, session: Session, signature: Callable[[str], str], *, is_untested: bool
) -> None:
    """`is_untested` is for a client on whose version the line has not been seen to match yet."""

    def pattern(command: str) -> str:
        return f"*{shlex.quote(signature(command) + ' ')}*"

    words = [sys.executable, "-I", "-c", _START, os.path.dirname(folders.PACKAGE)]
    remit = shlex.join([*words, session.folder])
    branches = []
    # These come first, and the longest first, since a command can quote the signature of another.
    for command, pool in {one.command: one.pool for one in book.confining}.items():
        found = _touch(shlex.quote(Runs(session, pool).found) + "$$")
        branches.append(rf"{pattern(command)}) {found}; \exec {remit} run {_SHELL} {_SCRIPT};;")
    bare = dict.fromkeys(pattern(one.command) for one in book.tickets if not one.terms)
    if bare and (book.confining or is_untested):
        mark = _touch(shlex.quote(str(match_mark(session)))) if is_untested else ":"
        branches.append(f"{'|'.join(bare)}) {mark};;")
    if book.confining:
        # A Remit that can no longer start never closes its tickets, and main must still work.
        branches.append(rf"*) {remit} wait || \test $? != {REFUSED};;")
    if branches:
        text = "\n".join([f"case {_SCRIPT} in", *branches, "esac\n"])
        replace_file(gate_path(session), os.fsencode(text))
    elif os.path.exists(gate_path(session)) and os.path.getsize(gate_path(session)):
        replace_file(gate_path(session), b"")  # a shell that has just seen it must still find it


def _touch(word: str) -> str:
    return rf"\true 2>/dev/null >| {word} || \true"
