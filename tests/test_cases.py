"""Small inputs with their right verdicts, model-labelled. They are judged, and never run."""

import json
import os
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest

from remit.decide import judge
from remit.guards.context import Context
from remit.hosts.detection import detect_detached
from remit.policy.presets import preset_text
from tests.guarding import write
from tests.sandbox.machine import require_overlays

CASES = Path(__file__).with_name("data").joinpath("verdicts.jsonl").read_text().splitlines()

HISTORY = """
    git init -qb main; git add .; git commit -qm first
    git branch done; git switch -qc wip; git commit -q --allow-empty -m more; git switch -q main
    git worktree add -q .worktrees/old; git remote add origin https://example.com/acme/app.git
"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    write(folder / "src/app.py", "x = 1\n")
    write(folder / "README.md", "# Sample\n")
    settings = tmp_path_factory.mktemp("git")
    write(settings / ".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
    environment = {"PATH": os.environ["PATH"], "HOME": str(settings)}
    subprocess.run(["sh", "-ec", HISTORY], cwd=folder, env=environment, check=True)
    return folder


@pytest.fixture(scope="module")
def old_file():
    with tempfile.NamedTemporaryFile(dir="/tmp") as file:
        yield Path(file.name)


def name_of(line):
    case = json.loads(line)
    return f"{case['preset']}, {case['kind']}: {case['input'].get('command', case['tool'])}"


@pytest.mark.parametrize("line", CASES, ids=name_of)
@pytest.mark.usefixtures("warm_home")
def test_a_case_gets_a_right_verdict(line, root, old_file, monkeypatch):
    for mark, text in {"@ROOT@": root, "@OLD@": old_file.name, "@NEW@": uuid.uuid4()}.items():
        line = line.replace(mark, str(text))
    case = json.loads(line)
    if "confine" in case["expected"]:
        require_overlays()
    write(root / ".claude/remit.toml", preset_text(case["preset"]))
    write(root / ".claude/remit.local.toml", case.get("policy", ""))
    monkeypatch.chdir(root)
    host = detect_detached(os.environ)
    agent_type = None if case["as"] == "main" else case["as"]

    verdict = judge(
        host.call(case["tool"], case["input"], agent_type, str(root)), Context.load(host)
    )

    assert verdict.outcome in case["expected"], verdict.reason
    assert verdict.rule != "fault", verdict.reason
