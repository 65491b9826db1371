"""Receipts that wait for their parents. Each is handed over once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from remit.base import folders
from remit.guards.receipts.receipt import Receipt
from remit.ledger.notes import LockedNote, due
from remit.ledger.session import Session, file_name

MOST_WAITING = 1000  # as many agents as a workflow may start


class _Waiting(Struct):
    agents: dict[str, Receipt] = {}


class Receipts:
    """Parents are agent ids, with None for main. A child is an agent id or a workflow's run."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._note = LockedNote(session, "receipts", _Waiting)
        self._ended = Path(session.folder, "ended-calls")

    @contextmanager
    def editing(self, agent_id: str) -> Iterator[Receipt]:
        with self._note.editing() as waiting:
            yield waiting.agents.setdefault(agent_id, Receipt())
            if len(waiting.agents) > MOST_WAITING:
                del waiting.agents[next(iter(waiting.agents))]

    def mark_idle(self, agent_id: str) -> None:
        with due(self._session, agent_id).editing() as pending:
            pending.idle = True

    def clear_idle(self, agent_id: str) -> bool:
        """Returns whether the agent had used no tool until now."""
        if not (note := due(self._session, agent_id)).exists():
            return False
        with note.editing() as pending:
            was_idle, pending.idle = pending.idle, False
        return was_idle

    def make_good(self, agent_id: str, aims: Callable[[], set[str]]) -> None:
        if not self._note.exists():
            return
        with self._note.editing() as waiting:
            if (receipt := waiting.agents.get(agent_id)) and receipt.denials:
                receipt.make_good(aims())

    def mark_ended(self, call_id: str) -> None:
        """The call has run, or Remit has denied it."""
        folders.make_private(self._session.folder)
        with self._ended.open("ab") as ended:
            ended.write(file_name(call_id).encode() + b"\n")

    def has_ended(self, call_id: str) -> bool:
        return self._ended.exists() and file_name(call_id).encode() in self._ended.read_bytes()

    def finish(self, agent_id: str) -> None:
        with self.editing(agent_id) as receipt:
            receipt.finished = True
            self._make_due(receipt.run or agent_id, agent_id)

    def adopt(self, parent: str | None, child: str) -> None:
        """Once the child has finished, this parent is to hear of it at its next event."""
        with self._note.editing() as waiting:
            self._session.write(f"parent-{file_name(child)}", parent or "")
            for agent_id, receipt in waiting.agents.items():
                if receipt.finished and child in (agent_id, receipt.run):
                    self._make_due(child, agent_id)

    def due_to(self, parent: str | None) -> list[str]:
        """The finished agents that this parent has not heard of."""
        if not (note := due(self._session, parent)).exists():
            return []
        with note.editing() as pending:
            children, pending.children = pending.children, []
        return children

    def note_run(self, task: str, run: str) -> None:
        self._session.write(f"run-{file_name(task)}", run)

    def run_of(self, task: str) -> str | None:
        return self._session.read(f"run-{file_name(task)}")

    def take_child(self, child: str) -> dict[str, Receipt]:
        """One that ran out of turns or was stopped may have no receipt, and yet changed files."""
        blank = {child: Receipt()} if self._session.first_time(f"receipt of {child}") else {}
        return blank | self.take_families([child])

    def take_families(self, agents: list[str]) -> dict[str, Receipt]:
        """With the receipts of descendants that these agents ended too soon to collect."""
        family = list(agents)
        for agent_id in family:  # the loop also visits those that it adds
            family += self.due_to(agent_id)
        return self._take(lambda agent_id, _: agent_id in family)

    def take_run(self, run: str, workflow_type: str) -> dict[str, Receipt]:
        """An agent of the `workflow_type` whose run is not known is surely some workflow's."""
        return self._take(lambda _, one: one.run == run if one.run else one.type == workflow_type)

    def _take(self, is_wanted: Callable[[str, Receipt], bool]) -> dict[str, Receipt]:
        if not self._note.exists():
            return {}
        with self._note.editing() as waiting:
            wanted = [key for key, receipt in waiting.agents.items() if is_wanted(key, receipt)]
            return {key: waiting.agents.pop(key) for key in wanted}

    def _make_due(self, child: str, agent_id: str) -> None:
        parent = self._session.read(f"parent-{file_name(child)}")
        if parent is not None:
            with due(self._session, parent or None).editing() as pending:
                pending.children.append(agent_id)
