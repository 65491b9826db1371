"""Write the plugin's hook files and mod. Run it after a change to them or the hook's line."""

import json
from pathlib import Path

from remit.hosts.claude.setup import mod
from remit.hosts.claude.setup.registration import SKILL_SHELL_EVENT, expected_entries
from remit.hosts.common.entries import with_entries

NEWER_EVENTS = (SKILL_SHELL_EVENT, "PostToolBatch")

# An older client drops a whole hook file for one event that it does not know.
newer = [entry for entry in expected_entries("plugin") if entry.event in NEWER_EVENTS]
older = [entry for entry in expected_entries("plugin") if entry not in newer]

plugin = Path(__file__).parents[1] / "plugin"
for name, hooks in (
    ("hooks.json", with_entries({}, older)),
    ("skills.json", with_entries({"modules": ["./mod.js"]}, newer)),
):
    (plugin / "hooks" / name).write_text(json.dumps(hooks, indent=2) + "\n")
(plugin / mod.MODULE).write_text(mod.files("plugin")[mod.MODULE])
