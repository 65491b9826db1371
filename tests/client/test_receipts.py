"""What reaches a parent's model, and what sends a report back."""

import re

from remit.base.files import contents_of
from remit.probe import bash, call, marker, spawn
from tests.client.steps import NESTING, wait_until, write

META = "export const meta = { name: 'w', description: 'd' }\n"
CHILDREN = {
    "denied": [bash("touch made.txt"), "I made it."],
    "clean": [bash("ls"), "All is well."],
    "idle": ["I am sure."],
}


def receipts(result, script="main"):
    return re.findall(
        r"\[remit\] (?:Agent|In this workflow).*", result.requests_of(script)[-1].text
    )


def test_a_foreground_parent_hears_of_denials_and_of_reports_without_tools(workspace):
    workspace.guard()
    result = workspace.run([spawn("clean"), spawn("denied"), spawn("idle")], CHILDREN)
    assert "[remit" not in result.requests_of()[1].text.partition("All is well.")[2]
    denial, idle = receipts(result)
    assert "`Bash: touch made.txt` (rule: write)" in denial and "without using any tool" in idle
    assert "I made it." in result.outcomes()[1].text


def test_main_hears_of_background_agents(workspace):
    workspace.guard()
    result = workspace.run([[spawn(name, run_in_background=True) for name in CHILDREN]], CHILDREN)
    told = receipts(result)
    assert sorted("touch made.txt" in line for line in told) == [False, True]
    assert sum("without using any tool" in line for line in told) == 1


def test_a_subagent_hears_of_its_background_agent(workspace):
    def once_it_has_ended(_):
        notes = workspace.home.rglob
        wait_until(lambda: any(b"children" in contents_of(one) for one in notes("due-" + "?" * 16)))
        return bash("ls")

    workspace.guard(NESTING)
    parent = [spawn("denied", run_in_background=True), once_it_has_ended, "report"]
    result = workspace.run([spawn("parent")], CHILDREN | {"parent": parent})
    [receipt] = receipts(result, "parent")
    assert "touch made.txt" in receipt and receipts(result) == []


def test_main_hears_of_a_workflows_agents_in_one_line(workspace):
    workspace.guard()
    script = META + "".join(f"await agent('{marker(name)}')\n" for name in CHILDREN)
    [receipt] = receipts(workspace.run([call("Workflow", script=script)], CHILDREN))
    assert "1 agent was denied 1 call" in receipt and "1 agent reported without" in receipt


def test_main_hears_of_a_forked_skill(workspace):
    workspace.guard()
    skill = f"---\nname: forked\ndescription: d\ncontext: fork\n---\n{marker('denied')}"
    workspace.write(".claude/skills/forked/SKILL.md", skill)
    [receipt] = receipts(workspace.run([call("Skill", skill="forked")], CHILDREN))
    assert "touch made.txt" in receipt


def test_main_hears_of_a_teammate(workspace):
    workspace.guard()
    result = workspace.run(
        [spawn("denied", name="ann", run_in_background=None), "waiting", bash("ls"), "done"],
        CHILDREN,
        interactive=True,
        arguments=["--permission-mode", "default"],
        environment={"CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS": "1"},
    )
    [receipt] = receipts(result)
    assert "`ann`" in receipt and "touch made.txt" in receipt


def test_a_report_with_a_wrong_citation_goes_back_once(workspace):
    workspace.guard("[subagents]\ncheck_reports = true")
    wrong = "The cause is at README.md:40 and src/ghost.py:3."
    scripts = {
        "mends": [bash("ls"), wrong, "The cause is at README.md:1."],
        "insists": [bash("ls"), wrong, wrong, wrong],
        "sound": [bash("ls"), "See README.md:1. I suggest adding src/new.py."],
    }
    result = workspace.run([spawn(name) for name in scripts], scripts)
    assert [len(result.requests_of(name)) for name in scripts] == [3, 3, 2]
    assert "`src/ghost.py` does not exist" in result.requests_of("mends")[-1].text
    assert "README.md:1." in result.outcomes()[0].text and "ghost" not in result.outcomes()[0].text
    assert ["still cites" in line for line in receipts(result)] == [True]


def test_a_parent_hears_of_changes_strays_refusals_and_proposals(workspace):
    workspace.write(".claude/settings.json", {"permissions": {"deny": ["Bash(date *)"]}})
    workspace.guard('[agent.general-purpose]\naccess = "worker"\nwrite = ["src/**"]')
    script = workspace.write(workspace.home / "tool", "#!/bin/sh\nrm README.md\n")
    worker = [bash(str(script)), bash("date -u"), write(workspace, "docs.md"), "Done."]
    result = workspace.run(
        [spawn("w", run_in_background=False)],
        {"w": worker},
        arguments=["--output-format", "stream-json", "--verbose"],
    )
    assert "your role may not change: `README.md`" in result.requests_of("w")[1].text
    told = result.requests_of("main")[-1].text
    assert "changed 1 file: deleted `README.md`" in told
    assert "the role may not change: `README.md`" in told
    assert "`Bash: date -u` (refused by the user or the host)" in told
    assert "proposed changes to `docs.md`" in told and "remit apply a" in told
    assert "had 2 calls denied and may have strayed into `README.md`" in result.stdout
