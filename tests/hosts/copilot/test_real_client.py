"""One session of the real Copilot CLI, with nothing but `remit init`.

Install `@github/copilot` from npm, and set REMIT_TEST_COPILOT to its `copilot` program.
"""

import json
import os
import re
import sys

import pytest

from tests.guarding import write
from tests.hosts.copilot.client import bash, call, patch, results, run, spawn

PROGRAM = os.environ.get("REMIT_TEST_COPILOT")
pytestmark = pytest.mark.skipif(not PROGRAM, reason="REMIT_TEST_COPILOT names no Copilot CLI")

POLICY = """
[budget]
spawns_per_session = 4
[models]
opus = ["gpt-5.4"]
sonnet = ["claude-sonnet-4.5"]
[subagents]
access = "declared"
default_model = "sonnet"
[agent.general-purpose]
access = "read-only"
brief = "Cite every line."
spawn = ["task"]
[agent.task]
access = "read-only"
max_calls = 2
[agent.scribe]
write = ["docs/**"]
default_model = "inherit"
default_effort = "low"
"""
SERVER = """
import json, sys
tools = [{"name": name, "inputSchema": {"type": "object"}} for name in ("get_note", "drop-notes")]
start = {"protocolVersion": "2025-06-18", "serverInfo": {"name": "notes", "version": "1"}}
results = {
    "initialize": {**start, "capabilities": {"tools": {}}},
    "tools/list": {"tools": tools},
    "tools/call": {"content": [{"type": "text", "text": "served"}]},
}
for request in map(json.loads, sys.stdin):
    if "id" in request:
        result = results.get(request["method"], {})
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


def offered_line(request):
    return bash(results(request)[-1].partition("cannot last: ")[2].splitlines()[0])


def scripts(project):
    return {
        "main": [
            spawn("reader"),
            spawn("scribe", "scribe"),
            spawn("explorer", "explore"),
            spawn("extra"),
        ],
        "reader": [
            call("view", path=f"{project}/a.txt"),
            call("grep", pattern="old", paths=["a.txt"]),
            call("glob", pattern="*.txt"),
            bash("cat a.txt"),
            call("my-notes-get_note"),
            call("create", path=f"{project}/made.txt", file_text="x"),
            call("edit", path=f"{project}/a.txt", old_str="old", new_str="proposed"),
            bash("touch made.txt"),
            call("my-notes-drop-notes"),
            call("view", path=f"{project}/.env"),
            spawn("nested", "task"),
        ],
        "nested": [bash("ls"), bash("ls"), bash("ls")],
        "scribe": [
            patch("*** Update File: docs/b.md", "@@", "-old", "+new"),
            patch("*** Update File: docs/b.md", "@@", "-old", "+new"),  # no longer fits
            bash("echo c > docs/c.md"),
            patch("*** Add File: docs/d.md", "+d", "*** Delete File: a.txt"),
            patch("*** Add File: .github/hooks/mine.json", "+{}"),
        ],
        "explorer": [bash("rm a.txt"), bash("sh test.sh"), offered_line],
    }


def prepare(project, home):
    write(project / ".claude/remit.toml", POLICY)
    write(project / ".github/agents/scribe.agent.md", "---\ndescription: Writes.\n---\nWrite.")
    for name in ("a.txt", "docs/b.md", ".env"):
        write(project / name, "old\n")
    write(project / "test.sh", "echo answer=$((6 * 7)); rm a.txt")
    servers = {"my-notes": {"command": sys.executable, "args": ["-c", SERVER]}}
    write(project / ".mcp.json", json.dumps({"mcpServers": servers}))
    write(home / ".copilot/config.json", json.dumps({"trustedFolders": [str(project)]}))


def denied(request):
    return ["Denied by preToolUse hook: [remit" in result for result in results(request)]


def test_one_policy_holds_briefs_and_lowers_the_agents_of_a_session(remit, project, home):
    prepare(project, home)
    assert remit("init").returncode == 0

    seen, _ = run(PROGRAM, project, home, scripts(project), "--allow-all", model="gpt-5.4")

    assert denied(seen["reader"]) == [False] * 5 + [True] * 5 + [False]
    assert results(seen["reader"])[4] == "served"
    assert denied(seen["scribe"]) == [False, False, False, True, True]
    assert denied(seen["explorer"]) == [True, True, False]
    assert "answer=42" in results(seen["explorer"])[-1]
    assert denied(seen["nested"]) == [False, False, True]
    assert (project / "a.txt").read_text() == "old\n"
    assert not any((project / name).exists() for name in ("made.txt", "docs/d.md", ".github/hooks"))

    assert "Cite every line." in json.dumps(seen["reader"]["messages"])
    assert "scribe (docs/**)" in json.dumps(seen["main"]["messages"])
    assert seen["reader"]["model"] == seen["explorer"]["model"] == "claude-sonnet-4.5"
    assert (seen["scribe"]["model"], seen["scribe"]["reasoning_effort"]) == ("gpt-5.4", "low")

    of_reader, of_scribe, _, of_extra = results(seen["main"])
    assert "spawns_per_session" in of_extra
    assert "extra" not in seen
    assert "was denied 5 calls" in of_reader
    assert "docs/c.md" in of_scribe
    assert "max_calls" in results(seen["reader"])[-1]

    reader, scribe = (re.findall(r"Agent `([\w-]+)`", one)[0] for one in (of_reader, of_scribe))
    assert "rm a.txt" in remit("log").stdout
    assert "-old\n+new\n" in remit("diff", scribe).stdout
    assert remit("undo", scribe).returncode == 0
    assert (project / "docs/b.md").read_text() == "old\n"
    assert not (project / "docs/c.md").exists()
    assert remit("apply", reader).returncode == 0
    assert (project / "a.txt").read_text() == "proposed\n"
