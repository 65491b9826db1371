"""What a sandbox with no mounts gives a command: Landlock's and Seatbelt's common plan.

A write outside the kept paths fails there, so tools are sent to a temp folder of the run's own.
"""

import os
import re
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack, suppress

from msgspec import Struct

from remit.base import folders
from remit.base.text import printable
from remit.sandbox import tool_caches
from remit.sandbox.in_place import list_files
from remit.sandbox.overlay import Layer, Overlay
from remit.sandbox.period import Period
from remit.sandbox.plan import Plan

_TEMP_VARIABLES = ("TMP", "TEMP", "XDG_RUNTIME_DIR")
_NAME_IN_TEMP = re.compile(r"""\$(?:TMPDIR|\{TMPDIR[^}]{0,40}\})"?/"?(\w[\w.+-]{0,200})""")


class Fence(Struct, frozen=True):
    temp: str  # removed when the run ends
    unkept: list[str]  # writable besides the plan's paths: `temp`, and tools' folders and caches
    environment: dict[str, str]

    def watch(self, written: list[str]) -> Overlay:
        """So that a file which is moved from a written path into `temp` is saved, not lost."""
        links = frozenset(entry.path for entry in os.scandir(self.temp))
        layers = [Layer(self.temp, self.temp)]
        return Overlay(layers, Period(), in_place=list_files(written), prepared=links)


def prepare(plan: Plan, cleanup: ExitStack) -> Fence:
    made = tempfile.TemporaryDirectory(
        prefix="remit-", dir=folders.temp(), ignore_cleanup_errors=True
    )
    temp = os.path.realpath(cleanup.enter_context(made))
    _share_named_scratch(plan, temp, cleanup)
    variables = {name: temp for name in _TEMP_VARIABLES if name in plan.environment}
    variables |= {"TMPDIR": temp, "TMPPREFIX": f"{temp}/zsh"}  # zsh's here-documents ignore TMPDIR
    return Fence(
        temp,
        unkept=[temp, *tool_caches.insisted_on(plan), *plan.cache_copies],
        environment=plan.environment | variables | tool_caches.moved_to(temp, plan),
    )


def kept_paths(plan: Plan) -> list[str]:
    """The existing files and folders that are written in place. They may hold protected ones."""
    sifted = [path for folder in plan.sifted for path in plan.writable_below(folder)]
    return [*plan.writes, *sifted, *plan.own_scratch]


def notes(plan: Plan, backend: str, left_out: Iterable[str] = ()) -> list[str]:
    """`left_out` are written folders that the backend could open only in part."""
    found = [f"the project is read-only in this sandbox: {backend} has no overlays"]
    if partial := [one for one in (*left_out, *plan.sifted) if not plan.is_shared_scratch(one)]:
        found.append(
            f"nothing can be added to or removed from {printable(', '.join(partial[:3]))} itself: "
            f"{backend} can open only existing files, and folders in which all may be written"
        )
    return found


def _share_named_scratch(plan: Plan, temp: str, cleanup: ExitStack) -> None:
    """`$TMPDIR/log` in the command's text is the same scratch file as in the role's other calls."""
    for name in {name for word in plan.command for name in _NAME_IN_TEMP.findall(word)}:
        real = os.path.join(os.path.dirname(temp), name)
        if plan.scratch and os.path.lexists(real):
            os.symlink(real, f"{temp}/{name}")
        elif plan.lasts(real, False):
            cleanup.callback(_keep_as_scratch, plan, f"{temp}/{name}", real)


def _keep_as_scratch(plan: Plan, made: str, real: str) -> None:
    if plan.scratch and not os.path.lexists(real):
        with suppress(OSError):  # the command did not make it
            os.rename(made, real)
            plan.scratch.note_made([real])
