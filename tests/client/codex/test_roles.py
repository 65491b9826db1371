"""Access, briefs and receipts on the real Codex."""

import json
import sys

from remit.probe import call, marker
from remit.probe.codex.steps import bash, patch, spawn, wait
from tests.client.codex.roles import role
from tests.client.steps import denied
from tests.client.test_changes import SERVER

POLICY = """
[subagents]
access = "declared"
[agent.writer]
access = "worker"
write = ["docs/**"]
[agent.explorer]
allow_tools = ["mcp__my-notes__write_file"]
"""


def through_shell(*lines, start="apply_patch"):
    return bash("\n".join([f"{start} <<'EOF'", "*** Begin Patch", *lines, "*** End Patch", "EOF"]))


def offered(denial):
    return denial.partition("cannot last: ")[2].splitlines()[0]


def test_a_read_only_role_changes_nothing_and_its_patch_reaches_main_as_a_proposal(codex):
    role(codex, "reviewer", 'sandbox_mode = "read-only"')
    codex.write(".script", "echo answer=$((6 * 7)); touch c")
    codex.write("old.txt", "one\n")
    codex.guard(POLICY)
    proposal = patch(
        "*** Update File: README.md", "@@", "-# Sample", "+# Better",
        "*** Update File: old.txt", "*** Move to: new.txt", "@@", "-one", "+two",
    )  # fmt: skip
    reviewer = [
        bash("cat README.md"),
        call("send_message", target="/root", message="Under way"),
        bash(f"touch {codex.project}/a", workdir="/"),
        through_shell("*** Add File: b", "+text"),
        bash("bash", tty=True),
        proposal,
        bash("sh .script"),
        lambda request: bash(offered(request.outcomes[-1].text), yield_time_ms=30_000),
    ]
    result = codex.run(
        [spawn("reviewer", agent_type="reviewer"), wait(), wait()], {"reviewer": reviewer}
    )
    assert denied(result, "reviewer") == [False, False, *[True] * 5, False]
    assert "answer=42" in result.outcomes("reviewer")[-1].text
    assert "with read-only access" in result.requests_of("reviewer")[0].text
    assert "remit apply" in result.requests_of()[-1].text
    assert sorted(path.name for path in codex.project.glob("[!.]*")) == ["README.md", "old.txt"]

    agent = result.events("SubagentStart")[0]["agent_id"]
    assert codex.remit("apply", agent).returncode == 0
    files = {path.name: path.read_text() for path in codex.project.glob("[!.]*")}
    assert files == {"README.md": "# Better\n", "new.txt": "two\n", "b": "text\n"}
    log = map(json.loads, codex.remit("log", "--json").stdout.splitlines())
    assert ("apply_patch", "README.md old.txt new.txt") in [
        (line["tool"], line["summary"]) for line in log if line["verdict"] == "deny"
    ]


def test_a_worker_changes_only_its_own_files_and_undo_takes_back_only_those_changes(codex):
    role(codex, "writer")
    codex.write("docs/mine.md", "the user's\n")
    codex.guard(POLICY)

    def the_user_saves(request):
        codex.write("docs/mine.md", "saved meanwhile\n")
        return bash("echo e > docs/e.md")

    patches = [f"*** Begin Patch\n*** Add File: docs/{name}.md\n+x\n*** End Patch" for name in "ab"]
    at_once = f"await Promise.all({json.dumps(patches)}.map(one => tools.apply_patch(one)))"
    writer = [
        call("exec", input=at_once),
        through_shell("*** Add File: c.md", "+c", start="cd docs && apply_patch"),
        patch("*** Add File: docs/d.md", "+d", "*** Delete File: README.md"),
        patch("*** Update File: docs/a.md", "*** Move to: a.md", "@@", "-x", "+y"),
        patch("*** Update File: docs/mine.md", "@@", "-no such line", "+y"),
        the_user_saves,
    ]
    result = codex.run([spawn("writer", agent_type="writer"), wait()], {"writer": writer})
    assert denied(result, "writer") == [False, False, True, True, False, False]
    docs = codex.project / "docs"
    assert sorted(path.stem for path in docs.iterdir()) == ["a", "b", "c", "e", "mine"]
    assert "docs/c.md" in result.requests_of()[-1].text

    agent = result.events("SubagentStart")[0]["agent_id"]
    assert "+++ b/docs/e.md" in codex.remit("diff", agent).stdout
    assert codex.remit("undo", agent).returncode == 0
    assert [path.read_text() for path in docs.iterdir()] == ["saved meanwhile\n"]


def test_the_explorer_has_only_the_mcp_tools_it_is_given_and_is_briefed_again_after_a_cut(codex):
    role(codex, "unused")  # without one, Codex offers no types
    codex.guard(POLICY)
    server = codex.write(codex.home / "server.py", SERVER)
    started = json.dumps([str(server)])
    trusted = 'required=true,default_tools_approval_mode="approve"'
    servers = [
        f'--config=mcp_servers.{name}={{command="{sys.executable}",args={started},{trusted}}}'
        for name in ("my-notes", "files")
    ]

    def billing(request):
        is_long = request.script == "explorer" and request.step == 1
        return {"input_tokens": 90_000 if is_long else 100, "output_tokens": 10}

    explorer = [
        call("mcp__my_notes__write_file", path=str(codex.project / "note")),
        call("mcp__files__write_file", path=str(codex.project / "file")),
        marker("later"),  # the summary
    ]
    result = codex.run(
        [spawn("explorer", agent_type="explorer"), wait()],
        {"explorer": explorer, "later": [bash("ls")]},
        arguments=[*servers, "--config=model_auto_compact_token_limit=50000"],
        billing=billing,
    )
    assert denied(result, "explorer") == [False, True]
    assert [path.name for path in codex.project.glob("????") if path.is_file()] == ["note"]
    briefed = ["with read-only access" in request.text for request in result.requests_of("later")]
    assert briefed == [False, True]
