"""Work and spend, added up over sessions."""

from collections import Counter

from msgspec import Struct, field

from remit.history.agents import Agent, agent_tree
from remit.hosts.past import PastSession, Reader, Selection
from remit.ledger.changes.record import Record
from remit.ledger.log_reader import LogReader
from remit.ledger.prices import Prices
from remit.ledger.session import Session
from remit.model.usage import Tally
from remit.model.verdicts import Outcome


class Share(Struct):
    """What some group of agents used."""

    used: Tally = field(default_factory=Tally)
    agents: int = 0
    denials: int = 0

    def add(self, agent: Agent, used: Tally) -> None:
        self.used.add(used)
        self.agents += 1
        self.denials += agent.denials

    def as_json(self) -> dict[str, object]:
        return {"agents": self.agents, **self.used.as_json(), "denials": self.denials}


class Report(Struct):
    sessions: list[tuple[PastSession, Agent]] = []
    total: Share = field(default_factory=Share)
    by_type: dict[str, Share] = {}
    by_model: dict[str, Share] = {}
    inherited_top_model: Share = field(default_factory=Share)
    skipped_rows: int = 0
    skipped_files: int = 0

    def add(self, session: PastSession, main: Agent) -> None:
        self.sessions.append((session, main))
        for _, agent in main.walk():
            self.total.add(agent, agent.used)
            self.by_type.setdefault(agent.record.type, Share()).add(agent, agent.used)
            for model, used in agent.work.by_model.items():
                self.by_model.setdefault(model, Share()).add(agent, used)
            if agent.inherited and agent.is_on_top_model:
                self.inherited_top_model.add(agent, agent.used)

    def as_json(self) -> dict[str, object]:
        return {
            "version": 1,
            "total": self.total.as_json(),
            "inherited_top_model": self.inherited_top_model.as_json(),
            "by_type": [{"type": key, **share.as_json()} for key, share in ranked(self.by_type)],
            "by_model": [{"model": key, **share.as_json()} for key, share in ranked(self.by_model)],
            "sessions": [_session_json(session, main) for session, main in self.sessions],
            "skipped_rows": self.skipped_rows,
            "skipped_files": self.skipped_files,
        }


def build_report(
    sessions: list[PastSession], reader: Reader, selection: Selection, prices: Prices
) -> Report:
    denials = Counter(
        (entry.session, entry.agent_id, entry.audit)
        for entry in LogReader().read()
        if entry.verdict in (Outcome.DENY, Outcome.STOP) and selection.has_time(entry.time)
    )
    report = Report()
    for session in sessions:
        main = agent_tree(session, reader, prices)
        recorded = Record(Session(session.id)).agents()
        for _, agent in main.walk():
            if changes := recorded.get(agent.record.id or ""):
                agent.files_changed = len(changes.files)
            agent.denials = denials[session.id, agent.record.id, False]
            agent.audited_denials = denials[session.id, agent.record.id, True]
        if _keep_active(main):
            report.add(session, main)
    report.skipped_rows, report.skipped_files = reader.skipped_rows, reader.skipped_files
    return report


def ranked(shares: dict[str, Share]) -> list[tuple[str, Share]]:
    return sorted(shares.items(), key=lambda item: (-item[1].used.tokens, item[0]))


def _keep_active(agent: Agent) -> bool:
    """Drop the branches that did nothing in the selected time. False if that leaves nothing."""
    agent.children = [child for child in agent.children if _keep_active(child)]
    return bool(agent.children or agent.work.by_model or agent.denials)


def _session_json(session: PastSession, main: Agent) -> dict[str, object]:
    parents = {
        child.record.id: agent.record.id for _, agent in main.walk() for child in agent.children
    }
    return {
        "id": session.id,
        "folder": session.folder,
        "start": session.start.isoformat(),
        "agents": [
            {
                "id": agent.record.id,
                "parent": parents.get(agent.record.id),
                "depth": depth,
                "type": agent.record.type,
                "description": agent.record.description,
                "workflow": agent.record.workflow,
                "model": agent.model,
                "effort": agent.effort,
                "inherited": agent.inherited,
                **agent.used.as_json(),
                "denials": agent.denials,
                "audited_denials": agent.audited_denials,
                "files_changed": agent.files_changed,
            }
            for depth, agent in main.walk()
        ],
    }
