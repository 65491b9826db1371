"""The calls that are open, and the changes that are found while they are.

Files are looked at whenever a call that may change them begins or ends. So whatever one look finds
happened while the same calls were open, and those are its suspects.
"""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec import Struct, field

from remit.base import git, paths, repository
from remit.guards.changes.checkout import LOOK_SECONDS, Checkout, Findings
from remit.guards.changes.reach import Reach, checkout_of
from remit.ledger.changes import journal
from remit.ledger.changes.journal import Changed, Suspect
from remit.ledger.changes.record import Record
from remit.ledger.changes.store import Version, same
from remit.ledger.notes import Note

# An agent that the user stops sends no further event. Hosts time a command out well before this.
ABANDONED_SECONDS = 30 * 60
_REST_SECONDS = 10 * 60  # for a checkout that git was too slow for, or every command would stall
_FILE = "changes/open.json"


class OpenCall(Struct, omit_defaults=True):
    id: str
    agent: str | None  # None for main
    reach: Reach
    is_command: bool = False
    may_end_unheard: bool = False
    task: str = ""  # its id in the background
    since: float = field(default_factory=time.time)  # when it was last known to be open

    def is_abandoned(self, record: Record) -> bool:
        if self.task and self.agent is None:
            return False  # the host tells main when it ends
        active = record.last_active(self.agent) if self.task and self.agent else None
        return time.time() - max(self.since, active or 0) > ABANDONED_SECONDS

    def suspect(self, path: str, checkout: str, comes_or_goes: bool) -> Suspect | None:
        reach = self.reach
        trees = [tree for tree in reach.trees if paths.is_within(tree, path)]
        # `rm -r old` names what disappears there. `ruff format .` does not name what changes.
        if path in reach.files or (comes_or_goes and trees and checkout not in trees):
            return Suspect(self.id, self.agent, named_it=True)
        if checkout in reach.checkouts and (trees or reach.is_open_ended):
            return Suspect(self.id, self.agent, named_it=False)
        return None


class _Glimpse(Struct):
    """A file that was looked at by itself, as for an edit."""

    checkout: str
    version: Version | None
    # A command may have changed it before that. The next look at its checkout knows from what.
    first: Changed | None = None


class _State(Struct):
    calls: dict[str, OpenCall] = {}
    glimpses: dict[str, _Glimpse] = {}
    too_slow: dict[str, float] = {}  # by checkout, when git last was


def open_calls(record: Record, *, abandoned: bool = False) -> list[OpenCall]:
    """Those that may write, and have begun and not ended. Some still wait for permission."""
    if not os.access(f"{record.session.folder}/{_FILE}", os.F_OK):
        return []  # as after most reads, which should cost nothing
    calls = _note(record).read().calls.values()  # the lock is held for as long as a look takes
    return [call for call in calls if abandoned or not call.is_abandoned(record)]


@contextmanager
def watching(record: Record, is_secret: Callable[[str], bool]) -> Iterator["Watch"]:
    with _note(record).editing(LOOK_SECONDS) as state:
        watch = Watch(record, is_secret, state)
        watch.end([call for call in state.calls.values() if call.is_abandoned(record)], late=True)
        yield watch
        if not state.calls:
            state.glimpses.clear()
    if watch.fault:
        raise watch.fault


def _note(record: Record) -> Note[_State]:
    return Note(record.session, "changes", _State, _FILE)


