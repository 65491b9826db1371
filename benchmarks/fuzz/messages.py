"""Targets for the hook's input, and for what Remit's own processes leave each other."""

import json
import os
import socket
import subprocess
import sys
from contextlib import chdir, suppress
from pathlib import Path
from unittest import mock

from benchmarks.fuzz.target import DATA, Target, json_lines, text_of
from remit import hook, launch, resident
from remit.guards.confinement import gate
from remit.hosts.claude.shell_script import ShellScript, read_script, signature
from remit.ledger import log, tickets
from remit.ledger.changes import journal as entries
from remit.ledger.changes.record import Record
from remit.ledger.changes.store import FILE, Version
from remit.ledger.log_reader import LogReader
from remit.ledger.session import Session
from remit.model.protected import Protected
from remit.sandbox.limits import Limits, Surroundings
from tests.guarding import Guard
from tests.history.past import record
from tests.shell import fixture
from tests.shell.oracle.runner import SHELLS

_JSON_TOKENS = 'null true [] {} 1e999 \\ud800 \\u0000 "agent_id" "tool_input"'
_LIMITS = Limits(
    surroundings=Surroundings("/p", "/h", "/c", Protected([], {})),
    write=[],
    secrets=[],
    network=False,
    scratch=None,
    caches="/k",
)


def hook_target(folder, payloads, **variables):
    Guard(folder).policy((DATA / "policy_since_release_1.toml").read_text())
    environment = {**os.environ, "CLAUDE_PROJECT_DIR": str(folder), "REMIT_HOOK_ENTRY": "2"}
    environment |= variables

    def check(data):
        with chdir(folder):
            lines = hook.respond(data, environment).splitlines()
        for answer in map(json.loads, lines):
            decision = answer.get("hookSpecificOutput", answer)
            assert decision.get("permissionDecision") != "allow" or "updatedInput" in decision

    seeds = [json.dumps({**json.loads(text), "cwd": str(folder)}) for text in payloads]
    return Target(check, seeds, _JSON_TOKENS, is_json=True)


def claude_payloads(folder):
    """The answer is JSON or nothing, and never a plain `allow`."""
    return hook_target(folder, [path.read_text() for path in sorted(DATA.glob("payloads/*.json"))])


def journal(folder):
    """Whatever the file holds, an entry that is added to it is read."""
    changes = Record(Session("fuzz"))
    one, two, suspects = Version(FILE, "1"), Version(FILE, "2"), [entries.Suspect("c", "a", True)]
    changes.journal.add(
        [
            entries.Joined("a", "worker", "/p"),
            entries.Changed("/p/a", one, two, suspects),
            entries.Changed("/p/b", None, one, suspects),
            entries.Committed("f00", suspects),
            entries.Proposed("a", "/p/a", two, None, "d"),
            entries.Began("a", True, {"/p/a": one}, []),
            entries.Ended("a", True, ["/p/a"]),
            entries.Ended("a", False, ["/p/a"]),
            entries.NeverRan("d"),
        ]
    )

    def check(data):
        changes.journal.path.write_bytes(data)
        changes.journal.add(
            [
                entries.Changed(
                    "/last", one, two, [entries.Suspect(os.urandom(8).hex(), "last", True)]
                )
            ]
        )
        assert changes.agent("last").pending(is_undo=True) == ["/last"]

    return Target(check, [changes.journal.path.read_text()], _JSON_TOKENS, is_json=True)


def decision_log(folder):
    """Whatever the file holds, a line that is added to it is read."""
    record()
    path = Path(log.folder(), log.CURRENT)

    def check(data):
        path.write_bytes(data)
        record("last")
        assert [*LogReader().read()][-1].summary == "last"

    return Target(check, [path.read_text()], _JSON_TOKENS, is_json=True)


