"""The files of Remit's mod: a plugin that the client loads by itself from a skills folder."""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path

from remit.base.edits import Edit
from remit.base.files import read_text
from remit.hosts.claude.launches import LAUNCHING, mod_folder
from remit.hosts.claude.setup.registration import HOOKS
from remit.hosts.common.hook_line import hook_line
from remit.model.locations import Locations

MODULE = "hooks/mod.js"

_MARK = "// Remit's mod."
_MANIFEST = ".claude-plugin/plugin.json"


def folder_of(scope: str, locations: Locations) -> str:
    holder = locations.config if scope == "user" else f"{locations.root}/.claude"
    return f"{holder}/{mod_folder(scope)}"


def module(command: str) -> str:
    template = read_text(Path(__file__).with_suffix(".js"))
    return template.replace('COMMAND = ""', f"COMMAND = {json.dumps(command)}", 1)


def files(scope: str) -> dict[str, str]:
    """The manifest comes last, since the client loads the folder as soon as it has one."""
    about = "Asks Remit before each agent starts."
    manifest = {"name": f"remit-{scope}", "version": "1.0.0", "description": about}
    return {
        MODULE: module(hook_line(HOOKS, scope, LAUNCHING)),
        "hooks/hooks.json": json.dumps({"modules": ["./mod.js"]}) + "\n",
        _MANIFEST: json.dumps(manifest, indent=2) + "\n",
    }


def is_in(folder: str) -> bool:
    return _text(f"{folder}/{MODULE}").startswith(_MARK)


def edits(scope: str, locations: Locations) -> list[Edit] | None:
    """None, if the folder holds another plugin."""
    folder = folder_of(scope, locations)
    wanted = {f"{folder}/{name}": text for name, text in files(scope).items()}
    if any(map(os.path.lexists, wanted)) and not is_in(folder):
        return None
    return [Edit(path, _text(path), text) for path, text in wanted.items()]


def remove(scope: str, locations: Locations) -> str | None:
    """Returns its folder, if it was there. Any file that the user has put beside it stays."""
    folder = Path(folder_of(scope, locations))
    if not is_in(str(folder)):
        return None
    for name in reversed(files(scope)):
        (folder / name).unlink(missing_ok=True)
    shutil.rmtree(folder / ".claude-plugin/types", ignore_errors=True)  # the client writes these
    for emptied in (folder / "hooks", folder / ".claude-plugin", folder, folder.parent):
        with suppress(OSError):
            emptied.rmdir()
    return str(folder)


def _text(path: str) -> str:
    return read_text(path, errors="replace") if os.path.isfile(path) else ""
