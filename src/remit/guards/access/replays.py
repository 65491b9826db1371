"""An agent's `remit undo` or `remit apply`, as the writes that it would make."""

from contextlib import suppress

from msgspec.structs import replace

from remit.base.errors import RemitError
from remit.ledger.changes import search
from remit.model.effects import Effect, Replays, Step


def spelled_out(steps: list[Step]) -> list[Step]:
    for step in steps:
        step.effects = [write for effect in step.effects for write in _writes(effect)]
    return steps


def _writes(effect: Effect) -> list[Effect]:
    """What the record cannot tell stays a write to an unknown path."""
    if isinstance(effect, Replays) and effect.agent:
        with suppress(RemitError):
            _, agent = search.find_agent(effect.agent)
            if paths := agent.pending(search.resolved(effect.named), is_undo=effect.is_undo):
                return [replace(effect, path=path, agent=agent.id, advice="") for path in paths]
    return [effect]
