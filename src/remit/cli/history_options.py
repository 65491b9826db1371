"""The options that `log`, `report` and `replay` share, and their progress bar."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

from remit.base.errors import RemitError
from remit.cli.output import errors
from remit.history.selection import LAST
from remit.hosts.past import Past, PastSession, Reader, Selection
from remit.hosts.past_detection import detect_past

_DATE = ["%Y-%m-%d"]
_LONG_WORK_BYTES = 50_000_000

Session = Annotated[
    str | None,
    typer.Option("--session", metavar="ID", help="One session: the start of its id, or `last`."),
]
Project = Annotated[
    Path | None,
    typer.Option("--project", metavar="FOLDER", help="That project instead of this one."),
]
Everywhere = Annotated[bool, typer.Option("--all", help="Every project.")]
Days = Annotated[
    int | None, typer.Option("--days", metavar="N", min=1, max=10_000, help="The last N days.")
]
Since = Annotated[
    datetime | None,
    typer.Option("--since", formats=_DATE, metavar="YYYY-MM-DD", help="From this day on."),
]
Until = Annotated[
    datetime | None,
    typer.Option("--until", formats=_DATE, metavar="YYYY-MM-DD", help="To the end of this day."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]


def select(
    session: str | None,
    project: Path | None,
    everywhere: bool,
    days: int | None,
    since: datetime | None,
    until: datetime | None,
) -> tuple[Past, Selection]:
    if project and everywhere:
        raise RemitError("give --project or --all, not both")
    if days and since:
        raise RemitError("give --days or --since, not both")
    if since and until and since > until:
        raise RemitError("--since is after --until")
    past = detect_past(os.environ, str(project) if project else None)
    is_anywhere = everywhere or (session not in (None, LAST) and not project)
    try:
        start = datetime.now(UTC) - timedelta(days) if days else since and since.astimezone()
        end = until and (until + timedelta(1)).astimezone()
    except (OverflowError, ValueError):
        raise RemitError("a date in --since or --until is out of range") from None
    # A folder that is gone, or mistyped, does not stand for the project around it.
    root = os.path.realpath(project) if project and not project.is_dir() else past.locations.root
    return past, Selection(None if is_anywhere else root, session, start, end)


def nothing_found(past: Past, selection: Selection) -> str:
    place = f" of {selection.project}" if selection.project else ""
    time = " in that time" if selection.since or selection.until else ""
    advice = " --all looks in every project." if selection.project else ""
    return f"No sessions{place}{time} in {past.folder}.{advice}"


@contextmanager
def reading(past: Past, selection: Selection, sessions: list[PastSession]) -> Iterator[Reader]:
    """A reader that shows its progress on a terminal, or says once that it will take a while."""
    size = sum(session.size for session in sessions)
    if size > _LONG_WORK_BYTES and not errors.is_terminal:
        errors.print(f"Reading {size / 1e6:,.0f} MB of transcripts...")
    columns = ("Reading transcripts", BarColumn(), DownloadColumn(), TimeRemainingColumn())
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task("", total=size)
        yield past.reader(selection, lambda done: bar.advance(task, done))
