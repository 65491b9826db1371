"""Some hosts give a call no id, so its end is matched with the latest like it that could run."""

from contextlib import suppress

from remit.guards.context import Context
from remit.model.events import CallFailed, CallReturned, Event, ToolCall
from remit.model.verdicts import Verdict


def note_start(event: Event, verdict: Verdict, context: Context) -> None:
    if context.session and isinstance(event, ToolCall) and event.likeness and not verdict.denial:
        with suppress(OSError):  # the call then counts as running until its agent finishes
            context.session.write(f"call-{event.likeness}", event.id)


def match_end(event: Event, context: Context) -> None:
    if context.session and isinstance(event, CallReturned | CallFailed) and event.call.likeness:
        event.call.id = context.session.read(f"call-{event.call.likeness}") or event.call.id
