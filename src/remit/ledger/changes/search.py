"""Finding the agent and the files that a command line means."""

import os
from collections.abc import Iterable
from operator import itemgetter

from remit.base import paths
from remit.base.errors import RemitError
from remit.base.text import quoted
from remit.ledger.changes.journal import NO_PATH, Joined
from remit.ledger.changes.record import Agent, Record, all_records


def find_agent(start: str) -> tuple[Record, Agent]:
    """By its id, or the start of that, in any session."""
    start = start.strip()
    found = {
        agent.id: (record, agent)
        for record in reversed(all_records())
        if start and record.journal.mentions_agent(start)
        for agent in record.agents().values()
        if agent.id.startswith(start)
    }
    if start in found or len(found) == 1:
        return found.get(start) or found.popitem()[1]
    if found:
        raise RemitError(f"{quoted(start)} could be {' or '.join(sorted(found)[:5])}. Give more.")
    raise RemitError(f"Nothing is recorded of an agent {quoted(start)}. `remit diff` lists them.")


def latest_agents(root: str) -> list[Agent]:
    """Those of the project's latest session that has a record."""
    starts = [
        (entry.time, record)
        for record in all_records()
        for entry in record.journal.read(NO_PATH)
        if isinstance(entry, Joined) and os.path.realpath(entry.root) == os.path.realpath(root)
    ]
    return list(max(starts, key=itemgetter(0))[1].agents().values()) if starts else []


def resolved(named: Iterable[str]) -> list[str]:
    """Absolute paths as the record spells them."""
    return [paths.resolve(path, follows_link=False) for path in named]
