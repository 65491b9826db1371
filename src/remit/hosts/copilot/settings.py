"""Where Copilot CLI keeps its configuration, and what that says."""

import os
import re
from collections.abc import Iterator, Mapping

from remit.hosts.common.locations import project_folders
from remit.hosts.common.payloads import table
from remit.hosts.common.settings import read_settings
from remit.model.events import Json
from remit.model.locations import Locations

MANAGED_FOLDER = "/etc/github-copilot"
SETTINGS_FILES = ("settings.json", "settings.local.json")

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*+"?)|//.*')


def copilot_home(locations: Locations, environment: Mapping[str, str]) -> str:
    return os.path.abspath(environment.get("COPILOT_HOME") or locations.home + "/.copilot")


def read_config(path: str) -> Json:
    """JSON with comments. Empty if the file is missing or holds no object."""
    return read_settings(path, lambda text: _STRING_OR_COMMENT.sub(r"\1", text))


def shared_settings(locations: Locations) -> Iterator[Json]:
    """Those of Claude Code's whose hooks it runs."""
    for name in SETTINGS_FILES:
        yield read_config(f"{project_folders(locations)[-1]}/.claude/{name}")


def mcp_servers(locations: Locations, home: str) -> list[str]:
    """The names of those that are built in, or that a file configures."""
    files = [home + "/mcp-config.json"]
    for folder in project_folders(locations):
        files += [folder + "/.mcp.json", folder + "/.github/mcp.json"]
    configs = map(read_config, files)
    return ["github-mcp-server", *(name for one in configs for name in table(one, "mcpServers"))]
