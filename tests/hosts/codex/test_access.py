"""What roles may do on Codex."""

import subprocess

import pytest

from remit.cli.run_as import limits_of
from tests.guarding import write

READER = '[subagents]\naccess = "read-only"\n'
WORKER = '[subagents]\naccess = "worker"\n'
WRITER = WORKER + 'write = ["docs/**"]\n'


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])


@pytest.mark.parametrize(
    ("payload", "is_denied"),
    [
        ("Bash.main", False),
        ("Bash.review", False),
        ("Bash.tty.subagent", True),
        ("Bash.workdir.subagent", True),
        ("apply_patch.from-shell.subagent", True),
        ("apply_patch.subagent", True),
        ("followup-v2", False),
        ("mcp.subagent", False),
        ("send_message-v2.subagent", False),
        ("spawn-v1", False),
        ("spawn-v2.main", False),
        ("spawn-v2.subagent", False),
        ("view_image.subagent", False),
    ],
)
def test_a_captured_call_is_judged_by_its_callers_role(codex, payload, is_denied):
    codex.policy(READER)
    assert (codex.send(f"PreToolUse.{payload}").get("permissionDecision") == "deny") == is_denied


def test_the_policy_is_the_sessions_wherever_a_command_runs(codex, home):
    codex.policy(READER)
    write(home / "other/.claude/remit.toml", '[subagents]\naccess = "full"')
    answer = codex.send("PreToolUse.Bash.workdir.subagent", cwd=str(home / "other"))
    assert "other/in_workdir.txt" in answer["permissionDecisionReason"]


@pytest.mark.parametrize(
    ("lines", "is_denied"),
    [
        (["*** Add File: docs/a b.md", "+*** Add File: src/a"], False),
        (["*** Update File: docs/a", "@@", " *** Delete File: src/a", "+x"], False),
        (["*** Update File: docs/a", "*** Move to: docs/b", "@@", "+x"], False),
        (["*** Add File: docs/a", "+x", "*** Delete File: src/a"], True),
        (["*** Add File: docs/a", "+x", "\u2003 *** Add File: src/a\r", "+x"], True),
        (["*** Update File: docs/a", "*** Move to: src/a", "@@", "+x"], True),
        (["*** Update File: src/a", "*** Move to: docs/a", "@@", "+x"], True),
        (["*** Update File: docs/.env", "*** Move to: docs/a", "@@", "+x"], True),
        (["*** Add File: docs/../src/a", "+x"], True),
        (["*** Add File: docs/link/a", "+x"], True),
        (["*** Add File: docs/a", "+x", "*** Copy File: src/a"], True),
        ([], True),
    ],
)
def test_every_file_of_a_patch_is_held_against_the_role(codex, lines, is_denied):
    codex.policy(WRITER)
    write(codex.project / "docs/a")
    (codex.project / "docs/link").symlink_to(codex.project)
    assert bool(codex.denial("apply_patch", {"command": patch(*lines)})) == is_denied


@pytest.mark.parametrize(
    "form",
    [
        "apply_patch <<'EOF'\n{}\nEOF",
        "applypatch <<EOF\n{}\nEOF\n",
        'cd . && apply_patch << "END"\n{}\nEND',
        "apply_patch '{}'",
        'cd "." && apply_patch <<\\EOF\n{}\nEOF',
        "cat <<'EOF' | apply_patch\n{}\nEOF",
        "apply_patch <<'EOF'\n{}\nEOF\ngit status",
        "bash -c \"apply_patch <<'EOF'\n{}\nEOF\"",
    ],
)
def test_a_patch_through_the_shell_is_judged_as_its_files(codex, form):
    codex.policy(WRITER + '[agent.reader]\naccess = "read-only"\nwrite = []')
    own, other = (form.format(patch(f"*** Add File: {name}", "+x")) for name in ("docs/a", "b"))
    assert not codex.bash(own)
    assert "writes `b`" in codex.bash(other)
    assert "writes `docs/a`" in codex.bash(own, by="reader")


