"""Where tools keep their caches in the sandbox."""

import os
import shlex
from contextlib import suppress

from msgspec.structs import replace

from remit.base import folders
from remit.base.paths import is_within
from remit.base.repository import ancestors
from remit.sandbox.plan import MOVED_CACHE, Plan

# Each variable, with the place that its tool uses when it is unset.
_DEFAULTS = {
    "CARGO_TARGET_DIR": "target",
    "COVERAGE_FILE": ".coverage",
    "GOCACHE": "~/.cache/go-build",
    "MYPY_CACHE_DIR": ".mypy_cache",
    "RUFF_CACHE_DIR": ".ruff_cache",
    "UV_CACHE_DIR": "~/.cache/uv",
    "npm_config_cache": "~/.npm",
}
# These are keyed by content. One that is keyed by file times must have no lasting copy, as a
# discarded edit would live on in the next build.
_COPIED = {"go": "GOCACHE", "npm": "npm_config_cache", "uv": "UV_CACHE_DIR"}
# Otherwise they spend minutes on a network that is not there.
_OFFLINE = {"npm_config_offline": "true", "UV_OFFLINE": "1"}


def with_copies(plan: Plan, top: str) -> Plan:
    """Gives a role caches that last, which the user's own tools never read."""
    environment = plan.environment | ({} if plan.network else _OFFLINE)
    if not folders.can_write_in(top):  # as inside another sandbox
        return replace(plan, environment=environment)
    folders.make_private(top)
    top = os.path.realpath(top)
    environment |= {variable: f"{top}/{tool}" for tool, variable in _COPIED.items()}
    return replace(plan, environment=environment, cache_copies=[top])


def moved_to(temp: str, plan: Plan) -> dict[str, str]:
    """With no overlay, the variables that send tools from a read-only cache to the temp folder."""
    moved = {}
    for name, default in _DEFAULTS.items():
        place = plan.environment.get(name) or default.replace("~", plan.home)
        real = os.path.realpath(os.path.join(plan.folder, place))
        if not (plan.lasts(real, True) or any(is_within(top, real) for top in plan.cache_copies)):
            moved[name] = f"{temp}/{MOVED_CACHE}{name.lower()}"
    # Where warnings are errors, pytest fails if it cannot write its cache.
    if not plan.lasts(f"{plan.project}/.pytest_cache", True):
        cache = shlex.quote(f"cache_dir={temp}/{MOVED_CACHE}pytest")
        moved["PYTEST_ADDOPTS"] = f"-o {cache} {plan.environment.get('PYTEST_ADDOPTS', '')}"
    return moved


def insisted_on(plan: Plan) -> list[str]:
    """Temp folders in the project that no variable moves. They are made if they are missing."""
    found = []
    above = [folder for folder in ancestors(plan.folder) if is_within(plan.project, folder)]
    for modules in (f"{folder}/node_modules" for folder in above):
        temp = f"{modules}/.vite-temp"
        has_vite = any(os.path.exists(f"{modules}/{name}") for name in ("vite", "vitest"))
        if has_vite and os.path.realpath(temp) == temp:  # a link could lead anywhere
            with suppress(OSError):
                os.makedirs(temp, exist_ok=True)
                found.append(temp)
    return found
