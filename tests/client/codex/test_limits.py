"""Keys and files that are named for another host, on the real Codex."""

from remit.probe.codex.steps import bash, patch, spawn, wait
from tests.client.codex.roles import role
from tests.client.steps import denied

POLICY = """
[main]
access = "worker"
write = ["**", "!README.md"]
spawn = ["Explore"]
ask = ["write"]
[subagents]
access = "worker"
"""
# Under `codex exec` nobody is asked in any case, and main is exempt.
AS_IN_A_TERMINAL = {"CODEX_INTERNAL_ORIGINATOR_OVERRIDE": "codex-tui"}


def test_only_the_explorer_starts_a_question_is_denied_and_other_hosts_files_stay(codex):
    role(codex, "reviewer", 'sandbox_mode = "read-only"')
    settings = codex.write(".claude/settings.json", "{}\n")
    codex.write(".github/workflows/ci.yml", "")
    codex.guard(POLICY)
    main = [
        bash("echo changed > README.md"),
        spawn("untyped"),
        spawn("worker", agent_type="worker"),
        spawn("reviewer", agent_type="reviewer"),
        spawn("explorer", agent_type="explorer"),
        wait(),
    ]
    explorer = [
        patch("*** Update File: .claude/settings.json", "@@", "-{}", "+[]"),
        bash("rm .claude/settings.json"),
        patch("*** Add File: .github/hooks/mine.json", "+{}"),
        bash("cp -r .github/workflows .github/hooks"),
        patch("*** Add File: .claude/notes.md", "+a", "*** Add File: .github/notes.md", "+a"),
    ]
    result = codex.run(main, {"explorer": explorer}, environment=AS_IN_A_TERMINAL, capture=())

    assert denied(result) == [*[True] * 4, False, False]
    assert "nobody can be asked" in result.outcomes()[0].text
    assert (codex.project / "README.md").read_text() == "# Sample\n"
    assert not any(map(result.requests_of, ("untyped", "worker", "reviewer")))

    assert denied(result, "explorer") == [*[True] * 4, False]
    assert settings.read_text() == "{}\n"
    assert not (codex.project / ".github/hooks").exists()
    assert len(list(codex.project.glob(".*/notes.md"))) == 2  # so Codex's sandbox was no obstacle
