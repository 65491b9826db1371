"""What Remit registers with Codex, and where."""

import os

from remit.base.repository import worktree_of
from remit.hosts.codex.events import EVENTS
from remit.hosts.codex.settings import codex_home
from remit.hosts.common.fallback import Commands
from remit.hosts.common.hook_line import HookTable
from remit.hosts.common.locations import project_folders
from remit.hosts.protocol import Host

HOOKS = HookTable(
    EVENTS,
    variables=("REMIT_HOOK_HOST=codex", "REMIT_CLIENT_PID=$PPID"),
    # In the terminal, hooks get their variables from a server that sessions share.
    commands=Commands("remit init --host codex", "run `REMIT=off codex --no-daemon`"),
    # Codex runs it in the user's login shell, and zsh would not split $PATH.
    opening='[ -z "$ZSH_VERSION" ] || emulate sh; ',
    # Codex would block main too, for as long as that shell or the hook fails.
    blocks_on_failure=False,
)
PROJECT_HOOKS = ".codex/hooks.json"
HOW_TO_TRUST = (
    'Start `codex` in the project, trust the folder if it asks, and trust the hooks under "Hooks '
    'need review" or /hooks.'
)


def hooks_path(scope: str, host: Host) -> str:
    if scope == "user":
        return os.path.join(codex_home(host.environment), "hooks.json")
    return _project_hooks(host.locations.root)


def hooks_files(host: Host) -> dict[str, str]:
    """Those that a session started here would read, each with its scope. They need not exist."""
    user = hooks_path("user", host)
    # In the home folder, the project's file is the user's.
    found = map(_project_hooks, project_folders(host.locations))
    own = [one for one in found if not is_same_file(one, user)]
    return {user: "user"} | dict.fromkeys(reversed(own), "project")


def is_same_file(one: str, other: str) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def _project_hooks(folder: str) -> str:
    """In a linked worktree, Codex reads the hooks of the first checkout."""
    if worktree := worktree_of(folder):
        folder = worktree.main_top + folder.removeprefix(worktree.top)
    return os.path.join(folder, PROJECT_HOOKS)
