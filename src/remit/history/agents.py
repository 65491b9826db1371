"""The agents of one session: who started whom, and what each used."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct, field

from remit.hosts.past import PastAgent, PastSession, Reader
from remit.ledger.prices import Prices
from remit.model import tiers
from remit.model.usage import Reply, Tally

MAIN = "main"

_TOP_RANK = tiers.MODELS.index("opus")


class Work(Struct):
    """What one agent's replies add up to."""

    by_model: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    efforts: Counter[str] = field(default_factory=Counter)
    start: datetime | None = None


class Agent(Struct):
    record: PastAgent
    work: Work
    inherited: bool = False
    denials: int = 0
    audited_denials: int = 0
    files_changed: int | None = None  # None where there is no record
    children: list[Agent] = []

    @property
    def model(self) -> str | None:
        """The one that it used most."""
        by_model = self.work.by_model
        return max(by_model, key=lambda name: by_model[name].tokens, default=None)

    @property
    def is_on_top_model(self) -> bool:
        return (tiers.rank("model", self.model) or 0) >= _TOP_RANK

    @property
    def effort(self) -> str | None:
        return self.work.efforts.most_common(1)[0][0] if self.work.efforts else self.record.effort

    @property
    def used(self) -> Tally:
        total = Tally()
        for tally in self.work.by_model.values():
            total.add(tally)
        return total

    def walk(self, depth: int = 0) -> Iterator[tuple[int, Agent]]:
        """Itself and all below it, each with its depth."""
        yield depth, self
        for child in self.children:
            yield from child.walk(depth + 1)


def agent_tree(session: PastSession, reader: Reader, prices: Prices) -> Agent:
    """The session's owner, with its agents below it in the order that they started."""
    work: dict[str | None, Work] = defaultdict(Work)
    billed = reader.billed(session)

    def count(reply: Reply) -> None:
        own, used = work[reply.agent_id], reply.used
        prices.charge(reply, billed)
        own.by_model[reply.model].add(used)
        own.start = own.start or reply.time or session.end
        if reply.effort:
            own.efforts[reply.effort] += 1

    agents = {each.id: Agent(each, work[each.id]) for each in reader.subagents(session, count)}
    main = Agent(PastAgent(None, session.teammate_type or MAIN), work[None])
    parents: dict[str | None, Agent] = {}
    for id, agent in agents.items():
        parent = agents.get(agent.record.parent_id, main)
        parents[id] = main if _descends(parent, agent, parents) else parent  # a damaged record
        agent.inherited = _inherits(agent, parents[id])
    for id in sorted(agents, key=lambda id: work[id].start or session.end):
        parents[id].children.append(agents[id])
    return main


def _inherits(agent: Agent, parent: Agent) -> bool:
    """Whether it got its model only because neither its spawn nor its definition named one."""
    # Another model than the parent's is a default from the environment, or a cap of the host's.
    is_capped = agent.record.is_defined_to_inherit and agent.is_on_top_model
    is_parents = agent.model in parent.work.by_model or not parent.work.by_model
    return not agent.record.has_named_model and (is_parents or is_capped)


def _descends(agent: Agent | None, ancestor: Agent, parents: dict[str | None, Agent]) -> bool:
    while agent and agent is not ancestor:
        agent = parents.get(agent.record.id)
    return agent is ancestor
