"""Telling this install's `remit` command from others of the same name."""

import os
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from remit.base import folders
from remit.base.text import shell_word

MODULE_FORM = ["-P", "-m", "remit"]  # -P: never a `remit` in the current folder
_CACHES = ("/uv/archive-v", "/.cache/pipx/", "/Caches/pipx/", "/pipx/.cache/")


class Install(NamedTuple):
    scripts: list[str]  # its `remit` command
    python: str | None = None

    def has_script(self, path: str) -> bool:
        return os.path.realpath(path) in map(os.path.realpath, self.scripts)


def this_install() -> Install:
    return Install(scripts(), sys.executable)


def scripts() -> list[str]:
    return scripts_of(sys.executable, folders.PACKAGE)


def scripts_of(python: str, package: str) -> list[str]:
    """An install's `remit` command: beside its Python, or where `pip --user` puts it."""
    places = [os.path.dirname(python)]
    library, found, _ = package.rpartition("/lib/python")
    if found:
        places.insert(0, library + "/bin")
    return [place + "/remit" for place in places if shutil.which(place + "/remit")]


def is_throwaway(folder: str) -> bool:
    """Whether it is in an environment that `uvx` or `pipx run` keeps in its cache."""
    # Both tag their cache, wherever it is. uv tags every environment too, even a lasting one.
    return any(part in folder for part in _CACHES) or any(
        os.path.exists(above / "CACHEDIR.TAG") and not os.path.exists(above / "pyvenv.cfg")
        for above in Path(folder).parents
    )


def lasting_path(environment: Mapping[str, str]) -> str:
    """PATH without what was put there only for this command."""
    entries = environment.get("PATH", os.defpath).split(os.pathsep)
    return os.pathsep.join(entry for entry in entries if not is_throwaway(entry))


def find_program(name: str, search_path: str, folder: str | None) -> str | None:
    """What a shell in `folder` starts for a bare name. With no folder, only absolute entries."""
    for entry in search_path.split(os.pathsep):
        path = os.path.join(folder or "", entry, name)
        if os.path.isabs(path) and shutil.which(path):
            return path
    return None


def spelling(environment: Mapping[str, str]) -> str:
    """How an agent's shell starts this Remit, from any folder."""
    search_path = environment.get("PATH", "")
    found = find_program("remit", search_path, None)
    if found and this_install().has_script(found):
        earlier = search_path.partition(os.path.dirname(found))[0].split(os.pathsep)[:-1]
        if all(map(os.path.isabs, earlier)):
            return "remit"
    return full_spelling()


def full_spelling() -> str:
    """The same whatever PATH holds."""
    return " ".join(map(shell_word, scripts()[:1] or [sys.executable, *MODULE_FORM]))
