"""What a session's agents have spent, read from their transcripts a little at a time."""

import time
from functools import cache
from pathlib import Path

from msgspec import Struct

from remit.guards.context import Context
from remit.guards.spend import models
from remit.ledger import prices
from remit.ledger.notes import Note
from remit.ledger.session import Session, file_name
from remit.model.events import CallsAnswered, Event, Identity

QUIET_SECONDS = 30  # after its last event, by when an agent's transcript is usually whole
_OVERDUE_SECONDS = 600  # and by when it is given up, if it is not
_PRICING_SECONDS = 10  # the day's first reading loads the price list, while others wait


class Meter(Struct, omit_defaults=True):
    """One agent's, over all its runs."""

    transcript: str = ""
    offset: int = 0
    since: float = 0  # when it was first heard; older rows may be its parent's, as a fork's are
    heard: float = 0
    requests: int = 0
    dollars: float = 0
    last_id: str = ""
    last_dollars: float = 0
    unpriced: str = ""  # a model that `dollars` leaves out
    answered: int = 0  # requests that the hook has been told of
    last_answered: str = ""

    @property
    def unseen(self) -> int:
        """A busy host's transcripts fall many requests behind."""
        return max(self.answered - self.requests, 0)

    def hear(self, event: Event, now: float) -> None:
        self.since, self.heard = self.since or now, now
        for call, _ in event.results[:1] if isinstance(event, CallsAnswered) else ():
            self.answered += call.id != self.last_answered
            self.last_answered = call.id

    def spent(self, usual: float) -> float:
        """An unseen request is taken to cost its own mean, or else what is usual."""
        return self.dollars + self.unseen * (
            self.dollars / self.requests if self.requests else usual
        )


class _Meters(Struct):
    """Only those that may still move are read on each call. The others have a file each."""

    running: dict[str, Meter] = {}
    quiet_dollars: float = 0


class _Kept(Struct):
    meter: Meter | None = None


class Reading(Struct):
    requests: int  # in the caller's transcript
    dollars: float
    session_dollars: float
    unpriced: list[str]


def read(event: Event, session: Session, context: Context, *, in_dollars: bool = True) -> Reading:
    """Brings the caller's meter, and each other that is running, up to date."""
    now, agent_id, own = time.time(), event.caller.id or "", Meter()
    with Note(session, "meters", _Meters).editing(_PRICING_SECONDS) as meters:
        if event.caller.identity != Identity.MAIN:
            if agent_id not in meters.running:
                meters.running[agent_id] = _put_away(session, agent_id).read().meter or own
                meters.quiet_dollars -= meters.running[agent_id].dollars
            own = meters.running[agent_id]
            own.hear(event, now)
            if not own.offset:
                own.transcript = context.host.transcripts.path(event)
        _advance(list(meters.running.values()), context, in_dollars)
        unpriced = [meter.unpriced for meter in meters.running.values() if meter.unpriced]
        for name, meter in list(meters.running.items()):
            if now - meter.heard > (_OVERDUE_SECONDS if meter.unseen else QUIET_SECONDS):
                with _put_away(session, name).editing() as kept:
                    kept.meter = meters.running.pop(name)
                meters.quiet_dollars += meter.dollars
    running = meters.running.values()
    usual = sum(one.dollars for one in running) / max(sum(one.requests for one in running), 1)
    total = meters.quiet_dollars + sum(one.spent(usual) for one in running)
    return Reading(own.requests, own.spent(usual), total, unpriced)


def _put_away(session: Session, agent_id: str) -> Note[_Kept]:
    return Note(session, "meter", _Kept, f"meter-{file_name(agent_id)}")


def _advance(meters: list[Meter], context: Context, in_dollars: bool) -> None:
    @cache
    def price_list() -> prices.Prices:
        own_prices = Path(context.locations.config, prices.FILE_NAME)
        return prices.Prices(own_prices if own_prices.exists() else None)

    tier_of = cache(lambda model: models.tier_of(model, context))
    transcripts = context.host.transcripts
    for meter in meters:
        for end, reply_id, reply in transcripts.replies(meter.transcript, meter.offset):
            meter.offset = end
            if reply is None or (reply.time and reply.time.timestamp() < meter.since):
                continue
            if in_dollars:
                price_list().charge(reply, {}, tier_of(reply.model))
            if reply_id != meter.last_id:
                meter.requests, meter.last_id, meter.last_dollars = meter.requests + 1, reply_id, 0
            growth = max(reply.used.cost - meter.last_dollars, 0)
            meter.dollars += growth
            meter.last_dollars += growth
            meter.unpriced = reply.model if reply.used.unpriced_requests else meter.unpriced
