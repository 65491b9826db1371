"""Which sandbox is in use, what it does not hold, and how to get a better one."""

import os
from collections.abc import Iterator
from itertools import islice

from remit.base import folders
from remit.base.text import printable
from remit.doctor.setup import Setup
from remit.hosts.sandboxing import enclosing_sandbox
from remit.model.findings import Finding, ok, warning
from remit.sandbox import status
from remit.sandbox.discovery import CHOICE_VARIABLE, Kind
from remit.sandbox.kernel import landlock

_ENTRIES_EXAMINED = 2000
_WRITES_FAIL = "A write outside the kept paths fails instead of being discarded."
_NEWER_BUBBLEWRAP = "For overlays, install bubblewrap 0.11 or later"
_LANDLOCK_GAPS = (
    "It cannot keep a written folder that holds protected files, such as the project's root. Other "
    "processes, /dev/shm and System V memory are shared, and a test's server is on the machine's "
    "network."
)
_OLD_LANDLOCK_GAPS = {
    landlock.MOVES_VERSION: "Before Linux 5.19, a file cannot be renamed into another folder.",
    landlock.SIGNALS_VERSION: "Before Linux 6.12, outside threads can be signalled.",
}
_SEATBELT_GAPS = (
    "Every server on this machine's loopback can be reached, and a process that leaves its group "
    "can outlive the command."
)


def check(setup: Setup) -> Iterator[Finding]:
    enclosing = enclosing_sandbox(os.environ)
    found = status.backend(enclosing, retry=True)
    if found.program is None:
        yield warning(
            f"`remit run` does not work, so read-only agents cannot run tests: {found.fault}.",
            "Mend that, or list the commands that they need under allow_commands.",
        )
    elif found.program.kind is Kind.SEATBELT:
        yield ok(f"`remit run` works, with Seatbelt. {_WRITES_FAIL} {_SEATBELT_GAPS}")
    elif found.program.kind is Kind.LANDLOCK:
        yield _landlock(found, enclosing)
    elif not found.overlays:
        yield warning(
            f"`remit run` works, with a bubblewrap that has no overlays. {_WRITES_FAIL}",
            f"{_NEWER_BUBBLEWRAP}.",
        )
    else:
        yield ok("`remit run` works, with bubblewrap and overlays.")
        yield from _foreign_owner(setup)
    if found.failed_trials:
        yield warning(
            f"In the sandbox's self-test, this did not work: {'; '.join(found.failed_trials)}.",
            "List the commands that need it under allow_commands.",
        )


def _landlock(found: status.Status, enclosing: str | None) -> Finding:
    if found.passed_over:
        cause = found.passed_over[0]
        fix = f"{_NEWER_BUBBLEWRAP}, and allow it user namespaces"
        if "AppArmor" in cause:
            fix += ": give bwrap an AppArmor profile with `userns,`"
    elif os.environ.get(CHOICE_VARIABLE):
        cause, fix = f"{CHOICE_VARIABLE} says so", f"For overlays, unset {CHOICE_VARIABLE}"
    else:
        cause, fix = f"this is inside {enclosing}", "Overlays work only outside it"
    older = [gap for since, gap in _OLD_LANDLOCK_GAPS.items() if landlock.version() < since]
    in_use = f"`remit run` works, with Landlock, because {cause}."
    return warning(" ".join([in_use, _WRITES_FAIL, _LANDLOCK_GAPS, *older]), f"{fix}.")


def _foreign_owner(setup: Setup) -> Iterator[Finding]:
    """The sandbox's namespace knows one user and one group, and cannot copy another's file."""
    root = setup.context.locations.root
    for path in islice(_breadth_first(root), _ENTRIES_EXAMINED):
        try:
            entry = os.lstat(path)
        except OSError:
            continue
        if (entry.st_uid, entry.st_gid) != (os.getuid(), os.getgid()):
            whose = "user" if entry.st_uid != os.getuid() else "group"
            yield warning(
                f"{printable(path)} belongs to another {whose}, so a command in the sandbox "
                "cannot change it or anything below it, not even on the overlay.",
                f"If tests write there, give it to {os.getuid()}:{os.getgid()} with `chown -R`.",
            )
            return


def _breadth_first(top: str) -> Iterator[str]:
    queue = [top]
    for path in queue:
        yield path
        if not os.path.islink(path):
            queue += sorted(entry.path for entry in folders.entries(path))
