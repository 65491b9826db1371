"""The scratchpad, plan and memory files, which Claude Code has the model write."""

import os
from collections.abc import Mapping

from remit.base import paths, repository
from remit.hosts.claude.locations import project_slug, store_name
from remit.hosts.claude.settings import all_settings
from remit.hosts.common.payloads import text
from remit.model.events import Event
from remit.model.locations import Locations
from remit.model.names import normal_name


def is_own_file(
    path: str, event: Event, locations: Locations, environment: Mapping[str, str]
) -> bool:
    settings = {key: value for file in all_settings(locations) for key, value in file.items()}
    worktree = repository.worktree_of(locations.root)
    store = store_name(worktree.main_top if worktree else locations.root, environment)
    memories = environment.get("CLAUDE_CODE_REMOTE_MEMORY_DIR") or locations.config
    whole = [
        scratchpad(event, locations, environment),
        locations.config + "/plans",
        f"{memories}/projects/{store}/memory",
    ]
    if any(paths.is_within(os.path.realpath(folder), path) for folder in whole):
        return True
    # A setting may point into the project, so there only the Markdown is the host's.
    places = [settings.get("plansDirectory"), settings.get("autoMemoryDirectory")]
    for moved in (*places, environment.get("CLAUDE_COWORK_MEMORY_PATH_OVERRIDE")):
        if isinstance(moved, str) and moved:
            moved = locations.home + moved[1:] if moved.startswith("~/") else moved
            names = paths.names_below(os.path.realpath(os.path.join(locations.launch, moved)), path)
            if names is not None and len(names) == 1 and path.endswith(".md"):
                return True
    return _is_agent_memory(path, event.caller.type, locations)


def scratchpad(event: Event, locations: Locations, environment: Mapping[str, str]) -> str:
    if (named := text(event.payload, "scratchpad_dir")).startswith("/"):
        return named
    temp = environment.get("CLAUDE_CODE_TMPDIR") or "/tmp"
    session = f"{project_slug(locations.launch)}/{event.session_id}"
    return f"{temp}/claude-{os.getuid()}/{session}/scratchpad"


def _is_agent_memory(path: str, agent_type: str, locations: Locations) -> bool:
    stores = [locations.config + "/agent-memory"]
    for root in (locations.launch, paths.root_holding(locations.root, path)):
        stores += [root + "/.claude/agent-memory", root + "/.claude/agent-memory-local"]
    own = normal_name(agent_type.replace(":", "-"))
    below = (paths.names_below(os.path.realpath(store), path) for store in stores)
    return any(names and normal_name(names[0]) == own for names in below)
