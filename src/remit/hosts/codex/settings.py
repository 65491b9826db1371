"""Codex's TOML files."""

import tomllib

from remit.base.files import read_text
from remit.model.events import Json


def read_toml(path: str) -> Json:
    """Empty for a file that is missing or broken."""
    try:
        return tomllib.loads(read_text(path))
    except (OSError, ValueError, RecursionError):
        return {}


def config_of(folder: str) -> Json:
    return read_toml(folder + "/config.toml")
