"""Where Codex keeps its configuration, and what that says."""

import os
import tomllib
from collections.abc import Mapping

from remit.base import folders
from remit.base.files import read_text
from remit.hosts.common.locations import project_folders
from remit.model.events import Json
from remit.model.locations import Locations

MANAGED_FOLDER = "/etc/codex"


def codex_home(environment: Mapping[str, str]) -> str:
    home = environment.get("HOME") or folders.home()
    return os.path.abspath(environment.get("CODEX_HOME") or home + "/.codex")


def config_folders(locations: Locations, environment: Mapping[str, str]) -> list[str]:
    """The weakest first: the machine's, the user's, then from the project's top to the launch."""
    projects = [folder + "/.codex" for folder in reversed(project_folders(locations))]
    return list(dict.fromkeys([MANAGED_FOLDER, codex_home(environment), *projects]))


def read_toml(path: str) -> Json:
    """Empty for a file that is missing or broken."""
    try:
        return tomllib.loads(read_text(path))
    except (OSError, ValueError, RecursionError):
        return {}


def config_of(folder: str) -> Json:
    return read_toml(folder + "/config.toml")
