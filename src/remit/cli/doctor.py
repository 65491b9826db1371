"""`remit doctor`."""

import os
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from remit.base.text import printable
from remit.cli.columns import counted
from remit.cli.output import console, errors
from remit.doctor import examine, prove
from remit.doctor.setup import Setup
from remit.hosts.selection import DEFAULT_HOST, HostName, hosts_in_use, select_inspection
from remit.model.findings import Finding, Level

_STYLES = {
    Level.OK: "green",
    Level.HELD: "green",
    Level.WARNING: "yellow",
    Level.UNTESTED: "yellow",
    Level.FAULT: "bold red",
    Level.BROKEN: "bold red",
}


def doctor(
    live: Annotated[
        bool,
        typer.Option("--live", help="Also prove it on your client: no tokens, key or network."),
    ] = False,
    client: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            exists=True,
            dir_okay=False,
            help="The client. Default: the one on PATH.",
        ),
    ] = None,
    capture: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", file_okay=False, help="Save the hooks' raw inputs here. Implies --live."
        ),
    ] = None,
    host: Annotated[
        HostName | None, typer.Option(help="Which client. Default: each that has the hook.")
    ] = None,
) -> None:
    """Check that the guard is really on. Exits 1 on a fault."""
    names = [host] if host else hosts_in_use(os.environ, client)
    if capture:
        capture.mkdir(parents=True, exist_ok=True)
    findings: list[Finding] = []

    def report(topic: str, finding: Finding) -> None:
        level = (f"{finding.level:<9}", _STYLES[finding.level])
        console.print(Text.assemble(level, (f"{topic:<13}", "bold"), printable(finding.text)))
        if finding.fix and finding.fix not in (earlier.fix for earlier in findings[-1:]):
            console.print(f"{'':<22}Fix: {printable(finding.fix)}")
        findings.append(finding)

    for name in names:
        setup, reported = Setup(select_inspection(os.environ, client, name)), set(findings)
        if names != [DEFAULT_HOST]:
            console.print(setup.inspection.host.traits.name, style="bold underline")
        for topic, finding in examine(setup):
            if finding not in reported:  # the policy and the machine are the same for every host
                report(topic, finding)
        if live or capture:
            for finding in prove(setup, _show_progress, capture):
                report("live", finding)

    faults = sum(finding.is_fault for finding in findings)
    warnings = sum(finding.level == Level.WARNING for finding in findings)
    console.print(f"\n{counted(faults, 'fault')}, {counted(warnings, 'warning')}.", style="bold")
    if faults:
        raise typer.Exit(1)
    if not (live or capture):
        console.print("`remit doctor --live` proves it on your client, at no cost.")


def _show_progress(stage: str) -> None:
    errors.print(f"{'...':<9}{'live':<13}{stage}", style="dim")
