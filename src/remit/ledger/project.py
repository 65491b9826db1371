"""What is remembered per project: a pause, an uninstall, and when the hook last fired."""

import os
import time
from contextlib import suppress
from pathlib import Path

from remit.base import folders
from remit.base.files import digest, read_text, replace_file
from remit.ledger.session import Session

_UNINSTALL_SECONDS = 120  # the host notices a change of settings within a few


def paused_until(root: str) -> float | None:
    """When the pause ends, or None if Remit is not paused there."""
    try:
        until = int(_path(root, "paused").read_bytes())
    except (OSError, ValueError):
        return None
    return until if until > time.time() else None


def pause(root: str, until: float) -> None:
    replace_file(_path(root, "paused"), b"%d" % round(until))


def resume(root: str) -> None:
    _path(root, "paused").unlink(missing_ok=True)


def note_firing(root: str) -> None:
    path = _path(root, "fired")
    with suppress(OSError):
        folders.make_private(str(path.parent))
        path.touch(0o600)


def last_fired(root: str) -> float | None:
    try:
        return _path(root, "fired").stat().st_mtime
    except OSError:
        return None


def note_uninstall(root: str) -> None:
    """So that running sessions let the hook go. At user scope, `root` is the config folder."""
    with suppress(OSError):
        replace_file(_path(root, "uninstalled"), b"")


def forget_uninstall(root: str) -> None:
    with suppress(OSError):
        _path(root, "uninstalled").unlink()


def was_just_uninstalled(root: str) -> bool:
    try:
        return time.time() - _path(root, "uninstalled").stat().st_mtime < _UNINSTALL_SECONDS
    except OSError:
        return False


def notes(root: str) -> Session:
    """The project's folder, for notes that outlast a session."""
    return Session.at(str(_path(root, "")))


def is_new_client(version: str) -> bool:
    """True once for each client version that is not the first one seen."""
    path = Path(folders.state(), "clients")
    try:
        seen = read_text(path, errors="replace").split() if path.exists() else []
        if version in seen:
            return False
        replace_file(path, "\n".join([*seen[-50:], version]).encode())
    except OSError:
        return False
    return bool(seen)


def _path(root: str, name: str) -> Path:
    return Path(folders.state(), "projects", digest(os.fsencode(root)).hex(), name)