class Watch(Struct):
    record: Record
    is_secret: Callable[[str], bool]
    state: _State
    fault: Exception | None = None
    is_late: bool = False

    @property
    def calls(self) -> dict[str, OpenCall]:
        return self.state.calls

    def begin(self, call: OpenCall) -> None:
        if call.id not in self.calls:
            self.look([call])
            self.calls[call.id] = call

    def end(self, calls: list[OpenCall], *, late: bool = False) -> None:
        self.look(calls, late=late)
        further = [call.agent for call in calls if call.reach.goes_further]
        self.record.journal.add(map(journal.LeftOut, filter(None, further)))
        for call in calls:
            del self.calls[call.id]

    def dismiss(self, calls: list[OpenCall]) -> None:
        """These never ran."""
        self.record.journal.add(journal.NeverRan(call.id) for call in calls)
        for call in calls:
            del self.calls[call.id]

    def fail(self, calls: list[OpenCall]) -> None:
        """These edits failed or were refused, most often as someone saved the file meanwhile.

        A patch of several files may have failed half way, so what it named is shared.
        """
        for call in calls:
            if call.is_command or len(call.reach.files) > 1:
                self.end([call], late=not call.is_command)
            else:
                self.dismiss([call])

    def look(self, calls: list[OpenCall], *, late: bool = False) -> None:
        """At all that these calls may change. Main's matter only where an agent is at work.

        If the look is `late`, they may have been stopped long ago, so what it finds is shared.
        """
        self.is_late = late
        agents = [call for call in (*calls, *self.calls.values()) if call.agent]
        tops = {top for call in calls for top in call.reach.checkouts}
        watched = tops & {top for call in agents for top in call.reach.checkouts}
        for top in sorted(watched):
            self._look_through(top)
        for path in {path for call in calls for path in call.reach.files}:
            if (checkout := checkout_of(os.path.dirname(path))) not in tops:
                self._glimpse(path, checkout)

    def _glimpse(self, path: str, checkout: str) -> None:
        now = self.record.store.capture(path)
        if glimpse := self.state.glimpses.get(path):
            self._add([self._change(path, checkout, glimpse.version, now)])
            glimpse.version = now
        else:
            first = self._change(path, checkout, now, now)
            self.state.glimpses[path] = _Glimpse(checkout, now, first)

    def _look_through(self, top: str) -> None:
        found, changes = self._findings(top), []
        for path, glimpse in self.state.glimpses.items():
            if glimpse.checkout != top:
                continue
            if glimpse.first and path in found.files:
                glimpse.first.before = found.files[path][0]
                changes.append(glimpse.first)
            now = self.record.store.capture(path)
            found.files[path] = (glimpse.version, now)
            glimpse.version, glimpse.first = now, None
        for path, (was, now) in found.files.items():
            if not same(was, now):
                changes.append(self._change(path, top, was, now))
        self._add(changes)
        suspects = [
            Suspect(call.id, call.agent, call.reach.uses_git)
            for call in self.calls.values()
            if top in call.reach.checkouts and call.reach.is_open_ended
        ]
        self.record.journal.add(journal.Committed(commit, suspects) for commit in found.commits)

    def _findings(self, top: str) -> Findings:
        calls = [one for one in self.calls.values() if top in one.reach.checkouts]
        if not (worktree := repository.worktree_at(top)):
            # It has been removed with all its files. git itself removes only a clean worktree.
            self._note_missed([call for call in calls if not call.reach.uses_git])
            return Findings()
        checkout = Checkout(worktree, self.record.session, self.record.store)
        if time.time() - self.state.too_slow.get(top, 0) < _REST_SECONDS:
            self.fault = TimeoutError(git.TOO_SLOW)
        else:
            try:
                return checkout.look(self.is_secret, compare=any(call.agent for call in calls))
            except OSError as error:
                self.fault = error
                if isinstance(error, TimeoutError):
                    self.state.too_slow[top] = time.time()
        # The next look starts afresh, or it would blame its calls for all since the last.
        checkout.forget()
        self._note_missed(calls)
        return Findings()

    def _note_missed(self, calls: list[OpenCall]) -> None:
        self.record.journal.add(journal.Missed(call.agent) for call in calls if call.agent)

    def _change(self, path: str, top: str, was: Version | None, now: Version | None) -> Changed:
        suspects = [call.suspect(path, top, not (was and now)) for call in self.calls.values()]
        found = list(filter(None, suspects))
        if self.is_late:
            found.append(Suspect("", None, any(one.named_it for one in found)))
        return Changed(path, was, now, found)

    def _add(self, changes: list[Changed]) -> None:
        self.record.journal.add(
            change
            for change in changes
            if not same(change.before, change.after) and any(one.agent for one in change.suspects)
        )
