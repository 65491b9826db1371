"""The project's root and the policy files, which lie in Claude Code's folders on every host."""

import os
import sys
from collections.abc import Mapping

from remit.base import folders
from remit.base.repository import ancestors, worktree_at, worktree_of
from remit.model.locations import PROJECT_POLICIES, Locations

CONFIG_VARIABLE = "CLAUDE_CONFIG_DIR"  # moves the user's policy
# No variable overrides this, or a user could lift the managed policy by setting it.
MANAGED_FOLDER = (
    "/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code"
)


def locate(environment: Mapping[str, str], fallback: str = ".") -> Locations:
    """`fallback` is taken for the launch folder where the environment names none."""
    return locate_from(environment.get("CLAUDE_PROJECT_DIR") or fallback, environment)


def locate_from(launch: str, environment: Mapping[str, str]) -> Locations:
    home = environment.get("HOME") or folders.home()
    config = os.path.abspath(environment.get(CONFIG_VARIABLE) or home + "/.claude")
    launch = os.path.realpath(launch)
    root = _project_root(launch)
    policies = (config + "/remit.toml", *(project_file(root, name) for name in PROJECT_POLICIES))
    return Locations(home, config, MANAGED_FOLDER, launch, root, policies)


def project_file(root: str, name: str) -> str:
    """A linked worktree lacks what git does not track, so there the first checkout's counts."""
    own = f"{root}/{name}"
    if os.path.lexists(own) or not (worktree := worktree_at(root)):
        return own
    shared = f"{worktree.main_top}/{name}"
    return shared if os.path.lexists(shared) else own


def project_folders(locations: Locations) -> list[str]:
    """From the one in which the client was started up to the top of its checkout."""
    checkout = worktree_of(locations.launch)
    top = checkout.top if checkout else locations.launch
    return [folder for folder in ancestors(locations.launch) if len(folder) >= len(top)]


def _project_root(launch: str) -> str:
    """The nearest folder with a policy, up to the top of the checkout. Outside git, `launch`."""
    nearest = None
    for folder in ancestors(launch):
        if not nearest and any(os.path.lexists(f"{folder}/{name}") for name in PROJECT_POLICIES):
            nearest = folder
        if worktree_at(folder):
            return nearest or folder
    return launch
