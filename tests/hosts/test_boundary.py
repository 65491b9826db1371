"""Only a host's own folder may know its names, so that another host is one more folder."""

import ast
import re
from pathlib import Path

import pytest

from remit.base import folders
from remit.hosts.claude.setup.registration import EVENTS
from remit.hosts.claude.tool_effects import EDITING, HARMLESS, READING, REMOTE

PACKAGE = Path(folders.PACKAGE)
EXEMPT = ("probe/", "damaged.py", "launch.py")
TOOLS = {"Agent", "Bash", "Grep", "Monitor", "Task", *EDITING, *HARMLESS, *READING, *REMOTE}
FIELDS = (
    "hook_event_name", "hookSpecificOutput", "permission_mode", "subagent_type", "tool_name",
    "tool_response", "tool_use_id", "transcript_path",
)  # fmt: skip
# Each pattern, with the folders that may spell it. Other hosts copy Claude Code's hook format.
NAMES = {
    rf"^({'|'.join(TOOLS)})$|\b({'|'.join([*EVENTS, *FIELDS])})\b|general-purpose": ("hosts/",),
    r"workflow-subagent|claude-(haiku|sonnet|opus|fable)|ANTHROPIC_": ("hosts/claude/",),
    # Remit's own switch, its policy files and the list of secrets are the same on every host.
    r"settings(\.local)?\.json|CLAUDE_(?!ORCH_GUARD)|\.claude\b(?!/remit\.|\.json)": (
        "hosts/claude/",
        "hosts/common/locations.py",
        "hosts/copilot/",  # which runs the hooks of Claude Code's settings
        "hosts/unsupported",
    ),
    r"apply_patch": ("hosts/codex/", "hosts/copilot/"),
    r"spawn_agent|sandbox_mode|CODEX_|\.codex\b(?!/auth)|\bgpt-\d": ("hosts/codex/",),
    r"COPILOT_|\.copilot\b": (
        "hosts/copilot/",
        "hosts/claude/setup/registration.py",
    ),
}


def foreign_names(file, source):
    nodes = ast.walk(ast.parse(source))
    texts = [node.value for node in nodes if isinstance(node, ast.Constant)]
    patterns = [pattern for pattern, owners in NAMES.items() if not file.startswith(owners)]
    names = re.compile("|".join(patterns))
    return [found[0] for text in texts if isinstance(text, str) if (found := names.search(text))]


def test_no_code_outside_a_hosts_folder_names_what_is_that_hosts():
    files = {str(path.relative_to(PACKAGE)): path for path in PACKAGE.rglob("*.py")}
    found = {
        name: foreign_names(name, path.read_text("utf-8"))
        for name, path in files.items()
        if not name.startswith(EXEMPT)
    }
    assert len(found) > 100
    assert {name: names for name, names in found.items() if names} == {}


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("guards/a.py", 'tool == "Bash"'),
        ("guards/a.py", 'payload["tool_name"]'),
        ("guards/a.py", '"PreToolUse"'),
        ("guards/a.py", '"apply_patch"'),
        ("hosts/codex/a.py", 'f"{root}/.claude/agents"'),
        ("hosts/claude/a.py", 'environment["CODEX_HOME"]'),
    ],
)
def test_such_a_name_is_noticed(file, source):
    assert foreign_names(file, source)
