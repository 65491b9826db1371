"""The user's installed Claude Code."""

import re
import shutil
from pathlib import Path
from typing import NamedTuple

from remit.probe import Workspace

_VERSION_SECONDS = 15


class Client(NamedTuple):
    path: Path
    version: tuple[int, ...]  # empty if the program does not tell

    @property
    def name(self) -> str:
        return f"Claude Code {dotted(self.version)}"


def dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def find_client(given: Path | None, home: str, search_path: str) -> Client | None:
    """Raises RemitError if the given path is not a program."""
    folders = [folder for folder in search_path.split(":") if folder.startswith("/")]
    folders += [f"{home}/.local/bin", f"{home}/.claude/local"]
    path = given or shutil.which("claude", path=":".join(folders))
    if not path:
        return None
    with Workspace(path) as workspace:
        result = workspace.run(
            prompts=[],
            arguments=["--version"],
            environment={"PATH": search_path},  # an npm install starts through `node`
            timeout=_VERSION_SECONDS,
        )
    found = re.search(r"(\d+)\.(\d+)\.(\d+) \(Claude Code\)", result.stdout)
    return Client(workspace.client, tuple(map(int, found.groups())) if found else ())
