"""On the real client, an unproven command runs as written, and in the sandbox."""

import json
import os
import sys
import threading

import pytest

from remit.probe import bash, call, marker, spawn
from tests.client.steps import DENIAL, define, made
from tests.sandbox.machine import require_overlays

pytestmark = pytest.mark.sandbox
READERS = 'version = 1\n[subagents]\naccess = "read-only"\n'
# Each run that is not confined leaves a file of its own.
PYTEST = '#!/bin/sh\nmktemp -q left-XXXXXX >/dev/null\nsleep 1\necho "1 passed"\n'


@pytest.fixture(autouse=True)
def overlays():
    require_overlays()


def on_path(workspace, name, script):
    folder = workspace.write(workspace.home / "bin" / name, script).parent
    workspace.environment["PATH"] = f"{folder}:{workspace.environment['PATH']}"


def together(count, reply):
    """A turn that is played once `count` conversations have reached it."""
    barrier = threading.Barrier(count)

    def turn(_):
        barrier.wait(120)
        return reply

    return turn


def told(result, script="main"):
    return result.requests_of(script)[-1].text


def test_a_reviewer_allowed_only_pytest_runs_it_while_main_sends_the_same_text(workspace):
    workspace.environment["PATH"] += ":" + os.path.dirname(sys.executable)
    test = "def test_messy():\n    tempfile.mkstemp(prefix='left-', dir='.')\n"
    workspace.write("test_messy.py", "import tempfile\n" + test)
    workspace.guard(READERS)
    before = made(workspace)
    run = together(2, bash("CI=1 pytest -q -p no:cacheprovider 2>/dev/null"))
    result = workspace.run(
        [spawn("reviewer", run_in_background=True), run],
        {"reviewer": [run]},
        allow=["Agent", "Bash(pytest *)"],
        environment={"PYTHONDONTWRITEBYTECODE": "1"},
    )
    for outcome in (*result.outcomes("reviewer"), result.outcomes()[1]):
        assert not outcome.is_error
        assert "1 passed" in outcome.text
    (left,) = made(workspace) - before
    assert "discarded: left-" in told(result, "reviewer")
    assert left not in told(result, "reviewer")
    assert "remit run" not in told(result, "reviewer")
    assert "ran in a sandbox" not in told(result)


def test_thirty_two_agents_and_main_do_so_at_once(workspace):
    on_path(workspace, "pytest", PYTEST)
    workspace.guard(READERS + "[budget]\nagents_per_turn = 99\n")
    names = [f"r{number}" for number in range(32)]
    run = together(33, bash("pytest -q"))
    result = workspace.run(
        [[spawn(name, run_in_background=True) for name in names], run],
        {name: [run] for name in names},
        allow=["Agent", "Bash(pytest *)"],
        environment={"CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS": "40"},
    )
    for name in names:
        assert [one.text.strip() for one in result.outcomes(name)] == ["1 passed"]
        assert told(result, name).count("discarded: left-") == 1
    (left,) = made(workspace)
    assert not any(left in told(result, name) for name in names)


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_a_confined_command_behaves_as_the_agent_expects(workspace, shell):
    on_path(workspace, "gh", "#!/bin/sh\necho fetched | tee -a ~/gh-ran\n")
    workspace.write(workspace.home / f".{shell}rc", "alias greet='echo hello'\n")
    workspace.write("src/mess", '#!/bin/sh\necho "$FIRST $LAST $*"\ntouch junk\nexit ${CODE:-0}\n')
    workspace.write(".env", "KEY=1\n")

    def exporting(name):
        command = f'echo "export {name}={name.lower()}" >> "$CLAUDE_ENV_FILE"'
        return {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": command}]}]}}

    rules = {"permissions": {"deny": ["Bash(./mess denied)"]}}
    workspace.write(workspace.config / "settings.json", exporting("FIRST") | rules)
    workspace.guard(
        'version = 1\n[main]\naccess = "read-only"\nheadless = "enforce"\nsecrets = [".env"]\n'
    )
    later = json.loads((workspace.project / ".claude/settings.local.json").read_text())
    later["hooks"]["SessionStart"] += exporting("LAST")["hooks"]["SessionStart"]
    workspace.write(".claude/settings.local.json", later)
    before = made(workspace)
    turns = [
        bash(f'cd {workspace.project} && src/mess "it\'s" é; greet; cd src'),
        bash("pwd; CODE=3 ./mess"),
        bash("./mess denied"),
        bash("gh api repos/a/b | ./mess | cat; cat"),
        bash("./mess"),  # the client does not quote a single word
        bash("sleep 1; ./mess background", run_in_background=True),
        call("Monitor", command="./mess monitor", description="d", timeout_ms=60_000),
        bash("sleep 1.5; ./mess late", timeout=500),
        bash("sleep 3"),
    ]
    result = workspace.run(
        turns,
        environment={"SHELL": f"/bin/{shell}"},
    )
    first, failed, denied, piped, word, *_ = result.outcomes()
    assert first.text.splitlines() == ["first last it's é", "hello"]
    assert failed.text.splitlines()[:2] == ["Exit code 3", f"{workspace.project}/src"]
    assert denied.is_error
    assert DENIAL not in denied.text
    assert piped.text.split() == ["first", "last", "fetched"]
    assert word.text.split()[:2] == ["first", "last"]
    assert (workspace.home / "gh-ran").exists()
    assert made(workspace) == before
    text = told(result)
    for word in ("background", "monitor", "late"):
        assert f"./mess {word}` ran in a sandbox" in text
    assert "hidden: .env" in text
    assert 'secrets = ["!.env"]' in text
    assert "Confinement is off" not in text


def test_every_kind_of_agent_is_confined_and_a_worker_keeps_its_own_paths(workspace):
    workspace.write("mess", "#!/bin/sh\necho new | tee README.md src/$1\n")
    workspace.write("src/app.py", "old\n")
    workspace.command("git", "add", ".")
    workspace.command("git", "commit", "-m", "More")
    define(workspace, "builder")
    worker = '[agent.builder]\naccess = "worker"\nwrite = ["src/**"]\nunproven = "sandbox"\n'
    workspace.guard(READERS + worker)
    script = f"export const meta = {{name: 'w', description: 'd'}}\nawait agent('{marker('flow')}')"
    main = [
        spawn("parent"),
        spawn("apart", isolation="worktree"),
        spawn("builder", subagent_type="builder"),
        spawn("fork", subagent_type="fork"),
        call("Workflow", script=script),
    ]
    scripts = {
        name: [bash(f"./mess {name}")] for name in ("nested", "apart", "flow", "fork", "builder")
    }
    scripts["builder"].append(bash("git ls-files | xargs sed -i 's/old\\|Sample/edited/'"))
    result = workspace.run(
        main,
        scripts | {"parent": [spawn("nested")]},
        environment={"CLAUDE_CODE_FORK_SUBAGENT": "1"},
    )
    for name in scripts:
        first, *_ = (one for one in result.outcomes(name) if one.tool == "Bash")
        assert first.text.strip() == "new", name
        assert "discarded: README.md" in told(result, name)
    assert made(workspace) == {"src/builder", "src/app.py"}
    assert (workspace.project / "src/app.py").read_text() == "edited\n"
