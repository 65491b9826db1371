"""A host shows the user only the notices of main's events, so an agent's wait for one."""

from contextlib import suppress

from msgspec import Struct

from remit.guards.context import Context
from remit.ledger.notes import Note
from remit.ledger.session import Session
from remit.model.events import Event
from remit.model.verdicts import Verdict


class _Unsaid(Struct):
    notices: list[str] = []


def say(notice: str, session: Session, verdict: Verdict) -> None:
    verdict.notices.append(notice)
    if not verdict.caller.is_main:
        _keep([notice], session)


def put_off(verdict: Verdict, context: Context) -> None:
    """Notices that the host would drop from this answer wait for main's next event."""
    says_more = verdict.context or verdict.objection or verdict.questions
    is_dropped = verdict.notices and says_more and context.host.traits.shows_notices_alone
    if is_dropped and context.session and verdict.caller.is_main:
        _keep(verdict.notices, context.session)


def tell_user(event: Event, verdict: Verdict, context: Context) -> None:
    if not (context.session and verdict.caller.is_main):
        return
    if (note := Note(context.session, "unsaid", _Unsaid)).exists():
        with note.editing() as unsaid:
            verdict.notices += unsaid.notices
            unsaid.notices = []


def _keep(notices: list[str], session: Session) -> None:
    with suppress(OSError), Note(session, "unsaid", _Unsaid).editing() as unsaid:
        unsaid.notices += notices
