"""The hook's cost: the exact registered command against `python -c pass` in an empty venv.

    python benchmarks/speed.py [--rounds 200] [--growth]

Each round runs the two one after the other, with the log on. Ratios are of median wall times.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
import venv
from pathlib import Path

from remit.policy.presets import preset_text

EVERYDAY = "git log --oneline | head -5"
# A child's peak counts its parent's memory at the fork, so this small parent does the measuring.
PEAK = """
import os, sys
if not (child := os.fork()):
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.execv(sys.argv[1], sys.argv[1:])
print(os.wait4(child, 0)[2].ru_maxrss)
"""


class Project:
    """A guarded project with a home of its own."""

    def __init__(self, folder, roles=0, definitions=0, scope="local"):
        self.root = folder / "project"
        self.environment = {
            "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
            "HOME": str(folder / "home"),
            "CLAUDE_PROJECT_DIR": str(self.root),
            "CLAUDE_CODE_ENTRYPOINT": "cli",
            "CLAUDE_CODE_SESSION_ATTENDED": "1",
            "CLAUDE_PID": str(os.getpid()),
        }
        agents = self.root / ".claude/agents"
        agents.mkdir(parents=True)
        (folder / "home").mkdir()
        for number in range(definitions):
            head = f"name: agent-{number}\ndescription: Does job {number}.\ntools: Read, Grep"
            (agents / f"{number}.md").write_text(f"---\n{head}\n---\n" + "Work well.\n" * 200)
        tables = (
            f'[agent.role-{number}]\nwrite = ["src/{number}/**"]\n' for number in range(roles)
        )
        policy = preset_text("explore").replace("= 100", "= 1000000") + "".join(tables)
        (self.root / ".claude/remit.toml").write_text(policy)
        self.run(["git", "init", "-q"])
        self.run([sys.executable, "-m", "remit", "init", "--scope", scope])
        [settings] = self.root.glob(".claude/settings*.json")
        hooks = json.loads(settings.read_text())["hooks"]
        self.hook = ["/bin/sh", "-c", hooks["PreToolUse"][0]["hooks"][0]["command"]]

    def run(self, command, data=b""):
        options = {"cwd": self.root, "env": self.environment, "stdout": subprocess.PIPE}
        return subprocess.run(command, input=data, check=True, **options).stdout

    def payload(self, tool, tool_input, subagent):
        identity = {"agent_id": "a0123456789abcdef", "agent_type": "Explore"} if subagent else {}
        call = {"tool_name": tool, "tool_input": tool_input, "tool_use_id": uuid.uuid4().hex}
        common = {"session_id": "session", "cwd": str(self.root), "permission_mode": "default"}
        tier = {"model": "claude-opus-5-6", "effort": {"level": "high"}}
        event = {"hook_event_name": "PreToolUse", **common, **tier, **identity, **call}
        return json.dumps(event).encode()


class Case:
    """`expected` is text that the answer must hold, so that a fault is never what is timed."""

    def __init__(self, name, project, tool, tool_input, subagent=False, expected=None):
        self.name, self.project, self.expected = name, project, expected
        self.payload = lambda: project.payload(tool, tool_input, subagent)
        self.times, self.bare_times = [], []

    def time_once(self, bare):
        for command, times in ((bare, self.bare_times), (self.project.hook, self.times)):
            data = self.payload()
            start = time.perf_counter()
            answer = self.project.run(command, data).decode()
            times.append(time.perf_counter() - start)
        if not (self.expected in answer if self.expected else not answer):
            sys.exit(f"{self.name}: unexpected answer {answer[:500]}")

    def peak_mb(self, command):
        measured = self.project.run(
            [sys.executable, "-I", "-S", "-c", PEAK, *command], self.payload()
        )
        return int(measured) / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def workflow_script(lines):
    meta = "export const meta = {name: 'review', description: 'Reviews files'}"
    step = [
        "// Review one file, then note what was found.",
        "const file{n} = `src/part{n}.py`",
        "const found{n} = await agent(`Review ${{file{n}}}`, {{label: 'review {n}'}})",
        "if (found{n}) log(found{n}.slice(0, 80))",
        "",
    ]
    body = [line.format(n=n) for n in range(lines // len(step)) for line in step]
    return "\n".join([meta, *body[: lines - 1]])


def target_cases(folder):
    usual = Project(folder / "usual")
    crowded = Project(folder / "crowded", definitions=200)
    shared = Project(folder / "shared", scope="project")
    spawn = {"prompt": "p", "description": "d", "subagent_type": "agent-150"}
    script = {"script": workflow_script(500)}
    return [
        Case(f"Subagent's {EVERYDAY}", usual, "Bash", {"command": EVERYDAY}, subagent=True),
        Case("Unrestricted main's call", usual, "Bash", {"command": EVERYDAY}),
        Case("Agent spawn, 200 definitions", crowded, "Agent", spawn, expected="updatedInput"),
        Case("500-line Workflow script", usual, "Workflow", script, expected="updatedInput"),
        Case("Subagent's Read", usual, "Read", {"file_path": "README.md"}, subagent=True),
        Case("Subagent's denied Write", usual, "Write", {"file_path": "a"}, True, "Rule:"),
        Case("The first again, at project scope", shared, "Bash", {"command": EVERYDAY}, True),
    ]


def growth_cases(folder):
    def reading(name, project, repeats=1):
        command = {"command": "; ".join([EVERYDAY] * repeats)}
        return Case(name, project, "Bash", command, subagent=True)

    cases = []
    for roles in (10, 100):
        cases.append(reading(f"{roles} roles", Project(folder / f"roles{roles}", roles=roles)))
    for calls in (1000, 10_000):
        project = Project(folder / f"calls{calls}")
        fill_session(project, calls)
        cases.append(reading(f"After {calls} calls and {calls // 10} spawns", project))
    plain = Project(folder / "plain")
    return cases + [reading(f"The command {n} times over", plain, n) for n in (1, 10, 100)]


def fill_session(project, calls):
    """Through the hook's own code, in one process."""
    events = [project.payload("Bash", {"command": EVERYDAY}, True) for _ in range(calls)]
    for number in range(calls // 10):
        events.append(project.payload("Agent", {"prompt": "p"}, False))
        start = {"hook_event_name": "SubagentStart", "session_id": "session"}
        identity = {"agent_id": f"a{number:016x}", "agent_type": "general-purpose"}
        events.append(json.dumps(start | identity).encode())
    feed = (
        "import os, sys, remit.hook\nfor e in sys.stdin.buffer: remit.hook.respond(e, os.environ)"
    )
    project.run([sys.executable, "-c", feed], b"\n".join(events))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--growth", action="store_true", help="vary the log, roles and command")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        venv.create(folder / "empty", symlinks=True)
        bare = [str(folder / "empty/bin/python"), "-c", "pass"]
        cases = growth_cases(folder) if options.growth else target_cases(folder)
        for _ in range(options.rounds):
            for case in cases:
                case.time_once(bare)
        print(f"{'':42}{'ms':>7}{'bare':>7}{'ratio':>7}{'+MB':>7}")
        for case in cases:
            own, base = (statistics.median(times) * 1000 for times in (case.times, case.bare_times))
            extra = case.peak_mb(case.project.hook) - case.peak_mb(bare)
            print(f"{case.name:42}{own:7.1f}{base:7.1f}{own / base:7.2f}{extra:7.1f}")


if __name__ == "__main__":
    main()
