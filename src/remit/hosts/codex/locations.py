"""Where Codex keeps its configuration."""

import os
from collections.abc import Mapping

from remit.base import folders
from remit.hosts.common.locations import project_folders
from remit.model.locations import Locations

MANAGED_FOLDER = "/etc/codex"


def codex_home(environment: Mapping[str, str]) -> str:
    home = environment.get("HOME") or folders.home()
    return os.path.abspath(environment.get("CODEX_HOME") or home + "/.codex")


def config_folders(locations: Locations, environment: Mapping[str, str]) -> list[str]:
    """The weakest first: the machine's, the user's, then from the project's top to the launch."""
    projects = [folder + "/.codex" for folder in reversed(project_folders(locations))]
    return list(dict.fromkeys([MANAGED_FOLDER, codex_home(environment), *projects]))
