"""The settings files and plugins of one project, as the client would load them now."""

import os
import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from remit.hosts.claude.matchers import matches
from remit.hosts.claude.plugins import Plugin, loaded_plugins
from remit.hosts.claude.process import Launch
from remit.hosts.claude.settings import settings_files
from remit.hosts.claude.wiring import managed, rejection
from remit.hosts.common.entries import Entry, entries_in
from remit.hosts.common.hook_line import is_of_version_1
from remit.hosts.common.locations import CONFIG_VARIABLE
from remit.hosts.common.payloads import table
from remit.hosts.common.settings import read_settings
from remit.model.events import Json
from remit.model.locations import Locations

ASK_ADMINISTRATOR = "Ask your administrator to roll out what `remit init --scope managed` prints."


class Source(Struct, frozen=True):
    """A settings file, or a plugin's folder. `rejected_for` says why the client would ignore it."""

    scope: str
    path: str
    settings: Json
    rejected_for: list[str] = []
    displaced_by: str = ""  # the managed source that the client uses in this one's place

    @property
    def is_managed(self) -> bool:
        return self.scope == "managed"

    @property
    def entries(self) -> list[Entry]:
        return entries_in(self.settings)

    @property
    def variables(self) -> dict[str, str]:
        given = {name: str(value) for name, value in table(self.settings, "env").items()}
        return {name: value for name, value in given.items() if _can_be_set(name, value)}

    @property
    def is_of_version_1(self) -> bool:
        return all(is_of_version_1(entry.command) for entry in self.entries)

    @property
    def repair(self) -> str:
        """How the user renews Remit's entries here."""
        if self.scope == "plugin":
            return "Update or reinstall Remit's plugin."
        return ASK_ADMINISTRATOR if self.is_managed else f"Run `remit init --scope {self.scope}`."


class Sources:
    def __init__(self, locations: Locations, shell: Mapping[str, str]) -> None:
        self.locations = locations
        self.shell = shell
        self.shown = locations.shown

    @cached_property
    def sources(self) -> list[Source]:
        """Weakest first."""
        files: dict[str, Source] = {}
        for scope, path in settings_files(self.locations):
            if os.path.exists(path):
                settings = read_settings(path)
                # The client salvages what it can of a managed file.
                is_salvaged = scope == "managed" and settings
                reasons = [] if is_salvaged else rejection.reasons(path)
                source = Source(scope, path, settings, reasons)
                files.setdefault(os.path.realpath(path), source)  # the project may be the home
        hooks = [Source("plugin", one.folder, {"hooks": one.hooks}) for one in self.plugins]
        found = [*hooks, self._client_state(), *files.values()]
        for path, settings in managed.above_the_files(self.locations, self.shell):
            by = "" if settings.get("managedSourcesBehavior") == "merge" else path
            found = [replace(one, displaced_by=by) if one.is_managed else one for one in found]
            found.append(Source("managed", path, settings))
        return found

    @cached_property
    def plugins(self) -> list[Plugin]:
        return loaded_plugins(Launch(self.locations.launch, self.locations.config))

    def _client_state(self) -> Source:
        """The client's own file is no settings file, but its variables apply."""
        where = self.locations
        path = f"{where.config if self.shell.get(CONFIG_VARIABLE) else where.home}/.claude.json"
        return Source("user", path, {"env": read_settings(path).get("env")})

    @property
    def loaded(self) -> list[Source]:
        return [one for one in self.sources if not (one.rejected_for or one.displaced_by)]

    @property
    def registrations(self) -> list[Source]:
        return [source for source in self.sources if source.entries and not source.displaced_by]

    @property
    def has_managed_hook(self) -> bool:
        return any(source.is_managed for source in self.registrations)

    @property
    def has_only_version_1(self) -> bool:
        return {source.is_of_version_1 for source in self.registrations} == {True}

    def setting(self, key: str) -> tuple[Any, Source | None]:
        """The value in force, and the file that sets it."""
        for source in reversed(self.loaded):
            if key in source.settings:
                return source.settings[key], source
        return None, None

    @cached_property
    def environment(self) -> dict[str, str]:
        """That of a session started from this shell."""
        environment = dict(self.shell)
        for source in self.loaded:
            environment |= source.variables
        return environment


def shortfall(entry: Entry, needed: str | None) -> str | None:
    """Why an entry does not see, or cannot answer, all that it should."""
    is_open = entry.matcher in (None, "", "*", ".*")
    if not (is_open or (needed and all(matches(entry.matcher, one) for one in needed.split("|")))):
        return 'is narrowed by its "matcher"'
    if entry.handler.get("type") != "command":
        return 'lacks "type": "command"'
    for key in ("if", "async", "asyncRewake"):
        if entry.handler.get(key):
            return f'is weakened by "{key}"'
    if "args" in entry.handler or entry.handler.get("shell", "bash") != "bash":
        return 'is kept from its shell by "args" or "shell"'
    return None


def _can_be_set(name: str, value: str) -> bool:
    return "=" not in name and not re.search(r"[\0\ud800-\udfff]", name + value)
