"""Where Claude Code looks for agent definitions."""

import os

from remit.base import folders
from remit.base.repository import ancestors, worktree_of
from remit.hosts.claude.plugins import loaded_plugins
from remit.hosts.claude.process import Launch
from remit.hosts.common import locations
from remit.hosts.common.links import files_below
from remit.model.names import normal_name

# A file's path, and what goes before the name of its agent.
File = tuple[str, str]
ALL_PLUGINS = "*"


def definition_files(launch: Launch, plugin: str) -> tuple[list[File], list[File]]:
    """The files that beat `--agents` and those that do not, each the strongest first.

    `plugin` is the normal name of the one plugin to look in, ALL_PLUGINS, or empty for none.
    """
    places = []
    if launch.uses("project"):
        places += [f"{folder}/.claude/agents" for folder in project_folders(launch.folder)]
    if launch.uses("user"):
        places.append(f"{launch.config_folder}/agents")
    for added in reversed(launch.values("--add-dir", several=True)):
        places.append(os.path.join(launch.folder, added, ".claude/agents"))
    files = [file for place in places for file in _markdown_files(place)]
    if plugin:
        files += _plugin_files(launch, plugin)
    return _markdown_files(f"{locations.MANAGED_FOLDER}/.claude/agents"), files


def _plugin_files(launch: Launch, wanted: str) -> list[File]:
    files = []
    for plugin in loaded_plugins(launch):
        prefix = plugin.name + ":"
        for place in (
            plugin.agent_places if wanted in (ALL_PLUGINS, normal_name(plugin.name)) else ()
        ):
            files += [(place, prefix)] if os.path.isfile(place) else _markdown_files(place, prefix)
    return files


def _markdown_files(top: str, prefix: str = "") -> list[File]:
    """The files under a folder, last first. A prefix grows by the name of each subfolder."""
    found = []
    for path in files_below(top, ".md"):
        subfolders = path.removeprefix(top).lstrip("/").split("/")[:-1]
        found.append((path, prefix and prefix + "".join(f"{name}:" for name in subfolders)))
    return sorted(found, reverse=True)


def project_folders(launch_folder: str) -> list[str]:
    """From the launch folder up to the top of its checkout, but never the home folder."""
    worktree, home = worktree_of(launch_folder), folders.home()
    chain = []
    for folder in ancestors(launch_folder):
        if folder == home:
            break
        chain.append(folder)
        if worktree and folder == worktree.top:
            if worktree.is_linked and not os.path.isdir(f"{folder}/.claude/agents"):
                chain.append(worktree.main_top)
            break
    return chain
