"""What follows a command: its changes are kept, saved or discarded, and the user is told."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice

from msgspec import Struct

from remit.base.paths import is_within
from remit.sandbox import discarded
from remit.sandbox.copy_back import CopyBack
from remit.sandbox.overlay import Overlay
from remit.sandbox.plan import Plan
from remit.sandbox.saved import Saved, Shelf

_PATHS_NAMED = 3


class Aftermath(Struct):
    discarded: str = ""  # a sentence that names the project's changes that were thrown away
    failed: bool = False  # a change that should last does not
    notes: list[str] = []  # all else that the user is told


def settle(overlay: Overlay, plan: Plan) -> Aftermath:
    result, saved = Aftermath(), Saved()
    copy = _copy_back(overlay, plan, saved)
    with suppress(OSError):  # a failed report must not replace the command's exit code
        if names := _names(discarded.in_project(overlay, plan), plan.project):
            result.discarded = f"changes to the project were discarded: {names}"
        # A role's command was not written for a sandbox, so its author expects these to last.
        if plan.for_role and (names := _names(discarded.elsewhere(overlay, plan), plan.project)):
            result.notes.append(f"changes outside the project were discarded: {names}")
    if copy.removes_files or overlay.in_place:
        copy.lost += _rescue(overlay, plan, saved, surely=copy.removes_files)
    saved.close()
    result.failed = bool(copy.conflicts or copy.failures or copy.lost)
    result.notes += _notes(copy)
    return result


@contextmanager
def rescue_if_killed(overlay: Overlay, plan: Plan) -> Iterator[None]:
    """A file that was moved out of a folder written in place exists only in the sandbox's memory.

    So a second process holds on to that memory, and saves the file if this one is killed.
    """
    if not overlay.in_place:
        yield
        return
    reader, writer = os.pipe()
    if (rescuer := os.fork()) == 0:
        try:
            os.setsid()
            for descriptor in (0, 1, 2, writer):
                os.close(descriptor)
            if not os.read(reader, 1):
                _rescue(overlay, plan, Saved(), surely=False)
        finally:
            os._exit(0)
    try:
        yield
        os.write(writer, b".")
    finally:
        os.close(writer)
        os.close(reader)
        os.waitpid(rescuer, 0)


def _copy_back(overlay: Overlay, plan: Plan, saved: Saved) -> CopyBack:
    """New scratch is kept too, and is recorded as the role's own."""
    new_scratch = _new_scratch(overlay, plan)
    still_own = plan.scratch.made().intersection(plan.own_scratch) if plan.scratch else ()
    overlay.kept.extend(new_scratch)
    copy = CopyBack(overlay, plan, saved)
    copy.run()
    if plan.scratch and not plan.scratch.is_shared:
        with suppress(OSError):  # the entries then count as someone else's
            plan.scratch.note_made([*new_scratch, *still_own])
    return copy


def _new_scratch(overlay: Overlay, plan: Plan) -> list[str]:
    """The entries that the command made, but none that someone else has made meanwhile."""
    folders = plan.scratch.folders if plan.scratch else []
    return [
        change.path
        for layer in overlay.layers
        if layer.top in folders
        for change in overlay.changes(layer, enters=lambda _: False)
        if not change.outside and plan.is_scratch(change.path)
    ]


def _rescue(overlay: Overlay, plan: Plan, saved: Saved, *, surely: bool) -> list[str]:
    """Save the discarded files if one may be all that is left of a kept one. Returns failures."""
    changes, lost = list(discarded.files(overlay, plan)), []
    if changes and (surely or overlay.in_place.has_lost_a_file(overlay.period)):
        for change in changes:
            try:
                saved.add_version(Shelf.DISCARDED, change)
            except OSError:
                lost.append(change.path)
    return lost


def _names(paths: Iterable[str], project: str) -> str:
    short = [
        os.path.relpath(path, project) if is_within(project, path) else path
        for path in islice(paths, _PATHS_NAMED + 1)
    ]
    return ", ".join(short[:_PATHS_NAMED]) + (" and more" if short[_PATHS_NAMED:] else "")


def _notes(copy: CopyBack) -> Iterator[str]:
    saved, memory = copy.saved, copy.overlay.memory
    names = partial(_names, project=copy.plan.project)
    if memory and not (room := os.statvfs(memory)).f_bavail:
        yield (
            f"the command's writes filled the sandbox's {room.f_blocks * room.f_frsize >> 20} MB "
            "of memory. REMIT_SANDBOX_MB sets that limit."
        )
    if copy.conflicts:
        yield f"not applied, because someone else changed them meanwhile: {names(copy.conflicts)}"
    for reason in dict.fromkeys(copy.failures.values()):
        failed = [path for path, its_reason in copy.failures.items() if its_reason == reason]
        yield f"could not be changed ({reason}): {names(failed)}"
    if copy.holds_back_removals:
        yield "so the files that the command removed are still there"
    for shelf, paths in saved.paths.items():
        what = {
            Shelf.REPLACED: "the earlier",
            Shelf.UNAPPLIED: "the command's",
            Shelf.DISCARDED: "kept files were removed or changed, so the discarded",
        }[shelf]
        place = saved.place(shelf, paths[0] if len(paths) == 1 else os.path.commonpath(paths))
        verb = "is saved as" if len(paths) == 1 else "are saved in"
        yield f"{what} {names(paths)} {verb} {place}"
    if copy.lost:
        yield f"could not be saved in {saved.folder}: {names(copy.lost)}"
