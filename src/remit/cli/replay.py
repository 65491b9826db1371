"""`remit replay`: a policy, tried on past sessions."""

import os
from pathlib import Path
from typing import Annotated

import typer

from remit.base.errors import RemitError
from remit.base.text import clip, printable
from remit.cli import history_options as options
from remit.cli.columns import counted, print_skipped
from remit.cli.output import console, print_json
from remit.history.advice import Change
from remit.history.replay import Group, Replay
from remit.history.selection import select_sessions
from remit.model.denials import PREFIX
from remit.model.locations import Locations

_MOST_MERGED_LINES = 20


def replay(
    policy: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Try this instead of the present policy.")
    ] = None,
    session: options.Session = None,
    project: options.Project = None,
    everywhere: options.Everywhere = False,
    days: options.Days = None,
    since: options.Since = None,
    until: options.Until = None,
    limit: Annotated[
        int, typer.Option(metavar="N", min=0, help="Show the N commonest causes; 0: all.")
    ] = 15,
    as_json: options.AsJson = False,
) -> None:
    """Show what the policy would have denied in past sessions. Runs and changes nothing."""
    if policy and not policy.is_file():
        raise RemitError(f"--policy: {policy} is not a file")
    past, selection = options.select(session, project, everywhere, days, since, until)
    trial = Replay(os.path.abspath(policy) if policy else None)
    trial.draft_for(past.locations)  # a broken policy is an error even where there is no past
    sessions = select_sessions(past, selection)
    with options.reading(past, selection, sessions) as reader:
        for each in sessions:
            for call, variables in reader.calls(each):
                trial.add(call, variables)
    if as_json:
        skipped = {"skipped_rows": reader.skipped_rows, "skipped_files": reader.skipped_files}
        print_json(_as_json(trial, len(sessions)) | skipped)
        return
    if sessions:
        _print(trial, len(sessions), limit, past.locations)
    else:
        console.print(printable(options.nothing_found(past, selection)))
    print_skipped(reader.skipped_rows, reader.skipped_files)


def _as_json(trial: Replay, sessions: int) -> dict[str, object]:
    def changes(lines: dict[str, str]) -> list[dict[str, str]]:
        return [{"file": file, "toml": toml} for file, toml in lines.items()]

    allowed, lines = trial.together()
    return {
        "version": 1,
        "sessions": sessions,
        "calls": trial.calls,
        "denied": sum(group.calls for group in trial.groups),
        "rewritten": trial.rewritten,
        "confined": trial.confined,
        "asked": trial.asked,
        "advice": [
            {
                "calls": calls,
                "allow": changes(change.lines),
                "command": change.command,
                "caution": change.edit.caution,
            }
            for change, calls in trial.advice.best().items()
        ],
        "groups": [
            {
                "agent_type": group.agent,
                "rule": group.rule,
                "subject": group.subject,
                "calls": group.calls,
                "sessions": len(group.sessions),
                "examples": group.examples,
                "reason": f"{PREFIX} {group.reason}",
                "allow": changes(group.lines),
                "cautions": group.cautions,
                "obstacle": group.obstacle,
            }
            for group in trial.groups
        ],
        "together": {"calls": allowed, "allow": changes(lines)},
    }


def _print(trial: Replay, sessions: int, limit: int, locations: Locations) -> None:
    groups = trial.groups
    denied = sum(group.calls for group in groups)
    console.print(
        f"{denied:,} of {counted(trial.calls, 'call')} in {counted(sessions, 'session')} "
        "would have been denied.",
        style="bold",
    )
    for count, noun, fate in (
        (trial.confined, "command", "run confined"),
        (trial.asked, "call", "been put to you as a question"),
        (trial.rewritten, "spawn", "had a tier or a budget filled in"),
    ):
        if count:
            console.print(f"{counted(count, noun)} would have {fate}.")
    advice = trial.advice.best()
    for change, calls in advice.items():
        _print_change(change, calls, locations)
    if advice:
        groups = [group for group in groups if group.lifted_by.isdisjoint(advice)]
        console.print("\nThe other causes:" if groups else "\nNothing else is needed.")
    for place, group in enumerate(groups[: limit or None], 1):
        _print_group(place, group, locations)
    if 0 < limit < len(groups):
        console.print(f"\n--limit 0 shows {counted(len(groups) - limit, 'more cause')}.")
    allowed, lines = trial.together()
    is_short = "".join(lines.values()).count("\n") <= _MOST_MERGED_LINES
    if lines and len(groups) > 1 and is_short:
        console.print(
            f"\nAll the lines that need no care allow {allowed:,} of the {denied:,}.", style="bold"
        )
        _print_lines("Set", lines, locations)


def _print_change(change: Change, calls: int, locations: Locations) -> None:
    console.print(f"\nOne change would allow {calls:,} of the denied calls.", style="bold")
    if change.command:
        console.print(f"   {change.command}", style="green")
    else:
        _print_lines("Set", change.lines, locations)
    console.print(printable(f"   Take care: this {change.edit.caution}."), style="yellow")


def _print_group(place: int, group: Group, locations: Locations) -> None:
    size = f"{counted(group.calls, 'call')} in {counted(len(group.sessions), 'session')}"
    console.print()
    console.print(
        printable(f"{place}. {group.agent}, {group.rule}: {group.subject} ({size})"), style="bold"
    )
    for example in group.examples:
        console.print("     " + clip(printable(example), 160))
    console.print("   " + printable(group.reason.strip()), style="dim")
    if group.obstacle:
        console.print(f"   No policy line allows it: {group.obstacle}.", style="red")
    _print_lines("To allow it, set", group.lines, locations)
    if group.cautions:
        console.print(
            printable(f"   Take care: this {', and '.join(group.cautions)}."), style="yellow"
        )


def _print_lines(verb: str, lines: dict[str, str], locations: Locations) -> None:
    for file, toml in lines.items():
        console.print(printable(f"   {verb} in {locations.shown(file)}:"))
        for line in toml.splitlines():
            console.print(f"     {line}".rstrip(), style="green")
