"""Counting spawns, and ending an agent that should not be running."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from remit.decide.context import Context
    from remit.host.events import Event
    from remit.policy.roles import Role
    from remit.verdict import Verdict


def reserve(event: Event, context: Context) -> Verdict | None:
    """For an Agent call that nothing else objects to. A denial if the budget is spent."""
    return None


def track(event: Event, caller: Role, context: Context) -> None:
    """For every event that is not a tool call."""


def backstop(event: Event, caller: Role, context: Context) -> Verdict | None:
    """For every tool call of a subagent."""
    return None