def resident_messages(folder):
    """The launcher takes an answer only if it is whole, and then it is the hook's own.

    The first byte says how much of the request or the reply gets through. The rest is the event,
    and is sent as a greeting and a reply too.
    """
    folder.chmod(0o700)
    address = bytes(folder / "1-socket")
    Path(os.fsdecode(address)).touch()

    def ask(event, *received):
        connection = mock.Mock(recv=mock.Mock(side_effect=[*received, b"", b""]))
        with mock.patch.object(launch._socket, "socket", return_value=connection):
            with suppress(OSError, ValueError):
                return launch.ask(address, event, "", ""), connection
            return None, connection

    def serve(request):
        near, far = socket.socketpair()
        with near, far, near.makefile("rb") as stream:
            near.sendall(request)
            near.shutdown(socket.SHUT_WR)
            with suppress(EOFError):
                resident._Resident(None, folder, None)._answer(far)
            far.close()
            return stream.read().removeprefix(greeting)

    def echo(event, *_):
        return json.dumps({"event": text_of(event)}) + "\n"

    def check(data):
        cut, event = int.from_bytes(data[:1]) + 1, data[1:]
        ask(event, *event.split(b"\n", 1))
        [request] = ask(event, greeting)[1].sendall.call_args.args
        with mock.patch.object(hook, "respond", echo):
            reply, reply_to_part = serve(request), serve(request[:-cut])
        assert ask(event, greeting, reply)[0] == echo(event)
        assert ask(event, greeting, reply[:-cut])[0] is None
        assert ask(event, greeting, reply_to_part)[0] is None

    greeting = b"%s %d" % (launch.PROTOCOL, os.getpid())
    return Target(check, ["\0{}", f"a{launch.PROTOCOL.decode()} 1\n..{{}}\0"], "\0 .")


def ticket_book(folder):
    """A damaged book reads as damaged, and a sound one is saved as it was read."""
    note = tickets.book(Session("fuzz"))
    with note.editing() as book:
        book.tickets.append(_ticket("pytest", is_confining=True))
        book.messages.append(tickets.Message("text", tickets.Audience.USER))
    path = Path(Session("fuzz").folder, "tickets.json")

    def check(data):
        path.write_bytes(data)
        with note.editing() as book:
            book.fault = "changed"
        assert note.read() == book

    return Target(check, [json_lines(json.loads(path.read_text()))], _JSON_TOKENS, is_json=True)


def _ticket(command, *, is_confining):
    terms = tickets.Terms(_LIMITS, command, "", "[subagents]") if is_confining else None
    return tickets.Ticket(call_id="c", command=command, who="agent", terms=terms)


def ticket_gate(folder):
    """Real bash and zsh find a confining ticket, whatever its command and that of a bare one.

    The shells read the gate and never the commands, in a sandbox, with `echo` for Remit.
    """
    session, script = Session.at(str(folder)), folder / "script"
    (folder / "repo").mkdir(exist_ok=True)
    loop = 'while read -r _; do (export "$1_EXECUTION_STRING=$(<../script)"; . ../gate.sh) 2>&1 '
    loop += "| grep -ac ' run '; done"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    shells = [
        subprocess.Popen(
            [*fixture.confined(folder), name, flag, "-c", loop, name, name.upper()], **pipes
        )
        for name, flag in SHELLS.items()
    ]

    def check(data):
        confined, bare, *_ = *data.decode(errors="replace").split("\0"), "ls"
        book = tickets.Book(
            tickets=[_ticket(bare, is_confining=False), _ticket(confined, is_confining=True)]
        )
        with mock.patch.object(sys, "executable", "echo"):
            gate.publish(book, session, signature, is_untested=False)
        expected = ShellScript("true", "/cwd", closes_input=True)
        script.write_text(text := expected.running(confined, "/cwd", is_piped=False))
        assert read_script(text, confined) == expected
        for shell in shells:
            shell.stdin.write(b"\n")
            assert int(shell.stdout.readline())

    seeds = ["pytest\0ls", "echo 'a' \"$b\" | tee `c` *\n\\\0echo 'a'", "é ! ) ;; esac"]
    return Target(check, seeds, "\0 ' '\"'\"' && eval $' \\ ;; esac")


TARGETS = [
    claude_payloads,
    journal,
    decision_log,
    resident_messages,
    ticket_book,
    ticket_gate,
]