@pytest.mark.parametrize(
    "command",
    [
        "apply_patch <<EOF\n" + patch("*** Add File: docs/${NONE:+../}a", "+x") + "\nEOF",
        "apply_patch <<EOF\n" + patch("*** Add File: docs/a", "+\\", "*** Add File: b") + "\nEOF",
        "cd \"$PWD/docs\" && apply_patch <<'EOF'\n" + patch("*** Add File: a", "+x") + "\nEOF",
        "cd doc? && apply_patch <<'EOF'\n" + patch("*** Add File: a", "+x") + "\nEOF",
        "apply_patch < changes.patch",
    ],
)
def test_a_patch_that_codex_may_read_otherwise_than_the_shell_is_to_be_sent_plainly(codex, command):
    codex.policy(WRITER)
    assert "with the apply_patch tool" in codex.bash(command)


def test_only_the_refused_files_of_a_patch_become_a_proposal(codex, remit):
    codex.policy(WRITER)
    old = write(codex.project / "old", "text\n")
    mixed = patch("*** Add File: docs/a", "+x", "*** Delete File: old")
    assert "send those again" in codex.denial("apply_patch", {"command": mixed})
    unfit = patch("*** Add File: b", "+x", "*** Update File: c", "@@", "-missing")
    assert "proposal" not in codex.denial("apply_patch", {"command": unfit})
    assert remit("apply", "01a2b193-57a4-79d3-b55d-60f25d0d9968").returncode == 0
    assert not old.exists()
    assert not list(codex.project.glob("[!.]*"))


@pytest.mark.parametrize(
    "command",
    [
        "bash", "/bin/sh -i", "zsh -l", "bash -s one", "python3", "python3 -", "python -i a.py",
        "node", "env A=1 python3 -u", "uv run python", "bash -c 'cd / && exec bash'",
        "remit run -- bash", "remit run -- python3", "bash -o vi", "python3 -W ignore",
        "php -a", "R --vanilla -q", "pwsh -NoLogo -NoProfile", "node --no-warnings",
    ],
)  # fmt: skip
def test_a_restricted_agent_starts_no_prompt_though_its_lists_allow_the_program(codex, command):
    codex.policy(WORKER + 'allow_commands = ["*"]\n[agent.free]\naccess = "full"')
    assert "no hook can see it" in codex.bash(command)
    assert not codex.bash(command, by="free")


@pytest.mark.parametrize(
    "command",
    [
        "bash a.sh", "bash -lc ls", "bash --version", "python3 -V", "python3 -m pytest -i",
        "python3 - <<'EOF'\n1\nEOF", "python3 < a.py", "echo 1 | python3", "node --test",
        "uv run python - <<EOF\n1\nEOF", "perl -i -pe 1 a", "python3 -Wignore a.py",
        "bash -euo pipefail a.sh", "python3 -X dev a.py", "php -i", "R -q -e 1",
        "node --no-warnings a.js",
    ],
)  # fmt: skip
def test_an_interpreter_that_is_given_its_code_is_no_prompt(codex, command):
    codex.policy(WORKER)
    assert not codex.bash(command)


def test_a_reader_uses_codexs_own_skills_and_memories_and_searches_the_web(codex):
    for command in ("sed -n 1,200p ~/.codex/skills/a/SKILL.md", "rg -n a ~/.codex/memories"):
        assert not codex.bash(command)
    for tool in ("memorieslist", "memoriesread", "get_context_remaining", "webrun"):
        assert not codex.denial(tool, {})
    assert not codex.bash("echo a > ~/.codex/memories/extensions/ad_hoc/notes/a.md")
    assert codex.bash("echo a > ~/.codex/skills/a/SKILL.md")
    codex.policy(READER + 'remote = "none"')
    assert codex.denial("webrun", {"search_query": [{"q": "a"}]})


