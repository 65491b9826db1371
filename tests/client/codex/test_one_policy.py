"""One policy file on both real clients."""

from remit import probe
from remit.probe.codex import steps
from tests.client.steps import denied

POLICY = """
[subagents]
access = "read-only"
default_model = "haiku"
brief = "Cite the line for every claim."
"""


def test_one_policy_keeps_a_subagent_read_only_briefs_it_and_lowers_its_model(workspace, codex):
    for space, main, bash, dear, cheap in (
        (workspace, [probe.spawn("scout")], probe.bash, "opus", "haiku"),
        (codex, [steps.spawn("scout"), steps.wait()], steps.bash, "gpt-6-astra", "luna"),
    ):
        space.guard(POLICY)
        scout = [bash("cat README.md"), bash("echo changed > README.md")]
        result = space.run(main, {"scout": scout}, arguments=["--model", dear])
        first = result.requests_of("scout")[0]
        assert denied(result, "scout") == [False, True]
        assert (space.project / "README.md").read_text() == "# Sample\n"
        assert "with read-only access" in first.text
        assert "Cite the line for every claim." in first.text
        assert dear in result.requests_of()[0].model
        assert cheap in first.model
        assert (space.project / ".claude/remit.toml").read_text() == POLICY
