"""The links by which a folder of agents takes in files from elsewhere."""

from remit.base import folders


def links_in(folder: str) -> list[str]:
    return [entry.path for entry in folders.entries(folder) if entry.is_symlink()]
