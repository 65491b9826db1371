"""Claude Code's store of sessions, as a `Past`."""

from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path

from remit.hosts.claude.locations import project_slug
from remit.hosts.claude.past.reader import SessionReader
from remit.hosts.claude.past.rows import RowReader
from remit.hosts.claude.past.transcripts import session_files
from remit.hosts.common.locations import locate
from remit.hosts.past import PastSession, Selection


class ClaudePast:
    def __init__(self, environment: Mapping[str, str], project: str | None = None) -> None:
        self._environment = environment
        chosen = {"CLAUDE_PROJECT_DIR": project} if project else {}
        self.locations = locate({**environment, **chosen})
        self.folder = f"{self.locations.config}/projects"

    def sessions(self, selection: Selection) -> Iterator[PastSession]:
        for store in sorted(Path(self.folder).glob("*/")):
            ids = {path.stem for path in store.glob("*.jsonl")}
            ids |= {path.parent.name for path in store.glob("*/subagents")}
            named = (id for id in sorted(ids) if id.startswith(selection.session or ""))
            yield from filter(None, (_session(store, id, selection) for id in named))

    def reader(
        self, selection: Selection, advance: Callable[[int], object] = bool
    ) -> SessionReader:
        return SessionReader(self._environment, self.locations, selection, advance)


def _session(store: Path, id: str, selection: Selection) -> PastSession | None:
    main = store / f"{id}.jsonl"
    opening = RowReader().opening(main if main.is_file() else [*session_files(store, id), main][0])
    if not _is_selected(store, opening.cwd, selection):
        return None
    try:
        statuses = [path.stat() for path in session_files(store, id)]
    except FileNotFoundError:
        return None  # the client is deleting it
    end = datetime.fromtimestamp(max((each.st_mtime for each in statuses), default=0), UTC)
    size = sum(each.st_size for each in statuses)
    start = opening.timestamp or end
    return PastSession(id, store, opening.cwd, start, end, size, opening.teammate_type)


def _is_selected(store: Path, folder: str | None, selection: Selection) -> bool:
    """Two folders can have one slug, so the slug decides only where the rows cannot."""
    if not selection.project or (folder and selection.has_folder(folder)):
        return True
    slug = store.name[:200]
    return project_slug(selection.project) == slug and project_slug(folder or "") != slug
