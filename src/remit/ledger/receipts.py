"""Receipts that wait for their parents. Each is handed over once."""

from __future__ import annotations

from remit.ledger.notes import Note, due
from remit.ledger.session import file_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from remit.ledger.session import Session

    Receipt = dict[str, Any]

MOST_WAITING = 1000  # as many agents as a workflow may start


class Receipts:
    """Parents are agent ids, with None for main. A child is an agent id or a workflow's run."""

    __slots__ = ("_session",)

    def __init__(self, session: Session) -> None:
        self._session = session

    def update(self, agent_id: str, change: Callable[[Receipt], None]) -> None:
        with Note(self._session, "receipts") as note:
            waiting = note.data.setdefault("agents", {})
            change(waiting.setdefault(agent_id, {}))
            if len(waiting) > MOST_WAITING:
                del waiting[next(iter(waiting))]

    def finish(self, agent_id: str, run: str) -> None:
        """The agent has ended. If it left a receipt, a parent that gets no notice is called."""
        if not (note := Note(self._session, "receipts")).exists():
            return
        with note:
            if receipt := note.data.get("agents", {}).get(agent_id):
                receipt.update(finished=True, run=run or receipt["run"])
                self._call_parent(receipt["run"] or agent_id, agent_id)

    def adopt(self, parent: str | None, child: str) -> None:
        """This parent is to hear of the child at its next tool call."""
        with Note(self._session, "receipts") as note:
            self._session.write(f"parent-{file_name(child)}", parent or "")
            for agent_id, receipt in note.data.get("agents", {}).items():
                if receipt.get("finished") and child in (agent_id, receipt["run"]):
                    self._call_parent(child, agent_id)

    def take(self, wanted: Callable[[str, Receipt], bool]) -> dict[str, Receipt]:
        if not (note := Note(self._session, "receipts")).exists():
            return {}
        with note:
            waiting = note.data.pop("agents", {})
            taken = {key: receipt for key, receipt in waiting.items() if wanted(key, receipt)}
            if rest := {key: receipt for key, receipt in waiting.items() if key not in taken}:
                note.data["agents"] = rest
        return taken

    def called_for(self, parent: str | None) -> list[str]:
        """The finished agents that this parent has not heard of."""
        if not (note := due(self._session, parent)).exists():
            return []
        with note:
            return list(note.data.pop("children", ()))

    def _call_parent(self, child: str, agent_id: str) -> None:
        parent = self._session.read(f"parent-{file_name(child)}")
        if parent is not None:
            with due(self._session, parent or None) as note:
                note.data.setdefault("children", []).append(agent_id)
