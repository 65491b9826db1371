"""Working out what `undo` or `apply` makes of each file, before any is touched."""

import os
import zlib
from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from remit.base.repository import ancestors
from remit.guards.changes.merging import ConflictError, File, load, merge
from remit.ledger.changes.record import Agent, ChangedFile
from remit.ledger.changes.store import (
    LARGEST_FILE,
    MEGABYTE,
    Store,
    Version,
    contents_of,
    mode_of,
    same,
    status_of,
)

CONFLICT = "conflicts with a later change"
SHARED = "is shared: someone else may have made the change"
NOT_KEPT = "was not kept"
TOO_LARGE = f"is now over {LARGEST_FILE // MEGABYTE} MB, too large to keep"
IN_THE_WAY = "has something else in its place, or in that of its folder"


class Swap(Struct):
    path: str
    status: os.stat_result | None  # when `old` was read
    old: File | None
    new: File | None


class Plan(Struct):
    is_undo: bool
    swaps: dict[str, Swap] = {}
    obstacles: dict[str, str] = {}  # by path. With any, nothing is changed.

    @property
    def needed(self) -> list[Swap]:
        return [swap for swap in self.swaps.values() if swap.old != swap.new]


class _ObstacleError(Exception):
    pass


def plan(
    agent: Agent, paths: Sequence[str], named: Sequence[str], store: Store, *, is_undo: bool
) -> Plan:
    result = Plan(is_undo)
    moves = _moves(agent, paths, is_undo)
    sources = {target: source for source, target in moves.items()}
    for path in paths:
        try:
            changes = agent.changes(path, is_undo)
            if is_undo and path not in named and any(change.shared_with for change in changes):
                raise _ObstacleError(SHARED)
            if not ChangedFile(path, changes).is_kept:
                raise _ObstacleError(NOT_KEPT)
            swap = _as_found(path)
            if path in moves:
                swap.new = None
            elif source := sources.get(path):
                swap.new = merge(None, swap.old, _as_found(source).old)
            else:
                for change in changes:
                    ends = [load(change.before, store), load(change.after, store)]
                    start, end = reversed(ends) if is_undo else ends
                    swap.new = merge(start, swap.new, end)
            result.swaps[path] = swap
        except ConflictError:
            result.obstacles[path] = CONFLICT
        except (FileNotFoundError, zlib.error):
            result.obstacles[path] = NOT_KEPT
        except PermissionError:
            result.obstacles[path] = "cannot be read"
        except _ObstacleError as obstacle:
            result.obstacles[path] = str(obstacle)
    removed = {swap.path for swap in result.needed if not swap.new}
    for swap in result.needed:
        if swap.new and not _has_room(swap.path, removed):
            result.obstacles[swap.path] = IN_THE_WAY
    return result


def holds(path: str, version: Version | None) -> bool:
    with suppress(_ObstacleError):
        found = _as_found(path).old
        return same(found.version if found else None, version)
    return False


def _moves(agent: Agent, paths: Sequence[str], is_undo: bool) -> dict[str, str]:
    """The files that were only renamed. Each takes along what others have changed in it."""
    chosen = set(paths) - agent.proposals.keys()
    return {
        source: target
        for source, target in agent.moves(is_undo).items()
        if {source, target} <= chosen and status_of(source)
        if _is_only_renamed(agent.files[source], agent.files[target])
    }


def _is_only_renamed(one: ChangedFile, other: ChangedFile) -> bool:
    is_unbroken = len(one.changes) == 1 == len(other.changes)
    return is_unbroken and same(one.before, other.after) and same(one.after, other.before)


def _as_found(path: str) -> Swap:
    status, folder = status_of(path), os.path.dirname(path)
    if status is None or os.path.realpath(folder) != folder:
        return Swap(path, None, None, None)
    if status.st_size > LARGEST_FILE:
        raise _ObstacleError(TOO_LARGE)
    mode, permissions = mode_of(status)
    file = File(mode, contents_of(path, mode), permissions)
    return Swap(path, status, file, file)


def _has_room(path: str, removed: set[str]) -> bool:
    """No link may choose where a file goes, and a folder gives way only if it ends up empty."""
    for folder in reversed(ancestors(path)[1:]):
        if folder in removed:
            return True
        if os.path.islink(folder) or (os.path.lexists(folder) and not os.path.isdir(folder)):
            return False
    if status_of(path) or not os.path.lexists(path):
        return True
    return os.path.isdir(path) and all(
        entry in removed or (os.path.isdir(entry) and not os.path.islink(entry))
        for folder, folders, files in os.walk(path)
        for entry in (os.path.join(folder, name) for name in (*folders, *files))
    )
