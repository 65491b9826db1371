"""The files that hold Codex's limits: its configuration, hooks, roles and command rules."""

import glob
from collections.abc import Mapping

from remit.hosts.codex.models import CACHE_FILE
from remit.hosts.codex.roles import declared_roles
from remit.hosts.codex.settings import MANAGED_FOLDER, codex_home, config_folders
from remit.hosts.common.links import links_in
from remit.model.locations import Locations
from remit.model.protected import Protected

# In any folder called `.codex`, and in Codex's home.
CODEX_FILES = ("agents", "config.toml", "hooks.json", "rules")


def protected(locations: Locations, environment: Mapping[str, str]) -> Protected:
    home, holders = codex_home(environment), config_folders(locations, environment)
    found = [f"{holder}/{name}" for holder in holders for name in CODEX_FILES]
    found += [MANAGED_FOLDER, home + "/plugins", f"{home}/{CACHE_FILE}"]
    found += glob.glob(glob.escape(home) + "/*.config.toml")  # profiles
    found += [path for holder in holders for _, path in declared_roles(holder) if path]
    found += [link for holder in holders for link in links_in(holder + "/agents")]
    return Protected(found, {".codex": CODEX_FILES})
