"""`remit uninstall`."""

import os
from typing import Annotated, Literal

import typer

from remit.cli.output import console
from remit.host.locations import Locations
from remit.host.registration import entries_in, plugin_entries, with_entries
from remit.host.settings import read_settings, settings_files
from remit.host.settings_file import SettingsFile
from remit.text import inert


def uninstall(
    scope: Annotated[
        Literal["local", "project", "user"] | None,
        typer.Option(help="Where to remove it. Default: this project, both local and project."),
    ] = None,
) -> None:
    """Remove Remit's hook entries and nothing else. The policy and the log stay."""
    locations = Locations(os.environ)
    scopes = (scope,) if scope else ("local", "project")
    places: dict[str, str] = {}
    for place, path in settings_files(locations):
        places.setdefault(path, place)  # in the home folder, the project's file is the user's
    files = [SettingsFile(path) for path, place in places.items() if place in scopes]
    registered = [file for file in files if entries_in(file.settings)]
    for file in registered:
        file.save(with_entries(file.settings, []))
        console.print(f"Removed the hook from {inert(locations.shown(file.path))}.")
    if not registered:
        console.print(f"The hook is not registered at {' or '.join(scopes)} scope.")
    for path, place in places.items():
        if entries_in(read_settings(path)):
            how = "" if place == "managed" else f": `remit uninstall --scope {place}` removes it"
            console.print(f"It is still registered in {inert(locations.shown(path))}{how}.")
    if plugin_entries(locations):
        console.print(
            "The plugin still registers it: `claude plugin uninstall remit` removes that."
        )
