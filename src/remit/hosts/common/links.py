"""The links by which a folder of agents takes in files from elsewhere."""

import os
from contextlib import suppress

from remit.base import folders


def links_in(folder: str) -> list[str]:
    return [entry.path for entry in folders.entries(folder) if entry.is_symlink()]


def files_below(top: str, suffix: str) -> list[str]:
    """Also through links, as every client reads its agents. In the order of a sorted tree."""
    found, pending, seen = [], [top], set()
    while pending:
        with suppress(OSError, ValueError):
            status = os.stat(folder := pending.pop())
            if (status.st_dev, status.st_ino) in seen:  # a loop of links
                continue
            seen.add((status.st_dev, status.st_ino))
            for entry in folders.entries(folder):
                with suppress(OSError):
                    if entry.is_dir():
                        pending.append(entry.path)
                    elif entry.name.endswith(suffix) and entry.is_file():
                        found.append(entry.path)
    return sorted(found, key=lambda path: path.split("/"))
