"""Where Codex keeps its configuration."""

import os
from collections.abc import Mapping

from remit.base import folders
from remit.base.paths import is_within
from remit.base.repository import ancestors, worktree_of
from remit.model.locations import Locations

MANAGED_FOLDER = "/etc/codex"


def codex_home(environment: Mapping[str, str]) -> str:
    home = environment.get("HOME") or folders.home()
    return os.path.abspath(environment.get("CODEX_HOME") or home + "/.codex")


def config_folders(locations: Locations, environment: Mapping[str, str]) -> list[str]:
    """The weakest first: the machine's, the user's, then from the project's top to the launch."""
    checkout = worktree_of(locations.launch)
    top = checkout.top if checkout else locations.root
    inside = [folder for folder in ancestors(locations.launch) if is_within(top, folder)]
    found = [MANAGED_FOLDER, codex_home(environment)]
    return list(dict.fromkeys([*found, *(folder + "/.codex" for folder in reversed(inside))]))
