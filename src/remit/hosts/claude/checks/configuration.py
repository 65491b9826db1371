"""The client, its settings files and its plugins for one project, read once."""

import os
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct

from remit.base.text import shell_word
from remit.hosts.claude import rewriters
from remit.hosts.claude.checks import rejection
from remit.hosts.claude.checks.client import Client, find_client
from remit.hosts.claude.locations import locate
from remit.hosts.claude.plugins import loaded_plugins
from remit.hosts.claude.process import Launch
from remit.hosts.claude.settings import settings_files
from remit.hosts.common.entries import Entry, entries_in
from remit.hosts.common.payloads import table
from remit.hosts.common.settings import read_settings
from remit.model.events import Json

ASK_ADMINISTRATOR = "Ask your administrator to roll out what `remit init --scope managed` prints."

# Run from inside a session, the doctor must not take itself for that session's hook.
_SESSION_VARIABLES = {"CLAUDE_PID", "CLAUDE_CODE_ENTRYPOINT", "AI_AGENT"}


class Source(Struct, frozen=True):
    """A settings file, or a plugin's folder. `rejected_for` says why the client would ignore it."""

    scope: str
    path: str
    settings: Json
    rejected_for: list[str]

    @property
    def entries(self) -> list[Entry]:
        return entries_in(self.settings)

    @property
    def variables(self) -> dict[str, str]:
        given = {name: str(value) for name, value in table(self.settings, "env").items()}
        return {name: value for name, value in given.items() if _can_be_set(name, value)}

    @property
    def repair(self) -> str:
        """How the user renews Remit's entries here."""
        if self.scope == "plugin":
            return "Update or reinstall Remit's plugin."
        return (
            ASK_ADMINISTRATOR
            if self.scope == "managed"
            else f"Run `remit init --scope {self.scope}`."
        )


class Configuration:
    def __init__(self, shell: Mapping[str, str], client_path: Path | None = None) -> None:
        self.shell = {name: shell[name] for name in shell.keys() - _SESSION_VARIABLES}
        self.locations = locate(self.shell)
        self.shown = self.locations.shown
        self._client_path = client_path

    @cached_property
    def client(self) -> Client | None:
        search_path = self.shell.get("PATH", os.defpath)
        return find_client(self._client_path, self.locations.home, search_path)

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
        plugins = loaded_plugins(Launch(self.locations.launch, self.locations.config))
        hooks = [Source("plugin", one.folder, {"hooks": one.hooks}, []) for one in plugins]
        return [*hooks, *files.values()]

    @property
    def loaded(self) -> list[Source]:
        return [source for source in self.sources if not source.rejected_for]

    @property
    def registrations(self) -> list[Source]:
        return [source for source in self.sources if source.entries]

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

    def pinned(self, command: str, source: Source) -> str:
        """A command that finds its files from any home and project."""
        # The paths go into new variables, so that the hook still sees the session's own.
        known = rewriters.places(source.path, self.locations)
        places = {name: path for name, path in known.items() if name in command}
        for name in places:
            command = re.sub(rf"(\$\{{?){name}\b", rf"\1real_{name}", command)
        if command.startswith("~/"):
            command = shell_word(self.locations.home) + command[1:]
        given = [f"real_{name}={shell_word(path)}; " for name, path in places.items()]
        return "".join(given) + command


def _can_be_set(name: str, value: str) -> bool:
    return "=" not in name and not re.search(r"[\0\ud800-\udfff]", name + value)
