"""A role's own copies of the caches that are keyed by content. They last from run to run.

The user's own tools never read them, so a confined command cannot plant anything there. A cache
that is keyed by file times has no copy: a discarded edit would live on in the next build.
"""

import os

from remit.base import folders

_VARIABLES = {"go": "GOCACHE", "npm": "npm_config_cache", "uv": "UV_CACHE_DIR"}
# Otherwise they spend minutes on a network that is not there.
_OFFLINE = {"npm_config_offline": "true", "UV_OFFLINE": "1"}


def prepare(top: str, *, network: bool) -> tuple[list[str], dict[str, str]]:
    """The folders that must be writable, and the variables that lead the tools there."""
    offline = {} if network else _OFFLINE
    if not folders.can_write_in(top):  # as inside another sandbox
        return [], offline
    folders.make_private(top)
    top = os.path.realpath(top)
    variables = {variable: f"{top}/{tool}" for tool, variable in _VARIABLES.items()}
    return [top], variables | offline
