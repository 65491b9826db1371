"""Where Remit keeps its own files, and a few things to ask of any folder."""

import os

from remit.base.errors import RemitError

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def home() -> str:
    return os.path.expanduser("~")


def state() -> str:
    """The log, counters, pauses and last good policies."""
    return _base("XDG_STATE_HOME", ".local/state") + "/remit"


def cache() -> str:
    """Safe to delete at any time."""
    return _base("XDG_CACHE_HOME", ".cache") + "/remit"


def temp() -> str | None:
    """For files that need not outlast a command. None where the system's choice must do."""
    # A read-only sandbox leaves nothing but shared memory to write in.
    places = (os.environ.get("TMPDIR", ""), "/tmp", "/var/tmp", "/dev/shm")
    return next((path for path in places if os.access(path, os.W_OK | os.X_OK)), None)


def current() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        raise RemitError("the current folder no longer exists") from None


def entries(folder: str | os.PathLike[str]) -> list[os.DirEntry[str]]:
    """Empty if it has gone, is closed or is no folder."""
    try:
        return list(os.scandir(folder))
    except OSError:
        return []


def can_write_in(folder: str) -> bool:
    """Whether it can be written, or else made."""
    if os.path.lexists(folder):
        return os.access(folder, os.W_OK | os.X_OK)
    return can_write_in(os.path.dirname(os.path.abspath(folder)))


def make_private(folder: str) -> None:
    """Make a folder and its missing parents, for this user's eyes only."""
    if not os.path.isdir(folder):
        make_private(os.path.dirname(os.path.abspath(folder)))
        os.makedirs(folder, 0o700, exist_ok=True)


def _base(variable: str, default: str) -> str:
    chosen = os.environ.get(variable, "")
    return chosen if chosen.startswith("/") else f"{home()}/{default}"
