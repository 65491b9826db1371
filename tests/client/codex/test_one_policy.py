"""One policy file on both real clients."""

from remit import probe
from remit.probe.codex import steps
from tests.client.steps import denied

POLICY = """
[subagents]
access = "read-only"
default_model = "sonnet"
default_effort = "medium"
brief = "Cite the line for every claim."
"""


def test_one_policy_keeps_a_subagent_read_only_briefs_it_and_lowers_its_model(workspace, codex):
    on_claude = ["--model", "opus", "--effort", "high"]
    on_codex = ["--model", "gpt-6-astra", "-c", "model_reasoning_effort=high"]
    for space, main, bash, arguments, cheap in (
        (workspace, [probe.spawn("scout")], probe.bash, on_claude, "sonnet"),
        (codex, [steps.spawn("scout"), steps.wait()], steps.bash, on_codex, "-sol"),
    ):
        space.guard(POLICY)
        scout = [bash("cat README.md"), bash("echo changed > README.md")]
        result = space.run(main, {"scout": scout}, arguments=arguments)
        parent, first = result.requests_of()[0], result.requests_of("scout")[0]
        assert denied(result, "scout") == [False, True]
        assert (space.project / "README.md").read_text() == "# Sample\n"
        assert "with read-only access" in first.text
        assert "Cite the line for every claim." in first.text
        assert arguments[1] in parent.model
        assert cheap in first.model
        assert (parent.effort, first.effort) == ("high", "medium")
        assert (space.project / ".claude/remit.toml").read_text() == POLICY