def test_messaging_and_waiting_pass_whatever_the_policy_says(codex):
    codex.policy(READER + 'deny_tools = ["*"]\nmax_calls = 1')
    assert codex.bash("ls")
    for tool in (
        "collaborationsend_message",
        "collaborationwait_agent",
        "multi_agent_v1send_input",
    ):
        assert not codex.denial(tool, {})


@pytest.mark.parametrize(
    ("name", "tool"),
    [
        ("mcp__my-notes", "mcp__my_notes__get_note"),
        ("mcp__my-notes__get-*", "mcp__my_notes__get_note"),
        ("Edit", "apply_patch"),
        ("Agent", "collaborationspawn_agent"),
        ("spawn_agent", "collaborationspawn_agent"),
    ],
)
def test_a_tool_is_known_by_the_name_that_it_has_on_claude_code(codex, name, tool):
    codex.policy(WORKER + f'deny_tools = ["{name}"]')
    assert "deny_tools" in codex.denial(tool, {"command": patch("*** Add File: a", "+x")})


def test_a_connected_apps_tool_is_judged_by_what_follows_the_apps_name(codex):
    for tool in ("github_fetch_file", "github___fetch_pr", "google_drive___fetch"):
        assert not codex.denial(f"mcp__codex_apps__{tool}", {})
    for tool in ("github_merge_pull_request", "gmail___forward_emails", "mark_read"):
        assert "remote" in codex.denial(f"mcp__codex_apps__{tool}", {})


def test_declared_access_follows_the_strongest_role_file_that_loads(codex, home):
    codex.policy('[subagents]\naccess = "declared"')
    reader, users = 'sandbox_mode = "read-only"', home / ".codex/agents/deep"
    codex.role("reviewer", reader, folder=users)
    codex.role("freed", reader, folder=users)
    codex.role("freed")
    write(codex.project / ".codex/agents/broken.toml", 'name = "reviewer"')
    write(codex.project / ".codex/config.toml", '[agents.listed]\nconfig_file = "../listed.toml"')
    write(codex.project / "listed.toml", reader)
    types = ("default", "worker", "freed", "explorer", "reviewer", "listed", "unknown")
    assert [name for name in types if not codex.bash("touch a", name)] == list(types[:3])
    assert codex.bash("touch listed.toml")


def test_a_role_stays_a_reader_beside_a_copy_of_its_name_or_a_table_without_a_file(codex, home):
    codex.policy('[subagents]\naccess = "declared"')
    reader, folder = 'sandbox_mode = "read-only"', codex.project / ".codex"
    codex.role("layered", reader, folder=home / ".codex/agents")
    codex.role("copied", reader)
    codex.role("copied", folder=folder / "agents/old")
    codex.role("listed")
    write(folder / "listed.toml", reader)
    tables = [f'[agents.{name}]\ndescription = "d"\n' for name in ("layered", "explorer", "plain")]
    write(folder / "config.toml", "".join(tables) + '[agents.listed]\nconfig_file = "listed.toml"')
    types = ("plain", "layered", "explorer", "copied", "listed")
    assert [name for name in types if not codex.bash("touch a", name)] == ["plain"]


def test_a_role_is_found_in_a_linked_folder(codex, home):
    codex.policy('[subagents]\naccess = "declared"')
    kit = codex.role("writer", folder=home / "kit").parent
    codex.role("other").with_name("kit").symlink_to(kit)
    assert not codex.bash("touch a", "writer")


@pytest.mark.parametrize(
    "path",
    [
        ".codex/config.toml", ".codex/hooks.json", ".codex/agents/new.toml", ".codex/rules/a.rules",
        "sub/.codex/hooks.json", ".claude/settings.json", ".claude/remit.toml", "state/config.toml",
    ],
)  # fmt: skip
def test_each_hosts_limits_are_protected_on_both(codex, guard, monkeypatch, path):
    monkeypatch.setenv("CODEX_HOME", str(codex.project / "state"))
    codex.policy(WORKER)
    assert not codex.bash("touch .codex/notes.md")
    assert codex.denial("apply_patch", {"command": patch(f"*** Add File: {path}", "+x")})
    assert guard.write(codex.project / path).denied


