"""`remit uninstall`."""

import os
from typing import Annotated, Literal

import typer

from remit.base.text import printable
from remit.cli.output import console
from remit.guards.notices import vanished
from remit.hosts.installation import Installation
from remit.hosts.selection import DEFAULT_HOST, HostName, hosts_in_use, select_installation
from remit.ledger import project


def uninstall(
    scope: Annotated[
        Literal["local", "project", "user"] | None,
        typer.Option(help="Where to remove it. Default: this project, both local and project."),
    ] = None,
    host: Annotated[
        HostName | None, typer.Option(help="From which client. Default: each that has it.")
    ] = None,
) -> None:
    """Remove Remit's hook entries and mod, and nothing else. The policy and the log stay."""
    names = [host] if host else hosts_in_use(os.environ)
    installations = [select_installation(os.environ, name) for name in names]
    locations = installations[0].host.locations
    shown = locations.shown
    scopes = (scope,) if scope else ("local", "project")
    owners = {
        path: installation
        for installation in installations
        for path, its_scope in installation.settings_files().items()
        if its_scope in scopes
    }
    registered = [path for path, owner in owners.items() if owner.is_registered_in(path)]
    project.note_uninstall(locations.config if scope == "user" else locations.root)
    vanished.start_afresh(locations)
    # These come first, so that a fault in another file does not keep the hook on.
    for path in dict.fromkeys([*registered, *owners]):
        edit = owners[path].unregistering(path)
        if edit.is_needed:
            edit.save()
            console.print(f"Removed the hook from {printable(shown(path))}.")
    for installation in installations:
        for folder in filter(None, map(installation.remove_companions, scopes)):
            console.print(f"Removed the mod from {printable(shown(folder))}.")
    if not registered:
        console.print(f"The hook is not registered at {' or '.join(scopes)} scope.")
    for installation in installations:
        _say_what_is_left(installation)


def _say_what_is_left(installation: Installation) -> None:
    files, shown = installation.settings_files(), installation.host.locations.shown
    for path in filter(installation.is_registered_in, files):
        left = files[path]
        host = "" if installation.name == DEFAULT_HOST else f" --host {installation.name}"
        how = "" if left == "managed" else f": `remit uninstall{host} --scope {left}` removes it"
        console.print(f"It is still registered in {printable(shown(path))}{how}.")
    if command := installation.plugin_removal():
        console.print(f"The plugin still registers it: `{command}` removes that.")
