"""Other hooks that change the calls which Remit judges. They are read, never run."""

import os
import shlex
import shutil
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from string import Template

from remit.base.files import Fingerprint, fingerprint
from remit.model.events import Json

_REWRITING_FIELD = "updatedInput"
_LARGEST_PROGRAM = 50 << 20


def mentions_rewriting(
    handler: Json, places: Mapping[str, str], folder: str, environment: Mapping[str, str]
) -> bool:
    """Whether the command, or a file that it names, mentions the field that rewrites a call."""
    command = handler.get("command")
    if not isinstance(command, str):
        return False
    try:
        words = shlex.split(command)
    except ValueError:
        words = command.split()
    if isinstance(arguments := handler.get("args"), list):
        words = [command, *map(str, arguments)]
    search_path = environment.get("PATH", os.defpath)
    return any(
        _REWRITING_FIELD in word or _names_rewriter(word, folder, search_path)
        for word in (Template(word).safe_substitute(places) for word in words)
    )


def _names_rewriter(word: str, folder: str, search_path: str) -> bool:
    try:
        word = os.path.expanduser(word)
        file = Path(folder, shutil.which(word, path=search_path) or word)
        is_searchable = file.is_file() and file.stat().st_size <= _LARGEST_PROGRAM
        return is_searchable and _mentions_field(file, fingerprint([file]))
    except (OSError, ValueError):  # a word that could not be a path
        return False


@lru_cache(maxsize=64)
def _mentions_field(file: Path, _version: Fingerprint) -> bool:
    return _REWRITING_FIELD.encode() in file.read_bytes()
