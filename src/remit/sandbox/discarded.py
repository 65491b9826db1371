"""The changes that are thrown away: naming them, and saving them if need be."""

import os
from collections.abc import Callable, Iterator

from remit.sandbox.copy_back import is_copied_back
from remit.sandbox.overlay import (
    Change,
    Layer,
    Overlay,
    has_same_contents,
    is_file_or_link,
    is_folder,
)
from remit.sandbox.plan import Plan, is_tools_own

# Tools rewrite these on every run, and nobody misses them.
_CACHES = frozenset({
    ".cache", ".coverage", ".eslintcache", ".gradle", ".hypothesis", ".mypy_cache", ".nox",
    ".pytest_cache", ".ruff_cache", ".tox", ".turbo", ".vite", ".vite-temp", "__pycache__",
})  # fmt: skip


def in_project(overlay: Overlay, plan: Plan) -> Iterator[str]:
    for layer in overlay.layers:
        if layer.top in overlay.watched:
            yield from _topmost(overlay, layer, plan, _is_cache)


def elsewhere(overlay: Overlay, plan: Plan) -> Iterator[str]:
    """In the temp folders and home, but for what tools keep there for themselves."""

    def belongs_to_a_tool(change: Change) -> bool:
        folder, name = os.path.split(change.path)
        is_state = folder == plan.home and (name.startswith(".") or name == "go")
        return is_state or is_tools_own(change.path) or _is_cache(change)

    tops = [*(plan.scratch.folders if plan.scratch else []), plan.home]
    for top in tops:
        for layer in overlay.layers:
            if layer.top == top and top not in overlay.watched:
                yield from _topmost(overlay, layer, plan, belongs_to_a_tool)


def files(overlay: Overlay, plan: Plan) -> Iterator[Change]:
    """All files and links that the command wrote in vain, but for what it newly made in caches."""
    for layer in overlay.layers:
        cache = None
        for change in overlay.changes(layer, lambda change: is_folder(change.inside)):
            if not (cache and change.path.startswith(cache + "/")):
                cache = change.path if _is_cache(change) else None
            if not (change.inside and is_file_or_link(change.inside)):
                continue
            is_moved = change.inside.st_mtime_ns < overlay.period.start
            is_remits = change.path in overlay.prepared and os.path.islink(change.source)
            is_wanted = (is_moved or not cache) and not is_remits
            if is_wanted and not (
                is_copied_back(change, overlay, plan) or has_same_contents(change)
            ):
                yield change


def _topmost(
    overlay: Overlay, layer: Layer, plan: Plan, is_noise: Callable[[Change], bool]
) -> Iterator[str]:
    """The topmost changed paths, but for those that last."""

    def only_leads_on(change: Change) -> bool:
        if not change.inside:  # a removed folder is still there if it holds a secret
            return is_folder(change.outside) and is_copied_back(change, overlay, plan)
        is_there = is_folder(change.outside) or change.path in overlay.prepared
        return is_folder(change.inside) and (is_there or overlay.is_near_kept(change.path))

    def enters(change: Change) -> bool:
        is_prepared = change.path in overlay.prepared and layer.top in overlay.watched
        return only_leads_on(change) and (is_prepared or not is_noise(change))

    for change in overlay.changes(layer, enters):
        if only_leads_on(change) or is_noise(change) or is_copied_back(change, overlay, plan):
            continue
        # A file also enters the layer if it is only opened for writing, or linked.
        if change.is_touched or not has_same_contents(change):
            yield change.path


def _is_cache(change: Change) -> bool:
    folder, name = os.path.split(change.path)
    return (
        name in _CACHES
        or (name == "index" and os.path.exists(folder + "/HEAD"))  # `git status` refreshes it
        or any(os.path.exists(f"{top}/CACHEDIR.TAG") for top in (change.source, change.path))
    )
