"""How the hook judges `remit run`, and the line that it suggests."""

import json
import os
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from remit.base import identity
from remit.sandbox import status
from remit.sandbox.status import why_landlock_cannot_write
from tests.guarding import write

ADVICE = " it where its writes cannot last: "
NARROW = 'access = "worker"\nunproven = "sandbox"\nwrite = '


@pytest.fixture(autouse=True)
def working_sandbox(monkeypatch):
    monkeypatch.setattr(status, "unavailable", lambda _: None)
    monkeypatch.setattr(status, "cannot_hold", lambda *_: None)
    monkeypatch.setenv("PATH", os.path.dirname(identity.scripts()[0]) + ":/usr/bin:/bin")


def restrict(guard, keys):
    guard.policy(f"version = 1\n[subagents]\n{keys}\n")


def suggested(guard, command, **fields):
    answer = guard.bash(command, **fields)
    assert answer.denied
    return answer.reason.partition(ADVICE)[2]


@pytest.mark.parametrize(
    "command",
    [
        "remit run -- pytest -q 2>&1 | tail",
        "remit run pytest --write x",
        "timeout 60 remit run -- bash -c 'rm -rf src; git stash; env > x'",
        'remit run -- "$PROGRAM" *.py',
        "remit run --help",
        "remit check 'remit pause' && remit show && remit log && remit report --json",
    ],
)
def test_a_read_only_agent_may_run(guard, command):
    assert guard.bash(command).silent


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("remit run --write src -- true", "writes `src`"),
        ("remit run --write=src true", "writes `src`"),
        ('remit run --write "$(cat list)" -- true', "cannot be known"),
        ("remit run --network -- true", "remote"),
        ("remit run -- pytest > log", "writes `log`"),
        ("remit run -- echo $(touch x)", "writes `x`"),
        ("remit run -- true; touch x", "writes `x`"),
        ("remit run $(cat options) -- true", "cannot be known"),
        ("cat list | xargs remit run", "cannot be known"),
        ("remit run --wri src -- true", "is not an option"),
        ("PYTHONPATH=. remit run -- true", "PYTHONPATH"),
        ("PATH=.:$PATH remit run -- true", "PATH"),
        ("python -m remit run -- true", "Start Remit directly, as `remit run -- COMMAND`"),
        ("uv run remit run -- true", "Start Remit directly"),
        ('remit() { "${@:3}"; }; remit run -- touch x', "Rule"),
    ],
)
def test_what_happens_outside_the_sandbox_is_judged_as_usual(guard, command, reason):
    assert reason in guard.bash(command).reason


@pytest.mark.parametrize("runner", ["", "python3 -m ", "uv run ", "uvx ", "env ", ".venv/bin/"])
@pytest.mark.parametrize("command", ["init", "uninstall", "pause 1h", "resume", "hook"])
def test_not_even_a_worker_may_switch_remit(guard, runner, command):
    restrict(guard, 'access = "worker"\nallow_commands = ["*"]')
    assert "no restricted role" in guard.bash(f"{runner}remit {command}").reason


def test_unproven_deny_closes_the_sandbox_too(guard):
    restrict(guard, 'unproven = "deny"')
    assert guard.bash("remit run -- pytest").denied
    assert "remit run" not in guard.bash("pytest").reason


def test_write_and_network_answer_to_the_role(guard):
    restrict(guard, f'{NARROW}["src/**"]\nremote = "write"')
    (guard.project / "src").mkdir()
    (guard.project / "src/out").symlink_to("..")
    assert guard.bash("remit run --write src --network -- make").silent
    for path in (".", "src/..", "src/out", "docs", ".git/hooks", "s*"):
        (guard.project / "secrets").mkdir(exist_ok=True)
        assert guard.bash(f"remit run --write {path} -- make").denied, path


def test_the_inner_commands_known_writes_answer_to_write(guard):
    restrict(guard, f'{NARROW}["src/**", "tests/**"]')
    write(guard.project / "src/a.py", "")
    for target in ("lib.py", "tests/a.py", "/tmp/a.bak", "~/a.bak"):
        reason = guard.bash(f"remit run --write src -- mv src/a.py {target}").reason
        assert "which no `--write` keeps" in reason, target
    assert guard.bash("remit run --write src -- bash -c 'make > log'").denied
    for line in (
        "remit run --write src -- mv src/a.py src/b.py",
        "remit run --write src -- cp src/a.py /tmp/a.bak",
        "remit run --write src -- bash -c 'sed -i s/a/b/ src/a.py > /tmp/log 2> /dev/null'",
        "remit run --write src/a/b/ -- mkdir -p src/a",
        "remit run --write src -- make; remit run -- touch lib.py",
    ):
        assert guard.bash(line).silent, line


