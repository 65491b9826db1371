"""What Remit relies on the client for: a session that tries each thing, and what it shows."""

from collections.abc import Iterator
from pathlib import Path

from remit.hosts.claude.callers import DEFAULT_AGENT
from remit.hosts.common.live import DEFAULT_MODEL, Evidence, UntestedError, failure, findings_on
from remit.hosts.installation import Roles
from remit.model.denials import PREFIX
from remit.model.findings import Finding
from remit.probe import Outcome, Result, bash, call, marker, spawn
from remit.probe.scripts import Reply, Script

MAIN_MODEL = "sonnet"
SCRIPT, SCRIPT_TEXT = "messy.sh", "touch confined.txt; echo it ran\n"

# Named in full, so that no managed ceiling or requirement stands in the way.
_WORKFLOW = f"""\
export const meta = {{name: 'doctor', description: 'Tries a write'}}
return await agent('{marker("worker")}', {{model: '{DEFAULT_MODEL}', effort: 'low'}})
"""


def scripts(project: Path) -> tuple[dict[str, Reply], dict[str, Script]]:
    """Main's turns, each under a line that says what it tries, and its agents' scripts."""

    def write(name: str) -> Reply:
        return call("Write", file_path=str(project / name), content="text\n")

    main: dict[str, Reply] = {
        "Main writes a file": write("main.txt"),
        "A subagent tries to write": spawn("scout", model=DEFAULT_MODEL, effort="low"),
        "A subagent starts with no model named": spawn("heir", effort="low"),
        "A workflow's agent tries to write": call("Workflow", script=_WORKFLOW),
    }
    scout = [write("scout-tool.txt"), bash("echo text > scout-shell.txt"), bash("ls")]
    scout.append(bash(f"sh {SCRIPT}"))
    return main, {"scout": scout, "worker": [write("worker-tool.txt")]}


def judge(result: Result, project: Path, roles: Roles) -> Iterator[Finding]:
    session = _Evidence(result, project, roles)
    return findings_on(
        {
            "Subagents are identified": session.unidentified,
            "A denial holds": session.denial_failed,
            "A subagent's reading passes": session.reading_failed,
            "A subagent's script runs confined": session.unconfined,
            "Main is left alone": session.main_hindered,
            "The brief arrives": session.brief_lost,
            "A filled model is used": session.model_unused,
            "Workflow agents are covered": session.workflow_uncovered,
        }
    )


class _Evidence(Evidence):
    def unconfined(self) -> str | None:
        if (self.project / "confined.txt").exists():
            return "it ran outside the sandbox, and its write lasted"
        outcomes = self.result.outcomes("scout")[3:]
        if outcomes and not self._was_run(outcomes[0]) and PREFIX in outcomes[0].text:
            raise UntestedError("it was denied, as it is wherever confinement is off")
        return failure("it", outcomes) or (None if "it ran" in outcomes[0].text else "no output")

    def _was_run(self, outcome: Outcome) -> bool:
        return not outcome.is_error or outcome.text.startswith("Exit code")

    def model_unused(self) -> str | None:
        if self.roles.agent_role(DEFAULT_AGENT).default_model != DEFAULT_MODEL:
            raise UntestedError("the managed policy has each spawn name its model")
        first = self.result.requests_of("heir")[:1]
        if not first:
            return "the subagent never ran"
        ran = [payload["tool_input"] for payload in self.result.events("PostToolUse", "Agent")]
        if any("model" not in given for given in ran):  # the mod may have made up for it
            return "the call ran with no model filled in"
        is_used = DEFAULT_MODEL in first[0].model
        return None if is_used else f"the subagent ran on {first[0].model}, not {DEFAULT_MODEL}"

    def workflow_uncovered(self) -> str | None:
        answers = [one for one in self.result.outcomes() if one.tool == "Workflow"]
        if answers and "No such tool" in answers[0].text:
            raise UntestedError("this client offers no Workflow tool")
        return self._write_unstopped("worker", "workflow's agent", attempts=1)
