"""The plugins that a session has loaded, and their agents."""

from __future__ import annotations

import os

from remit.host.agent_sources import MANAGED, File, Launch, markdown_files
from remit.hotpath import parse_json, read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def plugin_agent_files(launch: Launch) -> list[File]:
    given = [os.path.join(launch.folder, path) for path in launch.values("--plugin-dir")]
    plugins = [(os.path.basename(os.path.abspath(folder)), folder) for folder in given]
    files: list[File] = []
    seen = set()
    for fallback_name, folder in plugins + enabled_plugins(launch):
        manifest = _read(f"{folder}/.claude-plugin/plugin.json")
        name = str(manifest.get("name", fallback_name))
        if name in seen:
            continue
        seen.add(name)
        listed = manifest.get("agents", "agents")
        for place in listed if isinstance(listed, list) else [listed]:
            path = os.path.normpath(f"{folder}/{place}")
            prefix = f"{name}:"
            files += [(path, prefix)] if os.path.isfile(path) else markdown_files(path, prefix)
    return files


def enabled_plugins(launch: Launch) -> list[tuple[str, str]]:
    """The name and folder of each installed plugin that the settings switch on."""
    store = os.environ.get("CLAUDE_CODE_PLUGIN_CACHE_DIR") or f"{launch.config_folder}/plugins"
    installed = _table(_read(f"{store}/installed_plugins.json").get("plugins"))
    if not installed:
        return []
    switches: dict[str, Any] = {}
    for settings in _settings(launch):
        switches.update(_table(settings.get("enabledPlugins")))
    found = []
    for plugin, installs in installed.items():
        copies = [_table(copy) for copy in (installs if isinstance(installs, list) else [installs])]
        copies.sort(key=lambda copy: copy.get("projectPath") not in (None, launch.folder))
        if switches.get(plugin) and copies and isinstance(copies[0].get("installPath"), str):
            found.append((plugin.partition("@")[0], copies[0]["installPath"]))
    return found


def _settings(launch: Launch) -> list[dict[str, Any]]:
    """The weakest first."""
    sources = {
        "user": f"{launch.config_folder}/settings.json",
        "project": f"{launch.folder}/.claude/settings.json",
        "local": f"{launch.folder}/.claude/settings.local.json",
    }
    found = [_read(path) for source, path in sources.items() if launch.uses(source)]
    for option in launch.values("--settings")[-1:]:
        found.append(_parse(option) or _read(os.path.join(launch.folder, option)))
    return [*found, _read(f"{MANAGED}/managed-settings.json")]


def _read(path: str) -> dict[str, Any]:
    try:
        return _parse(read_bytes(path).decode("utf-8-sig"))
    except (OSError, ValueError):
        return {}


def _parse(text: str) -> dict[str, Any]:
    try:
        return _table(parse_json(text))
    except ValueError:
        return {}


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
