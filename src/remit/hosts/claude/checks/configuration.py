"""The client, its settings files and its plugins for one project, read once."""

import os
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from remit.base.text import shell_word
from remit.hosts.claude import rewriters
from remit.hosts.claude.checks.client import Client, find_client
from remit.hosts.claude.wiring.sources import Source, Sources
from remit.hosts.common.locations import locate

# Run from inside a session, the doctor must not take itself for that session's hook.
_SESSION_VARIABLES = {"CLAUDE_PID", "CLAUDE_CODE_ENTRYPOINT", "AI_AGENT"}


class Configuration(Sources):
    def __init__(self, shell: Mapping[str, str], client_path: Path | None = None) -> None:
        shell = {name: shell[name] for name in shell.keys() - _SESSION_VARIABLES}
        super().__init__(locate(shell), shell)
        self._client_path = client_path

    @cached_property
    def client(self) -> Client | None:
        search_path = self.shell.get("PATH", os.defpath)
        return find_client(self._client_path, self.locations.home, search_path)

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