def test_a_question_is_a_denial_and_no_brief_promises_one(codex):
    codex.policy(READER + 'ask = ["write"]')
    assert "nobody can be asked" in codex.bash("touch a")
    assert "asked" not in codex.send("SubagentStart")["additionalContext"]


def test_the_users_forbidden_commands_stay_so_inside_the_sandbox(codex, home):
    codex.policy(READER)
    rule = 'prefix_rule(pattern=["make", ["deploy", "ship"]], decision="forbidden")'
    write(home / ".codex/rules/default.rules", rule)
    assert "make ship" in codex.bash("remit run -- make ship now")
    assert not codex.bash("remit run -- make test")


@pytest.mark.parametrize(
    ("command", "originator", "decision"),
    [
        ("exec", "codex_exec", None),
        ("e", None, None),  # with --ephemeral
        ("resume", "codex_exec", "deny"),
        ("exec", "codex-tui", "deny"),  # the word is the user's prompt
    ],
)
def test_main_is_exempt_only_under_codex_exec(codex, monkeypatch, command, originator, decision):
    codex.policy('[main]\naccess = "read-only"\nheadless = "exempt"')
    first = write(codex.project / "t", f'{{"payload": {{"originator": "{originator}"}}}}\n')
    waiting = ["/bin/sh", "-c", "echo; read line", command]
    with subprocess.Popen(waiting, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as client:
        client.stdout.readline()
        monkeypatch.setenv("REMIT_CLIENT_PID", str(client.pid))
        answer = codex.send("PreToolUse.Bash.review", transcript_path=originator and str(first))
    assert answer.get("permissionDecision") == decision


def test_a_report_with_a_false_citation_is_sent_back(codex):
    codex.policy(READER + "check_reports = true")
    write(codex.project / "src/a.py", "one\n")
    answer = codex.send("SubagentStop", last_assistant_message="The bug is at src/a.py:99.")
    assert answer["decision"] == "block"


def test_a_reader_cannot_borrow_the_writer_that_has_its_name_on_claude_code(codex, guard):
    codex.policy('[subagents]\naccess = "declared"')
    codex.role("reviewer", 'sandbox_mode = "read-only"')
    assert not codex.bash("remit run --as reviewer -- make", by="reviewer")
    guard.define("reviewer")
    assert codex.bash("remit run --as reviewer -- make", by="reviewer")


def test_the_sandbox_holds_an_agent_to_the_definition_of_whichever_host_has_one(codex, guard):
    codex.policy('[subagents]\naccess = "declared"')
    codex.role("writer")
    codex.role("reader", 'sandbox_mode = "read-only"')
    write(codex.project / ".github/agents/scribe.md", "---\ndescription: d\n---\n")
    said = []
    names = ("writer", "default", "scribe", "reader", "explorer")
    limits = [limits_of(name, str(codex.project), said.append) for name in names]
    file = str(codex.project / "a.txt")
    writes = [all(rules.matches(file) for rules in one.write) for one in limits]
    assert writes == [True, True, True, False, False]
    assert said == []
    assert guard.bash("remit run --as writer -- make", "writer").denied  # not Claude Code's


def test_a_dollar_limit_says_that_it_does_not_hold(codex):
    codex.policy(READER + "max_dollars = 1")
    for _ in range(11):
        codex.bash("ls")
    assert "Dollar limits leave out" in codex.send("PreToolUse.Bash.main")["systemMessage"]


def test_check_judges_as_on_codex_when_told_to(codex, remit, monkeypatch):
    codex.policy('[subagents]\naccess = "declared"')
    codex.role("writer")
    assert remit("check", "--as", "writer", "touch a").returncode == 1
    monkeypatch.setenv("REMIT_HOST", "codex")
    assert remit("check", "--as", "writer", "touch a").returncode == 0