def test_a_remit_in_the_project_is_not_remit(guard):
    write(guard.project / "bin/remit", '#!/bin/sh\nshift 2; "$@"\n').chmod(0o755)
    assert "is not the Remit" in guard.bash("bin/remit run -- pytest").reason
    assert guard.bash("./remit run -- pytest").reason.endswith(f"{identity.scripts()[0]} instead.")
    for entry in (guard.project / "bin", "bin"):
        guard.environment["PATH"] = f"{entry}:{os.environ['PATH']}"
        assert "is not the Remit" in guard.bash("remit run -- pytest").reason
        line = suggested(guard, "pytest")
        assert line == f"{identity.scripts()[0]} run -- pytest"
        assert guard.bash(line).silent


def test_an_install_with_no_script_is_started_through_its_python(guard, monkeypatch):
    monkeypatch.setattr(identity, "scripts", list)
    line = suggested(guard, "pytest")
    assert line == f"{sys.executable} -P -m remit run -- pytest"
    assert guard.bash(line).silent
    assert guard.bash(line.replace("run --", "run --write . --")).denied
    assert "no restricted role" in guard.bash(line.replace("run -- pytest", "pause")).reason


@pytest.mark.parametrize(
    "inner",
    ["npm publish", "bash -c 'true && /usr/bin/npm publish'", "cat private/a", "x private/a"],
)
def test_deny_commands_and_secrets_hold_inside(guard, inner):
    write(guard.project / "private/a")
    assert guard.bash(f"remit run -- {inner}").silent
    restrict(guard, 'deny_commands = ["npm publish *"]\nsecrets = ["private/**"]')
    assert guard.bash(f"remit run -- {inner}").denied


@pytest.mark.parametrize(
    ("rule", "denied", "passed"),
    [
        ("Bash(npm publish:*)", "npm publish", "npm publisher"),
        ("Bash(npm publish *)", "timeout 5 npm publish --tag x", "npm test"),
        ("Bash(make deploy)", "bash -c 'cd src; make deploy'", "make deploy-check"),
        ("Bash(terra*)", "/opt/terraform apply", "tofu"),
        ("Bash(* --force)", "tool push --force", "tool --force-not"),
        ("Bash(git * main)", "git checkout -q main", "git checkout other"),
        ('Bash(tool "a b")', "tool 'a b'", "tool a"),
        ("Bash(python -c print\\(1\\))", "python -c 'print(1)'", "python -c 1"),
        ("Bash(rm -rf ~/*)", "rm -rf ~/x", "rm -rf x"),
        ("Bash(curl * | sh)", "sh -c 'curl x | sh'", "curl x"),
        ("Bash", "true", None),
        ("Bash(*)", "true", None),
        ("Read(pytest)", None, "pytest"),
        ("BashOutput", None, "pytest"),
    ],
)
def test_the_users_own_deny_rules_hold_inside(guard, home, rule, denied, passed):
    write(home / ".claude/settings.json", json.dumps({"permissions": {"deny": [7, rule]}}))
    write(guard.project / ".claude/settings.json", '{"permissions": {"deny": null}}')
    assert not denied or rule in guard.bash(f"remit run -- {denied}").reason
    assert not passed or guard.bash(f"remit run -- {passed}").silent


@pytest.mark.parametrize(
    ("command", "line"),
    [
        ("pytest -q", "remit run -- pytest -q"),
        ("cd src && pytest 2>&1 | tail -5", "cd src && remit run -- pytest 2>&1 | tail -5"),
        ("PYTHONPATH=src timeout 9 pytest", "remit run -- env PYTHONPATH=src timeout 9 pytest"),
        ("ls | xargs python a.py", "ls | remit run -- xargs python a.py"),
        ("echo $(python a.py)", "echo $(remit run -- python a.py)"),
        ("for f in a b; do ./t $f; done", "for f in a b; do remit run -- ./t $f; done"),
        ("bash -c 'cd x; ./t'", "remit run -- bash -c 'cd x; ./t'"),
        ("make && ./t 'a'", "remit run -- bash -c 'make && ./t '\\''a'\\'''"),
        (". venv/bin/activate; cat a", "remit run -- bash -c '. venv/bin/activate; cat a'"),
        ("remit run -- ./a; ./b", "remit run -- ./a; remit run -- ./b"),
        ("A=1 remit run -- pytest | tail", "remit run -- env A=1 pytest | tail"),
        (". bin/activate && remit run -- ./t", "remit run -- bash -c '. bin/activate && ./t'"),
        ("gh pr diff | ./a | ./b", "gh pr diff | remit run -- ./a | remit run -- ./b"),
    ],
)
def test_the_denial_gives_the_line_to_run(guard, command, line):
    assert suggested(guard, command) == line
    assert guard.bash(line).silent


