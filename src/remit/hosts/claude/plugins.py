"""The plugins that a session has loaded."""

import json
import os
from pathlib import Path
from typing import Any

from msgspec import Struct

from remit.hosts.claude.process import Launch
from remit.hosts.claude.settings import settings_files
from remit.hosts.common.locations import locate
from remit.hosts.common.settings import read_settings
from remit.model.events import Json

_MANIFEST = "/.claude-plugin/plugin.json"


class Plugin(Struct):
    folder: str
    name: str
    manifest: Json
    entry: Json  # what its marketplace says of it

    @property
    def agent_places(self) -> list[str]:
        """Files and folders. The manifest's list replaces `agents/`; the entry's adds to it."""
        listed = _list(self.manifest.get("agents", "agents")) + _list(self.entry.get("agents", []))
        return [os.path.normpath(f"{self.folder}/{place}") for place in listed]

    @property
    def hooks(self) -> Json:
        """Those of its manifest and its hook files, as one table."""
        hooks: dict[str, list[Any]] = {}
        for declared in self._declarations():
            for event, groups in _table(declared.get("hooks")).items():
                hooks.setdefault(event, []).extend(groups if isinstance(groups, list) else [])
        return hooks

    @property
    def is_mod(self) -> bool:
        tables = [_table(self.manifest.get("hooks")), *self._declarations()]
        return any(declared.get("modules") for declared in tables)

    def _declarations(self) -> list[Json]:
        named = [name for name in _list(self.manifest.get("hooks")) if isinstance(name, str)]
        files = {*Path(self.folder).glob("hooks/*.json"), *map(Path(self.folder).joinpath, named)}
        return [self.manifest, *(read_settings(str(file)) for file in sorted(files))]


def loaded_plugins(launch: Launch) -> list[Plugin]:
    """One of each name: named by its folder, else installed, else kept in a skills folder."""
    found = []
    for option in [*launch.values("--plugin-dir"), *_named_by_variable(launch)]:
        folder = os.path.join(launch.folder, option)
        is_plugin = os.path.exists(folder + _MANIFEST)
        found += ([] if is_plugin else _plugins_in(folder)) or [_plugin(folder)]
    switches = _switches(launch)
    found += _installed(launch, switches)
    for folder in (launch.folder + "/.claude", launch.config_folder):
        found += [
            plugin
            for plugin in _plugins_in(folder + "/skills")
            if switches.get(plugin.name + "@skills-dir", True)
        ]
    return list({plugin.name: plugin for plugin in reversed(found)}.values())


def session_mods(config_folder: str) -> list[Plugin]:
    """Those that the model wrote in some session. Each loads again when its session is resumed."""
    sessions = sorted(Path(config_folder).glob("dev-mods/*"))
    return [plugin for folder in sessions for plugin in _plugins_in(str(folder))]


def _named_by_variable(launch: Launch) -> list[str]:
    """The user's settings can set it, but not a project's."""
    name, settings = (
        "CLAUDE_CODE_PLUGIN_DIRS",
        read_settings(launch.config_folder + "/settings.json"),
    )
    folders = str(_table(settings.get("env")).get(name) or os.environ.get(name, ""))
    return [os.path.expanduser(folder) for folder in folders.split(":") if folder]


def _plugin(folder: str, name: str = "", entry: Json | None = None) -> Plugin:
    folder = os.path.abspath(folder)
    manifest = read_settings(folder + _MANIFEST)
    name = str(manifest.get("name") or name or os.path.basename(folder))
    return Plugin(folder, name, manifest, entry or {})


def _plugins_in(folder: str) -> list[Plugin]:
    try:
        children = [f"{folder}/{name}" for name in sorted(os.listdir(folder))]
    except OSError:
        return []
    return [_plugin(child) for child in children if os.path.exists(child + _MANIFEST)]


def _installed(launch: Launch, switches: Json) -> list[Plugin]:
    store = os.environ.get("CLAUDE_CODE_PLUGIN_CACHE_DIR") or f"{launch.config_folder}/plugins"
    installed = _table(read_settings(f"{store}/installed_plugins.json").get("plugins"))
    marketplaces = read_settings(f"{store}/known_marketplaces.json")
    found = []
    for key, installs in installed.items():
        copies = [_table(copy) for copy in _list(installs)]
        if not copies or not switches.get(key):
            continue
        copy = min(copies, key=lambda copy: copy.get("projectPath") not in (None, launch.folder))
        name, _, marketplace_name = key.partition("@")
        folder, entry = copy.get("installPath"), _table(copy.get("entryDeclarations"))
        source = _table(_table(marketplaces.get(marketplace_name)).get("source"))
        if source.get("source") == "directory" and "relativeSource" in entry:
            folder = f"{source.get('path')}/{entry['relativeSource']}"  # loaded in place
        if isinstance(folder, str):
            found.append(_plugin(folder, name, entry))
    return found


def _switches(launch: Launch) -> Json:
    """`enabledPlugins`, merged over the settings."""
    layers = session_settings(launch)
    return {key: on for layer in layers for key, on in _table(layer.get("enabledPlugins")).items()}


def session_settings(launch: Launch) -> list[Json]:
    """The files and the command line's, weakest first."""
    folders = {"CLAUDE_CONFIG_DIR": launch.config_folder, "CLAUDE_PROJECT_DIR": launch.folder}
    files = settings_files(locate(folders))
    layers = [
        read_settings(path) for scope, path in files if scope != "managed" and launch.uses(scope)
    ]
    for option in launch.values("--settings")[-1:]:
        try:
            layers.append(_table(json.loads(option)))
        except ValueError:
            layers.append(read_settings(os.path.join(launch.folder, option)))
    return layers + [read_settings(path) for scope, path in files if scope == "managed"]


def _table(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
