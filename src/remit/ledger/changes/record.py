"""Reading what each agent of a session made and proposed."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from msgspec import Struct

from remit.base import folders, paths
from remit.ledger.changes import journal
from remit.ledger.changes.journal import Journal, Suspect
from remit.ledger.changes.store import Store, Version, blob_name, same
from remit.ledger.session import Session, file_name
from remit.model.events import Event


class Kind(StrEnum):
    DELETED = "deleted"
    MODIFIED = "modified"
    ADDED = "added"


class Change(Struct):
    """One unbroken run of an agent's changes to a file."""

    before: Version | None
    after: Version | None
    shared_with: frozenset[str | None] = frozenset()  # who else may have made it; None is main
    only_seen: bool = False  # no call named the file, so the user may have saved it meanwhile
    is_undone: bool = False
    calls: frozenset[str] = frozenset()


class ChangedFile(Struct):
    """It has several changes where someone else changed it in between."""

    path: str  # absolute, with no link on the way
    changes: list[Change]
    renamed_from: str | None = None  # that path is listed too, as deleted

    @property
    def before(self) -> Version | None:
        """What the agent first found."""
        return self.changes[0].before

    @property
    def after(self) -> Version | None:
        return self.changes[-1].after

    @property
    def kind(self) -> Kind:
        return Kind.DELETED if not self.after else Kind.MODIFIED if self.before else Kind.ADDED

    @property
    def is_shared(self) -> bool:
        return any(change.shared_with for change in self.changes)

    @property
    def only_seen(self) -> bool:
        return any(change.only_seen for change in self.changes)

    @property
    def is_undone(self) -> bool:
        return all(change.is_undone for change in self.changes)

    @property
    def is_kept(self) -> bool:
        versions = [one for change in self.changes for one in (change.before, change.after)]
        return all(version.is_kept for version in versions if version)


class Agent(Struct):
    id: str
    type: str = ""
    root: str = ""
    removed_roots: list[str] = []  # its counterparts in worktrees that are gone
    files: dict[str, ChangedFile] = {}  # by path. One that it put back as it was is not here.
    proposals: dict[str, ChangedFile] = {}  # by path, and not yet applied
    commits: list[str] = []
    is_incomplete: bool = False  # a fault kept something from being recorded
    may_have_more: bool = False  # for that reason, or as it wrote where nothing is recorded
    interrupted: journal.Began | None = None

    def pending(self, named: Sequence[str] = (), *, is_undo: bool) -> list[str]:
        """The files to undo or apply, at or below the named paths. All, if none is named.

        A file that would be moved away brings its destination along, or it would only be removed.
        """
        waiting = [path for path in self.files | self.proposals if self.changes(path, is_undo)]
        places = named or ["/"]
        chosen = {path for path in waiting if any(paths.is_within(at, path) for at in places)}
        chosen |= {target for source, target in self.moves(is_undo).items() if source in chosen}
        return [path for path in waiting if path in chosen]

    def changes(self, path: str, is_undo: bool) -> list[Change]:
        """Those of a file that are to be undone or applied, in the order of merging."""
        made = self.files[path].changes if path in self.files else []
        if is_undo:
            return [change for change in reversed(made) if not change.is_undone]
        proposed = self.proposals[path].changes if path in self.proposals else []
        return [change for change in made if change.is_undone] + proposed

    def moves(self, is_undo: bool) -> dict[str, str]:
        """Where each renamed file goes."""
        files = self.files if is_undo else self.files | self.proposals
        renames = {file.renamed_from: path for path, file in files.items() if file.renamed_from}
        return {new: old for old, new in renames.items()} if is_undo else renames

    def place_of(self, path: str) -> str:
        """Once its worktree is removed, its work has been merged into the project, or may be."""
        for root in self.removed_roots:
            if names := paths.names_below(root, path):
                return os.path.join(os.path.realpath(self.root), *names)
        return path


class Record(Struct, frozen=True):
    """One session's. Reading it runs no program."""

    session: Session

    @property
    def folder(self) -> str:
        return f"{self.session.folder}/changes"

    @property
    def journal(self) -> Journal:
        return Journal(self.folder)

    @property
    def store(self) -> Store:
        return Store(self.folder)

    @property
    def size(self) -> int:
        indexes = Path(self.folder).glob("checkouts/*/*index*")
        return self.store.size + sum(index.stat().st_size for index in indexes)

    def exists(self) -> bool:
        """Whether an agent that may write has started, or another has proposed something."""
        return os.path.isdir(self.folder)

    def agent(self, agent_id: str) -> Agent:
        return self.agents().get(agent_id) or Agent(agent_id)

    def agents(self, under: str = "") -> dict[str, Agent]:
        """`under` makes it quicker: only files whose paths start with that text are read."""
        return _agents_of(self.journal.read(under))

    def last_active(self, agent_id: str) -> float | None:
        """When the agent last began or ended a call. None once it has finished."""
        try:
            return os.stat(self._pulse(agent_id)).st_mtime
        except FileNotFoundError:
            return None

    def join(self, event: Event, root: str) -> None:
        """The caller, if it is a subagent, is at work from now on."""
        if (agent_id := event.caller.id) and self.last_active(agent_id) is None:
            own_root = paths.root_holding(root, os.path.realpath(event.folder or root))
            self.journal.add([journal.Joined(agent_id, event.caller.type, root, own_root)])
            Path(self._pulse(agent_id)).touch(0o600)

    def note_activity(self, agent_id: str) -> None:
        with suppress(FileNotFoundError):
            os.utime(self._pulse(agent_id))

    def leave(self, agent_id: str) -> None:
        Path(self._pulse(agent_id)).unlink(missing_ok=True)

    def has_left(self, agent_id: str) -> bool:
        return self.last_active(agent_id) is None and self.journal.mentions_agent(agent_id)

    def _pulse(self, agent_id: str) -> str:
        return f"{self.folder}/active-{file_name(agent_id)}"