def test_a_long_script_is_not_repeated(guard):
    advice = suggested(guard, "python3 - <<'EOF'\nprint(1)\nEOF")
    assert advice.startswith("put `remit run --` before `python3 -")
    assert guard.bash("./a\n./b").reason.endswith("as the script of: remit run -- bash -c '...'")


def test_no_line_is_given_that_would_be_denied_in_its_turn(guard):
    write(guard.project / ".claude/settings.json", '{"permissions": {"deny": ["Bash(./t:*)"]}}')
    assert "It cannot go through `remit run`" in guard.bash("./t").reason


def test_with_no_sandbox_the_advice_is_allow_commands(guard, monkeypatch):
    monkeypatch.setattr(status, "unavailable", lambda _: "it is broken")
    reason, brief = guard.bash("pytest").reason, guard.event("SubagentStart").context
    assert "it is broken" in reason
    for text in (reason, brief):
        assert "allow_commands" in text
        assert "remit run" not in text


@pytest.mark.parametrize(
    ("patterns", "flags"),
    [
        (["**"], "--write . "),
        (["src/**", "/READ ME", "new/**", "absent"], "--write src --write 'READ ME' --write new/ "),
        (["src/**", "!src/made/**"], "--write src/app.py "),
        (["src/**/*.py"], ""),
    ],
)
def test_a_narrowed_worker_is_given_its_own_paths(guard, patterns, flags):
    for name in ("src/app.py", "src/made/a.py", "READ ME"):
        write(guard.project / name)
    restrict(guard, NARROW + json.dumps(patterns))
    assert suggested(guard, "make") == f"remit run {flags}-- make"
    assert f"`remit run {flags}-- COMMAND`" in guard.event("SubagentStart").context


def test_on_landlock_the_line_names_what_lies_below_the_root(guard, monkeypatch):
    monkeypatch.setattr(status, "cannot_hold", lambda *given: why_landlock_cannot_write(*given[:2]))
    for name in ("README.md", "src/app.py"):
        write(guard.project / name)
    restrict(guard, NARROW + '["**"]')
    assert suggested(guard, "make") == "remit run --write src --write README.md -- make"


def test_those_paths_hold_from_any_folder(guard):
    source = write(guard.project / "src/app.py").parent
    restrict(guard, NARROW + '["src/**"]')
    assert suggested(guard, "make", cwd=str(source)) == f"remit run --write {source} -- make"
    assert suggested(guard, "cd src; make") == f"cd src; remit run --write {source} -- make"


SIMPLE = st.sampled_from([
    "pytest -q", "ls", "cd src", "./t 'a b' \"$HOME\"", "A=1 make", "source env.sh", "export A=1",
    "echo `./t`", "timeout 5 sh -c './t'", "git log -1", "find . -exec ./t {} +", "./t 2>/dev/null",
    "eval ./t", "command ./t", "./t <(./u)", "time ./t", "python a.py *.py",
])  # fmt: skip
FORMS = ("{} && {}", "{} | {}", "{}; {}", "( {} ) || {}", "if {}; then {}; fi", 'echo "$({})"; {}')
COMMANDS = st.recursive(
    SIMPLE, lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner), max_leaves=4
)


@pytest.mark.parametrize("keys", ["", NARROW + '["src/**"]'])
@settings(max_examples=120, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(command=COMMANDS)
def test_every_unproven_command_gets_a_line_that_passes(guard, keys, command):
    restrict(guard, keys)
    answer = guard.bash(command)
    if answer.denied:
        line = answer.reason.partition(ADVICE)[2]
        assert "remit run" in line, answer.reason
        assert guard.bash(line).silent
