"""Reading Claude Code's settings files."""

import os

from remit.hosts.common.locations import project_file
from remit.hosts.common.settings import read_settings
from remit.model.events import Json
from remit.model.locations import Locations


def settings_files(locations: Locations) -> list[tuple[str, str]]:
    """Each scope with its file, weakest first. The files need not exist."""
    files = [("user", locations.config + "/settings.json")]
    for scope, name in (("project", "settings.json"), ("local", "settings.local.json")):
        name = ".claude/" + name
        at_root = (
            project_file(locations.root, name) if scope == "local" else f"{locations.root}/{name}"
        )
        files += [(scope, path) for path in dict.fromkeys((at_root, f"{locations.launch}/{name}"))]
    files.append(("managed", locations.managed + "/managed-settings.json"))
    drop_ins = locations.managed + "/managed-settings.d"
    for name in sorted(os.listdir(drop_ins)) if os.path.isdir(drop_ins) else ():
        if name.endswith(".json"):
            files.append(("managed", f"{drop_ins}/{name}"))
    return files


def all_settings(locations: Locations) -> list[Json]:
    return [read_settings(path) for _, path in settings_files(locations)]
