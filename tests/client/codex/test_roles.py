"""Access, briefs and receipts on the real Codex."""

import json

from remit.probe import call
from remit.probe.codex.steps import bash, patch, spawn, wait

POLICY = """
[subagents]
access = "declared"
[agent.writer]
access = "worker"
write = ["docs/**"]
"""


def role(codex, name, *lines):
    head = [f'name = "{name}"', 'description = "A role"', 'developer_instructions = "Work."']
    codex.write(f".codex/agents/{name}.toml", "\n".join([*head, *lines]))


def through_shell(*lines, start="apply_patch"):
    return bash("\n".join([f"{start} <<'EOF'", "*** Begin Patch", *lines, "*** End Patch", "EOF"]))


def refused(result, script):
    return [
        one.is_error and "blocked by PreToolUse hook" in one.text for one in result.outcomes(script)
    ]


def test_a_read_only_role_changes_nothing_and_its_patch_reaches_main_as_a_proposal(codex):
    role(codex, "reviewer", 'sandbox_mode = "read-only"')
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
    ]
    result = codex.run(
        [spawn("reviewer", agent_type="reviewer"), wait(), wait()], {"reviewer": reviewer}
    )
    assert refused(result, "reviewer") == [False, False, True, True, True, True]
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
    assert refused(result, "writer") == [False, False, True, True, False, False]
    docs = codex.project / "docs"
    assert sorted(path.stem for path in docs.iterdir()) == ["a", "b", "c", "e", "mine"]
    assert "docs/c.md" in result.requests_of()[-1].text

    agent = result.events("SubagentStart")[0]["agent_id"]
    assert "+++ b/docs/e.md" in codex.remit("diff", agent).stdout
    assert codex.remit("undo", agent).returncode == 0
    assert [path.read_text() for path in docs.iterdir()] == ["saved meanwhile\n"]
