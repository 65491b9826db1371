"""The tiers of a Workflow call's agents."""

from __future__ import annotations

from remit.verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from remit.decide.context import Context
    from remit.host.events import Event
    from remit.policy.roles import Role


def judge_workflow(event: Event, caller: Role, context: Context) -> Verdict:
    return Verdict()
