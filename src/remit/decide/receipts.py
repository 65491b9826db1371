"""Telling a parent what became of its children, and checking their reports."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from remit.decide.context import Context
    from remit.host.events import Event
    from remit.policy.roles import Role
    from remit.verdict import Verdict


def check_report(event: Event, caller: Role, context: Context) -> Verdict | None:
    """For SubagentStop. A denial sends the report back."""
    return None


def exchange(event: Event, caller: Role, verdict: Verdict, context: Context) -> None:
    """For every enforced verdict but those on main's tool calls: notes and adds to `context`."""
