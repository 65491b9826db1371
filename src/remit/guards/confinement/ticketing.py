"""Opening a ticket for each shell call, and closing it when the call is over."""

import json
import os
import time
from itertools import count

import msgspec

from remit.guards.confinement import gate, readiness, wording
from remit.guards.confinement.limits import limits_for
from remit.guards.context import Context
from remit.ledger import tickets
from remit.ledger.session import Session
from remit.ledger.tickets import Audience, Book, Message, Runs, Terms, Ticket
from remit.model import events
from remit.model.events import Event, Identity, ToolCall
from remit.model.verdicts import Verdict
from remit.sandbox.limits import Limits

START_SECONDS = 30  # that a background command's shell may take to look for its ticket
_MOST_MESSAGES = 100
# What the hook says on other events is not read by the caller, or not as news.
_HEARD = (
    ToolCall, events.CallReturned, events.CallFailed, events.UserPrompted, events.TasksFinished,
)  # fmt: skip


def add_line(context: Context, session: Session) -> None:
    if context.host.reports_call_ends:
        env_file = context.host.shells.add_line(tickets.env_line(session))
        with tickets.book(session).editing() as book:
            book.env_file = env_file or ""


def handle(event: Event, verdict: Verdict, context: Context, session: Session) -> None:
    note = tickets.book(session)
    book = note.read()
    is_command = isinstance(event, ToolCall) and event.command is not None and not verdict.denial
    is_served = book.env_file and context.host.reports_call_ends
    # While the book cannot be read, the gate refuses commands. The user's next prompt clears both.
    is_reset = note.was_damaged and isinstance(event, events.UserPrompted)
    is_pending = book.tickets or book.messages or is_reset
    if not (is_pending or verdict.confinement or (is_command and is_served)):
        return
    with note.editing() as book:
        clerk = _Clerk(book, event, verdict, context, session)
        clerk.close_ended()
        clerk.collect_background()
        if isinstance(event, ToolCall) and is_command:
            clerk.open(event)
        clerk.deliver()
        clerk.publish()


