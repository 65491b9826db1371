"""What the command may read and write.

Landlock can only allow, and a folder's rule covers all below it. So to leave one path out, each
folder above it gets no rule, and all the other entries of those folders get their own.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import suppress

from remit.base import folders
from remit.base.paths import is_within
from remit.base.repository import ancestors
from remit.sandbox import fence
from remit.sandbox.kernel import landlock
from remit.sandbox.kernel.landlock import CHANGE, CONNECT, READ_FILE, TRUNCATE, WRITE_FILE, Ruleset
from remit.sandbox.plan import Plan

_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/ptmx", "/dev/pts")
_SHARED_MEMORY = "/dev/shm"  # POSIX semaphores are files here, and Python's locks need them


def split_writes(plan: Plan) -> tuple[list[str], list[str]]:
    """The paths that can be written whole, and the folders that must be left out above them."""
    above_secrets = _above_secrets(plan)
    whole, left_out, pending = [], [], fence.kept_paths(plan)
    for path in pending:
        is_folder = os.path.isdir(path)
        if os.path.islink(path) or not os.path.exists(path) or not plan.lasts(path, is_folder):
            continue
        if is_folder and (path in above_secrets or plan.holds_protected(path)):
            left_out.append(path)
            pending += [entry.path for entry in folders.entries(path)]
        else:
            whole.append(path)
    return whole, left_out


def shared_memory(plan: Plan) -> list[str]:
    """Its folder, unless something that must be held lies there."""
    folder = os.path.realpath(_SHARED_MEMORY)
    held = [plan.home, *plan.project_folders, *plan.protected_paths, *plan.secrets]
    is_free = os.path.isdir(folder) and not any(is_within(folder, path) for path in held)
    return [folder] if is_free else []


def make_ruleset(plan: Plan, writable: list[str]) -> Ruleset:
    scopes = landlock.OUTSIDE_ABSTRACT_SOCKETS | landlock.OUTSIDE_SIGNALS
    ruleset = Ruleset(READ_FILE | CHANGE | CONNECT, scopes)
    for path in _readable(plan):
        with suppress(OSError):  # it has gone, or is closed to this user anyway
            ruleset.allow(READ_FILE, path)
    for path in writable:
        with suppress(FileNotFoundError):  # someone has just removed it
            ruleset.allow(READ_FILE | CHANGE, path)
    for path in filter(os.path.exists, _DEVICES):
        ruleset.allow(WRITE_FILE, os.path.realpath(path))
    for stream in (0, 1, 2):  # so that /dev/stderr can be opened
        is_input = fcntl.fcntl(stream, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY
        with suppress(OSError):  # a pipe takes no rule, and needs none
            ruleset.allow_opened(0 if is_input else WRITE_FILE | TRUNCATE, stream)
    return ruleset


def _readable(plan: Plan) -> Iterator[str]:
    above_secrets = _above_secrets(plan)
    for folder in above_secrets:
        for entry in folders.entries(folder):
            if entry.path not in above_secrets and entry.path not in plan.secrets:
                yield entry.path
    # These may lie in a folder that can be entered but not listed, as /home often is.
    for path in ("/", plan.home, plan.folder, *plan.project_folders):
        if path not in above_secrets and not plan.is_secret(path):
            yield path


def _above_secrets(plan: Plan) -> set[str]:
    return {folder for path in plan.secrets for folder in ancestors(path)[1:]}
