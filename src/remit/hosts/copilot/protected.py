"""The files that hold Copilot CLI's limits: its configuration, hooks and agents."""

from collections.abc import Mapping

from remit.hosts.common.links import links_in
from remit.hosts.common.locations import project_folders
from remit.hosts.copilot.settings import MANAGED_FOLDER, copilot_home
from remit.model.locations import Locations
from remit.model.protected import Protected

# In any folder called `.github`. An extension can register hooks and agents.
PROJECT_FILES: tuple[str, ...] = (
    "agents", "allowed_models.txt", "copilot", "extensions", "hooks", "lsp.json", "mcp.json",
)  # fmt: skip
# In any folder called `.copilot`, and in Copilot's home.
USER_FILES: tuple[str, ...] = (
    "agents", "config.json", "extensions", "hooks", "installed-plugins", "lsp-config.json",
    "mcp-config.json", "permissions-config.json", "settings.json",
)  # fmt: skip


def protected(locations: Locations, environment: Mapping[str, str]) -> Protected:
    holders = {copilot_home(locations, environment): USER_FILES}
    holders |= {folder + "/.github": PROJECT_FILES for folder in project_folders(locations)}
    found = [f"{holder}/{name}" for holder, names in holders.items() for name in names]
    for holder in holders:
        found += [*links_in(holder + "/agents"), *links_in(holder + "/hooks")]
    return Protected([*found, MANAGED_FOLDER], {".github": PROJECT_FILES, ".copilot": USER_FILES})