class _Clerk(msgspec.Struct):
    """Changes the book for one event, while it is locked."""

    book: Book
    event: Event
    verdict: Verdict
    context: Context
    session: Session

    def open(self, call: ToolCall) -> None:
        shells, role, terms = self.context.host.shells, self.verdict.caller, self._terms(call)
        # The same call comes twice if Remit is registered twice.
        others = [one for one in self.book.tickets if not call.id or one.call_id != call.id]
        command = written = call.command or ""
        for attempt in count(1):
            same_text = [one for one in others if one.command == command]
            if all(one.terms == terms for one in same_text) or not shells.is_followed(call):
                break
            command = wording.label(role, bool(terms), attempt) + written
        pool = same_text[0].pool if same_text else os.urandom(8).hex()
        ticket = Ticket(
            call_id=call.id,
            command=command,
            agent_id=call.caller.id,
            who="main" if role.is_main else role.name or "a subagent",
            transcript=self.context.host.transcripts.path(call),
            client_process=shells.client_process,
            terms=terms,
            pool=pool if terms else "",
            returned_at=None if shells.is_followed(call) else time.time(),
            may_hide_failure=len(self.verdict.steps) > 1,
        )
        self.book.tickets = [*others, ticket]
        if command != written:
            self.verdict.labelled = {**call.input, self.context.host.traits.command_field: command}

    def close_ended(self) -> None:
        event, shells = self.event, self.context.host.shells
        for ticket in [one for one in self.book.tickets if one.returned_at is None]:
            match event:
                case events.CallReturned(call=call) if call.id == ticket.call_id:
                    if event.background_task:  # its shell may not have started yet
                        self._send_to_background(ticket)
                    else:
                        self._close_after_run(ticket, 0)
                case events.CallFailed(call=call) if call.id == ticket.call_id:
                    self._close_after_run(ticket, shells.exit_code(event))
                case events.CallsAnswered(results):  # it was refused
                    if any(call.id == ticket.call_id for call, _ in results):
                        self._close(ticket)
                case _ if self._is_abandoned(ticket):
                    if self._has_all_runs(ticket):  # or else the run may be another ticket's
                        Runs(self.session, ticket.pool).take()
                    self._close(ticket)

    def collect_background(self) -> None:
        for ticket in list(self.book.tickets):
            if ticket.returned_at is None:
                continue
            is_late = time.time() > ticket.returned_at + START_SECONDS
            runs = Runs(self.session, ticket.pool)
            if not ticket.terms:
                if is_late:
                    self._close(ticket)
            # While a run is missing, it may be this ticket's shell that is still to come.
            elif self._has_all_runs(ticket):
                if (result := runs.take()) is not None:
                    self._tell_result(ticket, result)
                    self._close(ticket)
            elif _is_gone(ticket.client_process):
                self._close(ticket)
            elif is_late and not (ticket.is_given_up or runs.started()):
                ticket.is_given_up = True
                self._tell_missing(ticket, was_refused=False)

    def deliver(self) -> None:
        event, kept = self.event, []
        is_main = event.caller.identity == Identity.MAIN
        for message in self.book.messages[-_MOST_MESSAGES:]:
            is_about_child = (
                isinstance(event, events.CallReturned) and event.agent_id == message.agent_id
            )
            is_for_caller = {
                Audience.AGENT: message.agent_id == event.caller.id,
                Audience.PARENT: is_main or is_about_child,
                Audience.USER: event.caller.id is None,  # what a subagent's hook says is not shown
            }[message.audience]
            if not (is_for_caller and isinstance(event, _HEARD)):
                kept.append(message)
            elif message.audience is Audience.USER:
                self.verdict.notices.append(message.text)
            else:
                self.verdict.context.append(message.text)
        self.book.messages = kept

    def publish(self) -> None:
        host, mark = self.context.host, gate.match_mark(self.session)
        if mark.exists():
            readiness.trust(host, host.version)
            mark.unlink()
        is_untested = not readiness.is_trusted(host, host.version)
        gate.publish(self.book, self.session, host.shells.signature, is_untested=is_untested)

    def _terms(self, call: ToolCall) -> Terms | None:
        role, confinement = self.verdict.caller, self.verdict.confinement
        if not confinement:
            return None
        limits = limits_for(role, self.context, call.folder, call, self.verdict.steps)
        # In the form that it has after storage, so that equal limits compare equal.
        limits = msgspec.convert(json.loads(json.dumps(msgspec.to_builtins(limits))), Limits)
        return Terms(limits, confinement.inside, confinement.outside, wording.policy_table(role))

    def _is_abandoned(self, ticket: Ticket) -> bool:
        """The user has stopped the call, or its client has died. Neither ends in an event."""
        match self.event:
            case events.AgentFinished(caller=caller):
                return caller.id is not None and caller.id == ticket.agent_id
            case events.SessionStarted():
                return _is_gone(ticket.client_process)
            case events.UserPrompted() | events.TasksFinished():
                return ticket.call_id in self.context.host.shells.failed_calls(ticket.transcript)
        return False

    def _send_to_background(self, ticket: Ticket) -> None:
        ticket.returned_at = time.time()
        is_cut_off = ticket.terms and not ticket.terms.limits.network
        if is_cut_off and self.session.first_time(f"background {ticket.agent_id}"):
            self._tell(ticket, wording.in_background(ticket.command))

    def _close_after_run(self, ticket: Ticket, exit_code: int | None) -> None:
        self._close(ticket)
        if not ticket.terms or exit_code is None:
            return
        result = Runs(self.session, ticket.pool).take(or_running=True)
        if result is not None:
            self._tell_result(ticket, result)
        else:
            self._tell_missing(ticket, was_refused=exit_code == tickets.REFUSED)

    def _has_all_runs(self, ticket: Ticket) -> bool:
        return len(Runs(self.session, ticket.pool).started()) >= self.book.pool_size(ticket.pool)

    def _tell_missing(self, ticket: Ticket, *, was_refused: bool) -> None:
        """The command left no run. If its shell found the ticket, it never ran at all."""
        if Runs(self.session, ticket.pool).take_unstarted() and not was_refused:
            cause = "it was stopped while it started"
            self._tell(ticket, wording.not_started(ticket.command, cause))
        else:
            cause = wording.escaped(ticket.command, ticket.who, was_refused=was_refused)
            self._fall_back(ticket, cause)

    def _close(self, ticket: Ticket) -> None:
        self.book.tickets = [one for one in self.book.tickets if one is not ticket]

    def _tell_result(self, ticket: Ticket, stored: bytes) -> None:
        if not ticket.terms:
            return
        command = ticket.terms.inside
        if not stored:
            text = wording.killed(command)
        elif (result := tickets.read_result(stored)).report is None:
            text = wording.not_started(command, result.fault)
            if result.has_no_sandbox:
                self._fall_back(ticket, "no sandbox works in the session's shells")
        else:
            # `pytest | tail` succeeds whatever happens, so each agent is told once anyway.
            may_have_failed = result.report.exit or (
                ticket.may_hide_failure and self.session.first_time(f"sandbox {ticket.agent_id}")
            )
            shut = wording.what_was_shut(result.report, ticket.terms.table, self.context.locations)
            text = wording.after_run(command, result.report, shut if may_have_failed else "")
        if text:
            self._tell(ticket, text)

    def _tell(self, ticket: Ticket, text: str, audience: Audience = Audience.AGENT) -> None:
        self.book.messages.append(Message(text, audience, ticket.agent_id))

    def _fall_back(self, ticket: Ticket, cause: str) -> None:
        self.book.fault = cause
        text = wording.fallen_back(cause)
        self.book.messages.append(Message(text, Audience.USER))
        self._tell(ticket, f"[remit] {text}")
        if ticket.agent_id:
            self._tell(ticket, f"[remit] {text}", Audience.PARENT)


def _is_gone(process: int | None) -> bool:
    try:
        os.kill(process or os.getpid(), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
