"""What Remit registers with Claude Code, and where."""

from remit.hosts.claude.events import SPAWNS, SPAWNS_AND_WRITERS, TOOL_CALLS
from remit.hosts.claude.plugins import loaded_plugins
from remit.hosts.claude.process import Launch
from remit.hosts.common.entries import Entry, entries_for, entries_in
from remit.hosts.common.fallback import USUAL, Fallback
from remit.hosts.common.hook_line import HookTable
from remit.model.locations import Locations

# Each event with its matcher. All are registered whatever the policy says, as it can change later.
EVENTS_OF_VERSION_1 = {
    "SessionStart": None,
    "UserPromptSubmit": None,
    "PreToolUse": None,
    "PreSkillShellCommand": None,
    "SubagentStart": None,
    "SubagentStop": None,
    "PostToolUse": SPAWNS,
    "PostToolUseFailure": SPAWNS,
}
EVENTS = EVENTS_OF_VERSION_1 | {
    "PostToolUse": SPAWNS_AND_WRITERS,
    "PostToolUseFailure": SPAWNS_AND_WRITERS,
    "PostToolBatch": None,
    "ConfigChange": None,
}
SKILL_SHELL_EVENT = "PreSkillShellCommand"  # older clients do not know it
# Copilot CLI runs these lines too, and has no variable for its process.
HOOKS = HookTable(EVENTS, TOOL_CALLS, ("${COPILOT_PROJECT_DIR:+REMIT_CLIENT_PID=$PPID}",))

PERSONAL_SETTINGS = ".claude/settings.local.json"


def settings_path(scope: str, locations: Locations) -> str:
    return {
        "local": f"{locations.root}/{PERSONAL_SETTINGS}",
        "project": f"{locations.root}/.claude/settings.json",
        "user": f"{locations.config}/settings.json",
    }[scope]


def expected_entries(scope: str, fallback: Fallback = USUAL) -> list[Entry]:
    return entries_for(HOOKS, scope, fallback)


def plugin_entries(locations: Locations) -> list[Entry]:
    plugins = loaded_plugins(Launch(locations.launch, locations.config))
    return [entry for plugin in plugins for entry in entries_in({"hooks": plugin.hooks})]
