"""The links by which a folder of agents takes in files from elsewhere."""

from pathlib import Path


def links_in(folder: str) -> list[str]:
    try:
        return [str(entry) for entry in Path(folder).iterdir() if entry.is_symlink()]
    except OSError:
        return []
