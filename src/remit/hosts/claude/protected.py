"""The files that hold Claude Code's limits, and Remit's policies beside them."""

from pathlib import Path

from remit.hosts.claude.launches import MOD_SCOPES, mod_folder
from remit.hosts.common.links import links_in
from remit.model.locations import Locations
from remit.model.protected import Protected, own_and_gits_paths

# In any folder called `.claude`, and in the config folder.
CLAUDE_FILES = ("agents", "remit.local.toml", "remit.toml", "settings.json", "settings.local.json")
# The client loads a skill's folder that has these as a plugin, whose mod can overrule the hook.
PLUGIN_FILES = ("skills/*/.claude-plugin", "skills/*/hooks")


def protected(locations: Locations) -> Protected:
    config, home = locations.config, locations.home
    holders = [config, locations.root + "/.claude", locations.launch + "/.claude"]
    found = [f"{holder}/{name}" for holder in holders for name in CLAUDE_FILES]
    found += [f"{holder}/{mod_folder(scope)}" for holder in holders for scope in MOD_SCOPES]
    found += [path for holder in dict.fromkeys(holders) for path in _plugin_places(holder)]
    found += [config + "/dev-mods", config + "/remote-settings.json"]
    found += [config + "/plugins", config + "/.claude.json", home + "/.claude.json"]
    found += [locations.managed, *own_and_gits_paths(locations.root, home)]
    found += [link for holder in holders for link in links_in(holder + "/agents")]
    return Protected(list(dict.fromkeys(found)), {".claude": CLAUDE_FILES + PLUGIN_FILES})


def _plugin_places(holder: str) -> list[str]:
    """Also through links. A plugin's code can be anywhere in its folder, so all of that counts."""
    skills = holder + "/skills"
    found = [f"{holder}/{pattern}" for pattern in PLUGIN_FILES]
    found += [f"{link}/{Path(one).name}" for link in links_in(skills) for one in PLUGIN_FILES]
    return found + [str(manifest.parent) for manifest in Path(skills).glob("*/.claude-plugin")]
