"""`remit log`: what the hook decided."""

import json
import time
from collections import deque
from collections.abc import Iterator
from typing import Annotated

import msgspec
import typer
from msgspec.structs import replace
from rich.text import Text

from remit.base.globs import star_matches
from remit.base.text import printable
from remit.cli import history_options as options
from remit.cli.columns import counted
from remit.cli.output import console, errors
from remit.history.selection import LAST
from remit.hosts.past import Selection
from remit.ledger.log import Entry, folder
from remit.ledger.log_reader import LogReader
from remit.model.denials import PREFIX
from remit.model.names import normal_name
from remit.model.verdicts import Outcome

_POLL_SECONDS = 0.25
_SHOWN_BY_DEFAULT = 50
_SHORTEST_ID = 6  # so that a type such as `a` is not taken for the start of every id
_STYLES = dict.fromkeys(("deny", "stop", "overruled"), "red")
_STYLES |= dict.fromkeys(("ask", "rewrite", "confine"), "yellow")


def log(
    session: options.Session = None,
    agent: Annotated[
        str | None,
        typer.Option(metavar="TYPE|ID", help="One type (`main`, `plugin:*`), or an agent's id."),
    ] = None,
    verdict: Annotated[
        list[Outcome] | None,
        typer.Option(
            case_sensitive=False, metavar="NAME", help=f"Only {', '.join(Outcome)}; repeatable."
        ),
    ] = None,
    project: options.Project = None,
    everywhere: options.Everywhere = False,
    days: options.Days = None,
    since: options.Since = None,
    until: options.Until = None,
    limit: Annotated[
        int | None,
        typer.Option(
            "--limit",
            "-n",
            metavar="N",
            min=0,
            max=10**9,
            help="The last N; 0: all. Default 50, or all with --json.",
        ),
    ] = None,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Go on as more come.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object per line.")] = False,
) -> None:
    """Show the hook's decisions, oldest first."""
    _, selection = options.select(session, project, everywhere, days, since, until)
    if session == LAST:
        selection = _last_session(selection)
    reader = LogReader()

    def wanted() -> Iterator[Entry]:
        for entry in reader.read():
            is_match = (not verdict or entry.verdict in verdict) and _is_agent(entry, agent)
            if is_match and _is_selected(entry, selection):
                yield entry

    show = _print_json if as_json else _print_text
    limit = (0 if as_json else _SHOWN_BY_DEFAULT) if limit is None else limit
    found = 0
    numbered = enumerate(wanted(), 1)
    for number, entry in deque(numbered, limit) if limit else numbered:
        show(entry)
        found = number
    if 0 < limit < found:
        errors.print(f"The last {limit} of {found:,} decisions. --limit 0 shows all.")
    if reader.damaged:
        errors.print(f"Skipped {counted(reader.damaged, 'damaged line')}.")
    if not (found or follow):
        advice = " --all looks in every project." if selection.project else ""
        errors.print(printable(f"No decisions match in {folder()}.{advice}"))
    while follow:
        time.sleep(_POLL_SECONDS)
        for entry in wanted():
            show(entry)


def _last_session(selection: Selection) -> Selection:
    any_session = replace(selection, session=None)
    last = deque((entry for entry in LogReader().read() if _is_selected(entry, any_session)), 1)
    return replace(selection, session=last[0].session) if last else any_session


def _is_selected(entry: Entry, selection: Selection) -> bool:
    is_named = entry.session.startswith(selection.session or "")
    return is_named and selection.has_time(entry.time) and selection.has_folder(entry.project)


def _is_agent(entry: Entry, wanted: str | None) -> bool:
    if wanted is None or wanted == entry.agent_id:
        return True
    is_id = len(wanted) >= _SHORTEST_ID and (entry.agent_id or "").startswith(wanted)
    return is_id or star_matches(normal_name(wanted), normal_name(entry.agent_type or ""))


def _print_json(entry: Entry) -> None:
    print(json.dumps(msgspec.to_builtins(entry)), flush=True)


def _print_text(entry: Entry) -> None:
    who = " ".join(filter(None, (entry.agent_type, (entry.agent_id or "")[:8]))) or "unknown"
    is_only_logged = entry.audit and entry.verdict != Outcome.PASS
    verdict = f"would {entry.verdict}" if is_only_logged else entry.verdict
    line = Text.assemble(
        (printable(f"{entry.time.astimezone():%Y-%m-%d %H:%M:%S}  {entry.session[:8]}  "), "dim"),
        (printable(f"{verdict:7}"), _STYLES.get(entry.verdict, "")),
        printable(f"  {who}  {entry.tool}  {entry.summary}".rstrip()),
        (printable(f"  ({entry.model})") if entry.model and entry.agent_id else "", "dim"),
    )
    console.print(line)
    if entry.reason or entry.rule:
        # The log's format holds a reason as the model got it, with the tag in front.
        reason = entry.reason.removeprefix(PREFIX).strip()
        console.print(
            "    " + printable(": ".join(filter(None, (entry.rule, reason)))), style="dim"
        )