def deletions_first(files: Iterable[ChangedFile]) -> list[ChangedFile]:
    return sorted(files, key=lambda file: (list(Kind).index(file.kind), file.path))


def all_records() -> list[Record]:
    """The latest first."""
    journals = Path(folders.state()).glob("sessions/*/changes/journal.jsonl")
    latest_first = sorted(journals, key=lambda path: -path.stat().st_mtime)
    return [Record(Session.at(str(path.parents[1]))) for path in latest_first]


def _agents_of(entries: list[journal.Entry]) -> dict[str, Agent]:
    never_ran = {entry.call for entry in entries if isinstance(entry, journal.NeverRan)}
    agents = _who_joined(entries)
    latest: dict[str, tuple[Version | None, Version | None, list[Suspect]]] = {}

    def agent(agent_id: str) -> Agent:
        return agents.setdefault(agent_id, Agent(agent_id))

    def makers(suspects: list[Suspect]) -> list[Suspect]:
        ran = [suspect for suspect in suspects if suspect.call not in never_ran]
        return [suspect for suspect in ran if suspect.named_it] or ran

    for entry in entries:
        match entry:
            case journal.Missed(agent_id) | journal.LeftOut(agent_id):
                agent(agent_id).may_have_more = True
                agent(agent_id).is_incomplete |= isinstance(entry, journal.Missed)
            case journal.Committed(commit, suspects):
                for maker in filter(None, {one.agent for one in makers(suspects)}):
                    agent(maker).commits.append(commit)
            # A hook that was killed and tried again can have written the same line twice.
            case journal.Changed(path, before, after, suspects) if latest.get(path) != (
                line := (before, after, suspects)
            ):
                latest[path], found = line, makers(suspects)
                who = frozenset(one.agent for one in found)
                for maker in filter(None, who):
                    calls = frozenset(one.call for one in found if one.agent == maker)
                    only_seen = not found[0].named_it
                    change = Change(before, after, who - {maker}, only_seen, calls=calls)
                    _add(agent(maker).files, agent(maker).place_of(path), change)
            case journal.Proposed(agent_id):
                _propose(agent(agent_id), entry)
            case journal.Began(agent_id):
                agent(agent_id).interrupted = entry
            case journal.Ended(agent_id, is_undo, done):
                _mark(agent(agent_id), done, is_undone=is_undo)
    for one in agents.values():
        _pair_renames(one.files)
    return agents


def _who_joined(entries: list[journal.Entry]) -> dict[str, Agent]:
    agents: dict[str, Agent] = {}
    for joined in (entry for entry in entries if isinstance(entry, journal.Joined)):
        agent = agents.setdefault(joined.agent, Agent(joined.agent))
        agent.type, agent.root = joined.type, joined.root
        if joined.own_root and not os.path.isdir(joined.own_root):
            agent.removed_roots.append(joined.own_root)
    return agents


def _add(files: dict[str, ChangedFile], path: str, change: Change) -> None:
    changes = files.setdefault(path, ChangedFile(path, [])).changes
    if changes and not changes[-1].is_undone and same(changes[-1].after, change.before):
        last = changes.pop()
        change = Change(
            last.before,
            change.after,
            last.shared_with | change.shared_with,
            last.only_seen or change.only_seen,
            calls=last.calls | change.calls,
        )
    if not same(change.before, change.after):
        changes.append(change)
    if not changes:
        del files[path]


def _propose(agent: Agent, entry: journal.Proposed) -> None:
    path = agent.place_of(entry.path)
    agent.proposals.pop(path, None)
    if not same(entry.before, entry.after):
        source = entry.moved_from and agent.place_of(entry.moved_from)
        agent.proposals[path] = ChangedFile(path, [Change(entry.before, entry.after)], source)


def _mark(agent: Agent, done: list[str], *, is_undone: bool) -> None:
    done = list(map(agent.place_of, done))
    for path in agent.files.keys() & done:
        for change in agent.files[path].changes:
            change.is_undone = is_undone
    agent.interrupted = None
    # Once applied, a proposal is one of its changes, and can be undone.
    for path in () if is_undone else agent.proposals.keys() & done:
        _add(agent.files, path, *agent.proposals.pop(path).changes)


def _pair_renames(files: dict[str, ChangedFile]) -> None:
    gone = defaultdict(list)
    for file in files.values():
        if file.before and file.before.blob not in ("", blob_name(b"")) and not file.after:
            gone[file.before.blob].append(file.path)
    for file in files.values():
        if file.after and not file.before and gone[file.after.blob]:
            file.renamed_from = gone[file.after.blob].pop(0)
