"""A call that was denied and ran anyway. Remit cannot stop that, but must not hide it."""

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from remit.base.text import printable, quoted
from remit.guards.context import Context
from remit.guards.notices import relay
from remit.guards.receipts.notes import note_overruled
from remit.ledger import log
from remit.ledger.notes import LockedNote
from remit.ledger.session import Session
from remit.model.denials import PREFIX
from remit.model.events import CallFailed, CallReturned, CallsAnswered, ToolCall
from remit.model.verdicts import Outcome, Verdict

_MOST_OPEN = 100  # some hosts never tell of a denied call again


class _Denied(Struct):
    rules: dict[str, str] = {}  # by call


def note_denial(call: ToolCall, verdict: Verdict, context: Context) -> None:
    if (session := context.enforced_session) and verdict.denial and call.id:
        with suppress(OSError), LockedNote(session, "denied", _Denied).editing() as denied:
            denied.rules = dict([*denied.rules.items(), (_key(call), verdict.rule)][-_MOST_OPEN:])


def check_end(event: CallReturned | CallFailed, verdict: Verdict, context: Context) -> None:
    if (session := context.enforced_session) and (rule := _take_rule(event.call, session)):
        is_the_denial = isinstance(event, CallFailed) and PREFIX in event.error
        if not is_the_denial:
            _report(event.call, rule, verdict, session, context)


def check_answers(event: CallsAnswered, verdict: Verdict, context: Context) -> None:
    if session := context.enforced_session:
        for call, answer in event.results:
            rule = _take_rule(call, session)
            if rule and context.host.wiring.ran_unreported(call, answer):
                _report(call, rule, verdict, session, context)


def _take_rule(call: ToolCall, session: Session) -> str | None:
    note = LockedNote(session, "denied", _Denied)
    if not note.exists():
        return None
    with note.editing() as denied:
        return denied.rules.pop(_key(call), None)


def _key(call: ToolCall) -> str:
    return f"{call.tool} {call.id}"


def _report(
    call: ToolCall, rule: str, verdict: Verdict, session: Session, context: Context
) -> None:
    note_overruled(call, session, context)
    entry = log.entry_for(call, Verdict(verdict.caller), context.host)
    if session.first_time("a denial was overruled"):
        cause = " ".join(map(str, context.host.wiring.overrulers()))
        notice = (
            f"A call that Remit denied ran anyway: {quoted(f'{call.tool} {entry.summary}')}. "
            f"{cause or 'Run `remit doctor`.'} `remit log --verdict overruled` lists such calls."
        )
        relay.say(printable(notice), session, verdict)
    reason = "Remit denied this call, but the host ran it."
    log.append(replace(entry, verdict=Outcome.OVERRULED, rule=rule, reason=reason))
