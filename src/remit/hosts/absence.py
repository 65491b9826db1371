"""What someone who lacks Remit is told, on any host."""

from remit.hosts.common.entries import entries_in
from remit.hosts.common.fallback import Fallback
from remit.hosts.common.hook_line import fallback_of
from remit.hosts.common.settings import read_settings
from remit.hosts.common.source import install_source


def fallback_in(path: str) -> Fallback:
    """That of the entries in a file of hooks."""
    return fallback_of(entry.command for entry in entries_in(read_settings(path)))


def how_to_install() -> str:
    """From where this install came."""
    return Fallback(source=install_source()).how_to_install
