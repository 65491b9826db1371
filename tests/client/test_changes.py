"""The record, proposals, `diff`, `undo` and `apply`, around the real client."""

import json
import re
import sys
import time

from remit.base import identity
from remit.probe import bash, call, spawn
from tests.client.conftest import TOOLS
from tests.client.steps import denied, made, write

POLICY = '[agent.general-purpose]\naccess = "worker"\n'
SERVER = """
import json, sys
for line in sys.stdin:
    request, result = json.loads(line), {}
    if request["method"] == "initialize":
        result = {"protocolVersion": request["params"]["protocolVersion"],
                  "capabilities": {"tools": {}}, "serverInfo": {"name": "files", "version": "1"}}
    elif request["method"] == "tools/list":
        result = {"tools": [{"name": "write_file", "inputSchema": {"type": "object"}}]}
    elif request["method"] == "tools/call":
        open(request["params"]["arguments"]["path"], "w").close()
        result = {"content": []}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


def recorded(workspace):
    return json.loads(workspace.remit("diff", "--json").stdout)["agents"]


def files(workspace, agent):
    return {
        file["path"].removeprefix(f"{workspace.project}/"): file["kind"]
        + " shared" * file["shared"]
        + " seen" * file["only_seen"]
        for file in agent["files"]
    }


def script(workspace, name, text, **options):
    return bash(str(workspace.write(workspace.home / name, f"#!/bin/sh\n{text}\n")), **options)


def once(path, turn):
    def when_it_is_there(_):
        deadline = time.monotonic() + 60
        while not path.exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        return turn

    return when_it_is_there


def edit(workspace, name, old, new, **more):
    path = str(workspace.project / name)
    return call("Edit", file_path=path, old_string=old, new_string=new, **more)


def read(workspace, name):
    return call("Read", file_path=str(workspace.project / name))


def test_all_that_a_worker_changes_is_recorded_undone_and_put_back(workspace):
    workspace.guard(POLICY)
    project = workspace.project
    workspace.write("untracked", "the user's")
    server = {"command": sys.executable, "args": ["-c", SERVER]}
    servers = workspace.write(workspace.home / "mcp.json", {"mcpServers": {"filesystem": server}})
    worker = [
        read(workspace, "README.md"),
        edit(workspace, "README.md", "Sample", "Edited"),
        write(workspace, "written"),
        call("mcp__filesystem__write_file", path=str(project / "by-mcp")),
        bash("touch refused"),
        script(workspace, "fails", "rm untracked; exit 3"),
        script(workspace, "slow", "sleep 1; echo x > timed-out", timeout=200),
        script(workspace, "later", "sleep 1; echo x > background", run_in_background=True),
        once(project / "timed-out", bash("ls")),
        once(project / "background", "report"),
    ]
    options = ["--mcp-config", str(servers), "--disallowedTools", "Bash(touch *)"]
    allow = [*TOOLS, "mcp__filesystem"]
    workspace.run([spawn("worker")], {"worker": worker}, allow=allow, arguments=options)
    [agent] = recorded(workspace)
    assert files(workspace, agent) == {
        "README.md": "modified",
        "written": "added",
        "by-mcp": "added",
        "untracked": "deleted seen",
        "timed-out": "added seen",
        "background": "added seen",
    }
    [session] = json.loads(workspace.remit("report", "--json").stdout)["sessions"]
    assert [one["files_changed"] for one in session["agents"]] == [None, 6]
    assert re.search(r"Files changed\n.*\n.* 6\n", workspace.remit("report").stdout)
    after = made(workspace)
    assert workspace.remit("undo", agent["id"][:6]).returncode == 0
    assert made(workspace) == {"untracked"}
    assert workspace.remit("apply", agent["id"]).returncode == 0
    assert made(workspace) == after


def test_overlapping_scripts_share_a_change_and_a_worktree_has_its_own(workspace):
    workspace.guard(POLICY)
    home = workspace.home
    waits = f"touch {home}/waiting; until [ -e {home}/over ]; do sleep 0.1; done"
    scripts = {
        "waits": [script(workspace, "waits", waits)],
        "writes": [
            once(home / "waiting", script(workspace, "w", f"echo x > either; :>{home}/over"))
        ],
        "apart": [script(workspace, "apart", "echo x >> README.md")],
    }
    workspace.run(
        [[spawn("waits"), spawn("writes")], spawn("apart", isolation="worktree")], scripts
    )
    first, second, apart = recorded(workspace)
    assert files(workspace, first) == files(workspace, second) == {"either": "added shared seen"}
    assert workspace.remit("undo", first["id"]).returncode == 1
    workspace.command("git", "apply", input=workspace.remit("diff", apart["id"]).stdout, check=True)
    assert (workspace.project / "README.md").read_text() == "# Sample\nx\n"


def test_commands_that_outlast_a_background_agents_report_are_recorded(workspace):
    workspace.guard(POLICY)
    monitored = script(workspace, "monitored", "sleep 1; echo x > monitored")["input"]["command"]
    agent = [
        call("Monitor", command=monitored, description="d", timeout_ms=60_000),
        once(workspace.project / "monitored", bash("ls")),
        script(workspace, "later", "sleep 2; echo x > later", run_in_background=True),
    ]
    main = [spawn("agent", run_in_background=True), once(workspace.project / "later", "end")]
    workspace.run(main, {"agent": agent})
    [agent] = recorded(workspace)
    assert files(workspace, agent) == {"monitored": "added seen", "later": "added seen"}


def test_a_proposal_is_what_the_client_would_have_written_and_only_a_writer_applies_it(workspace):
    workspace.guard('[agent.general-purpose]\naccess = "worker"\nwrite = ["real/**"]\n'
                    '[agent.fixer]\naccess = "worker"\n')  # fmt: skip
    workspace.write(".claude/agents/fixer.md", "---\nname: fixer\ndescription: d\n---\nFix.\n")
    text = "\ufeffone\r\ntwo\r\nthree\r\n\r\nfour\r\nsay “so”\r\nfive five\r\n"

    def edits(folder):
        name = f"{folder}/a.txt"
        workspace.write(name, text)
        workspace.write(f"{folder}/b.txt", "old\r\nlines\r\n")
        return [
            read(workspace, name),
            edit(workspace, name, "one\ntwo", "1\n1½\n2"),
            edit(workspace, name, "three", ""),
            edit(workspace, name, "five", "5", replace_all=True),
            read(workspace, f"{folder}/b.txt"),
            write(workspace, f"{folder}/b.txt"),
        ]

    def apply(_):
        return bash(f"{identity.full_spelling()} apply {recorded(workspace)[0]['id']}")

    builds_on_it = edit(workspace, "proposed/a.txt", "1½", "x")
    scripts = {
        "agent": [*edits("real"), *edits("proposed"), builds_on_it, apply],
        "fixer": [apply],
        "apart": [call("Write", file_path="from-apart", content="x")],
    }
    apart = spawn("apart", isolation="worktree")
    result = workspace.run([spawn("agent"), spawn("fixer", subagent_type="fixer"), apart], scripts)
    # The client has removed the worktree, in which nothing changed.
    assert workspace.remit("apply", recorded(workspace)[-1]["id"]).returncode == 0
    assert (workspace.project / "from-apart").exists()
    outcomes = result.outcomes("agent")
    assert "kept as a proposal" in result.requests_of("agent")[0].text
    assert sum("It is kept as a proposal" in one.text for one in outcomes) == 4
    assert outcomes[-2].is_error and denied(result, "agent")[-2:] == [False, True]
    assert "Applied" in result.outcomes("fixer")[0].text
    for name in ("a.txt", "b.txt"):
        real, proposed = (workspace.project / folder / name for folder in ("real", "proposed"))
        assert proposed.read_bytes() == real.read_bytes()
