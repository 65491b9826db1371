"""Counting a session's agents against the spawn budgets.

A spawn holds a place from the moment that it passes, so that racing calls cannot share one. The
place is spent when an agent starts, and given back if none does.
"""

from collections.abc import Iterable

from msgspec import Struct

from remit.model.names import normal_name
from remit.model.roles import Origin

HOLD_SECONDS = 120  # an agent that starts later still counts, if there is a place then
PER_PROMPT = "spawns_per_prompt"

Budgets = dict[str, Origin]


class Hold(Struct):
    """The place of a spawn that the host has not answered."""

    caller: str | None
    names: list[str]  # by which its agent may go
    time: float
    agent: str | None = None  # that took the place; a guess, until the host answers


class Counters(Struct):
    started: list[str] = []  # the ids of the agents counted
    this_prompt: int = 0
    held: dict[str, Hold] = {}  # by the id of the call

    def waiting(self) -> dict[str, Hold]:
        """The calls whose agent has not started."""
        return {call: hold for call, hold in self.held.items() if hold.agent is None}

    def tightest(self, budgets: Budgets) -> tuple[int, Origin] | None:
        """The places left, and the budget that says so."""
        waiting, places = len(self.waiting()), []
        for key, budget in sorted(budgets.items(), reverse=True):  # the session's first
            used = self.this_prompt if key == PER_PROMPT else len(self.started)
            places.append((max(int(str(budget.value)) - used - waiting, 0), budget))
        return min(places, key=lambda pair: pair[0], default=None)

    def exhausted(self, budgets: Budgets) -> Origin | None:
        tightest = self.tightest(budgets)
        return tightest[1] if tightest and tightest[0] == 0 else None

    def hold(self, call: str, hold: Hold, budgets: Budgets) -> Origin | None:
        """Returns the budget that has no place for the call."""
        if call in self.held:
            return None
        if not (budget := self.exhausted(budgets)):
            self.held[call] = hold
        return budget

    def start(
        self, agent_id: str, agent_type: str, budgets: Budgets, *, has_spawn: bool
    ) -> Origin | None:
        """Returns the budget that has no place for the agent, which then does not count."""
        if agent_id in self.started:
            return None
        holds = list(self.waiting().values())
        matching = [hold for hold in holds if normal_name(agent_type) in hold.names]
        if not matching and (budget := self.exhausted(budgets)):
            if not (has_spawn and holds):
                return budget
            matching = holds  # another hook may have changed the call's type
        if matching:
            matching[0].agent = agent_id
        self._count(agent_id)
        return None

    def answer(self, call: str, agent_id: str | None) -> None:
        """The host has answered a spawn: with the agent that it started, or with none."""
        hold = self.held.pop(call, None)
        if hold is None:
            return
        if agent_id is not None and agent_id not in self.started:
            self._count(agent_id)  # the start comes later, or in another session
        for other in self.held.values():
            if agent_id is not None and other.agent == agent_id:
                other.agent = hold.agent  # the two had each other's place
                return
        if hold.agent not in (None, agent_id):
            for other in self.waiting().values():
                if other.names == hold.names:
                    other.agent = hold.agent
                    return

    def answer_unnamed(self, call: str) -> None:
        """The call succeeded, but the host does not say with which agent."""
        if call in self.held:
            self.answer(call, self.held[call].agent or call)

    def waiting_for(self, caller: str | None) -> list[str]:
        return [call for call, hold in self.waiting().items() if hold.caller == caller]

    def release(self, calls: Iterable[str]) -> None:
        for call in calls:
            self.answer(call, None)

    def release_stale(self, now: float) -> None:
        self.release(
            call for call, hold in self.waiting().items() if now - hold.time > HOLD_SECONDS
        )

    def _count(self, agent_id: str) -> None:
        self.started.append(agent_id)
        self.this_prompt += 1
