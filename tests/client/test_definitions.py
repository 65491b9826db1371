"""Remit and the real client read the same definitions, and agree."""

import json
from pathlib import Path

import pytest

from remit.hosts.claude import process
from remit.hosts.claude.definitions import BUILT_IN, all_definitions, dropped_files, find_definition
from remit.probe import call, spawn
from tests.hosts.claude.sample_definitions import AWKWARD, NOT_LOADED, TOOLS, definition

BATCH = 8  # the client refuses to run too many agents at once


@pytest.fixture
def compare(workspace, monkeypatch):
    """Checks the list of types, and gives the first request of each type named."""

    def run(names=(), arguments=(), cwd="."):
        spawns = [spawn(f"s{at}", subagent_type=name) for at, name in enumerate(names)]
        turns = [spawns[at : at + BATCH] for at in range(0, len(spawns), BATCH)]
        unknown = call("Agent", description="d", prompt="p", subagent_type="unknown")
        result = workspace.run([*turns, unknown], arguments=arguments, cwd=cwd)
        listed = result.outcomes()[-1].text.partition("Available agents: ")[2].split(", ")

        monkeypatch.setenv("CLAUDE_PID", "1")
        monkeypatch.setattr(process, "client_arguments", lambda _: ["claude", *arguments])
        place = str(workspace.project / cwd), str(workspace.config)
        ours = {found.name for found in all_definitions(*place)}
        assert ours == {*listed, *(known.name for known in BUILT_IN)}
        for at, name in enumerate(names):
            assert result.requests_of(f"s{at}"), (name, result.outcomes()[at].text)
            found, request = find_definition(name, *place), result.requests_of(f"s{at}")[0]
            assert found.can_edit == bool({"Edit", "Write"} & {*request.tools}), name
            inherits = found.model in (None, "inherit")
            assert (result.requests_of()[0].model if inherits else found.model) in request.model
            assert found.effort in (None, request.effort), name
        return ours

    return run


def test_front_matter_in_every_spelling(workspace, compare):
    loaded = {name: definition(name, extra) for name, extra, _ in TOOLS if name != "notebooks"}
    loaded |= {**AWKWARD, "deep": definition("deep", "model: sonnet\neffort: high\n")}
    for at, text in enumerate([*loaded.values(), *NOT_LOADED.values()]):
        workspace.write(f".claude/agents/{at}.md", text)
    compare([*loaded, "General Purpose", "plan", "Explore", "claude", "statusline-setup"])
    dropped = dropped_files(str(workspace.project), str(workspace.config))
    numbers = sorted(int(Path(path).stem) for path in dropped)
    assert numbers == list(range(len(loaded), len(loaded) + len(NOT_LOADED)))


def test_the_order_of_sources(workspace, compare):
    added = workspace.root / "added"
    folders = [workspace.project / "sub", workspace.project, workspace.home, added]
    # Type N is a reader on Haiku in the Nth source, and something else in all weaker ones.
    for rank, folder in enumerate(folders, 1):
        for number in range(rank + 1):
            extra = "tools: Read\nmodel: haiku\n" if number == rank else "model: sonnet\n"
            text = definition(f"type{number}", extra)
            workspace.write(folder / f".claude/agents/in/{number}.md", text)
    workspace.write(".claude/agents/plan.md", definition("Plan"))
    workspace.write(workspace.root / ".claude/agents/a.md", definition("above-the-checkout"))
    linked = workspace.write(workspace.root / "elsewhere/a.md", definition("linked"))
    (workspace.project / ".claude/agents/link").symlink_to(linked.parent)
    given = {"type0": {"description": "d", "prompt": "p", "tools": ["Read"], "model": "haiku"}}
    arguments = ["--add-dir", str(added), "--agents", json.dumps(given)]
    compare([*(f"type{number}" for number in range(5)), "Plan", "linked"], arguments, cwd="sub")


def test_a_linked_worktree_without_agents_has_those_of_the_first(workspace, compare):
    workspace.write(".claude/agents/a.md", definition("untracked"))
    workspace.command("git", "worktree", "add", workspace.root / "second", check=True)
    assert "untracked" in compare(cwd=workspace.root / "second")


def test_plugins(workspace, compare):
    market, given = workspace.root / "market", workspace.root / "given"
    entries = [
        {"name": "entry", "source": "./a"},
        {"name": "loose", "source": "./b", "strict": False, "agents": ["./extra/one.md"]},
        {"name": "off", "source": "./c"},
    ]
    listing = {"name": "market", "owner": {"name": "Test"}, "plugins": entries}
    for path, content in {
        market / ".claude-plugin/marketplace.json": listing,
        market / "a/.claude-plugin/plugin.json": {"name": "kit"},
        market / "a/agents/deep/file.md": definition("scout", "tools: Read\nmodel: haiku\n"),
        market / "b/extra/one.md": definition("one"),
        market / "b/agents/bare.md": "No front matter.",
        market / "c/agents/a.md": definition("a"),
        given / ".claude-plugin/plugin.json": {"name": "named", "agents": ["./x/a.md"]},
        given / "x/a.md": definition("a", "disallowedTools: Edit, Write\n"),
        given / "agents/unlisted.md": definition("unlisted"),
        workspace.config / "skills/s/.claude-plugin/plugin.json": {"name": "kept"},
        workspace.config / "skills/s/agents/a.md": definition("a"),
    }.items():
        workspace.write(path, content)
    installs = [["install", f"{entry['name']}@market"] for entry in entries]
    for command in [["marketplace", "add", str(market)], *installs, ["disable", "off@market"]]:
        assert workspace.run(prompts=[], arguments=["plugin", *command]).returncode == 0
    workspace.write(market / "a/agents/later.md", definition("later"))
    names = ["KIT:deep:scout", "kit:later", "loose:one", "loose:bare", "named:a", "kept:a"]
    compare(names, ["--plugin-dir", str(given)])
