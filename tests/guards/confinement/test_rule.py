"""Which commands are confined, and which part of them."""

import json
import os

import pytest

from remit.decide import judge
from remit.guards.context import Context
from remit.hosts.detection import detect
from remit.sandbox import status
from tests.cli.in_process import remit

WORKER = 'access = "worker"\nunproven = "sandbox"\n'


@pytest.fixture(autouse=True)
def working_sandbox(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "ticket-cache"))
    monkeypatch.setattr(status, "unavailable", lambda _: None)
    monkeypatch.setattr(status, "cannot_hold", lambda *_: None)


def judged(guard, command, keys=""):
    guard.policy(f"version = 1\n[subagents]\n{keys}\n")
    host = detect(os.environ | guard.environment)
    call = host.call("Bash", {"command": command}, "scout", str(guard.project))
    return judge(call, Context.load(host))


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        ("uv run pytest -q 2>&1 | tail -5", ""),
        ("git ls-files | xargs sed -i s/a/b/; touch $(./name)", ""),
        ("./serve & sleep 1; curl localhost:8000; kill %1", ""),
        ("(cd web && ./serve &); sleep 1; curl localhost:8000", ""),
        ("npm ci --offline", ""),
        ("./open", ""),
        ("./t > out.txt", WORKER),
        ("npm ci && curl https://example.com | ./t; curl localhost", WORKER + 'remote = "local"'),
        ("./t", 'ask = ["unproven"]'),
    ],
)
def test_the_whole_command_is_confined(guard, command, keys):
    verdict = judged(guard, command, keys)
    assert (verdict.confinement.inside, verdict.confinement.outside) == (command, "")
    assert not verdict.question


@pytest.mark.parametrize(
    ("command", "outside", "inside"),
    [
        ("gh api a | jq .b | ./t && ./u", "gh api a", "jq .b | ./t && ./u"),
        ("cat f | gh api a \\\n | ./t", "cat f | gh api a", "./t"),
        ("cd / && curl https://a.example | ./t", "cd / && curl https://a.example", "cd / && ./t"),
        ("gh api a | python3 - <<E\n1\nE", "gh api a", "python3 - <<E\n1\nE"),
    ],
)
def test_leading_stages_that_need_the_network_stay_outside(guard, command, outside, inside):
    confinement = judged(guard, command).confinement
    assert (confinement.outside.strip(" \\\n"), confinement.inside) == (outside, inside)


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        ("./t | gh api a", ""),
        ("./t; gh api a | ./u", ""),
        ('curl "https://a.example/$(./t)" | ./u', ""),
        ("gh api a | ./t; gh api b", ""),
        ("cd $(./t) && gh api a | ./u", ""),
        ("f() { ./t; }; gh api a | f", ""),
        ("gh api a | tee out | gh api b | ./t", WORKER),
        ("./t && git commit -m x a.py", WORKER),
    ],
)
def test_a_command_that_needs_more_is_told_to_split(guard, command, keys):
    verdict = judged(guard, command, keys)
    assert "Split the command" in verdict.reason
    assert "remit run" not in verdict.reason


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        ("npm publish", ""),
        ("npm publish", WORKER + 'remote = "write"'),
        ("./t > out.txt", ""),
        ("./t; cat .env", 'secrets = [".env"]'),
        ("./t", 'unproven = "deny"'),
        ("./t", 'deny_commands = ["./t"]'),
        ("timeout 9 docker run image", ""),
        ("sudo make install", ""),
        ("kill 123", ""),
        ("python3 -m pip install x", ""),
        ("./serve &", ""),
        ("nohup ./serve & sleep 1", ""),
    ],
)
def test_neither_confinement_nor_a_line_is_given(guard, command, keys):
    verdict = judged(guard, command, keys)
    assert verdict.denial
    assert "remit run" not in verdict.reason


def test_a_server_under_nohup_is_told_how_it_can_run(guard):
    assert "with a plain `&`" in judged(guard, "nohup ./serve & curl localhost:8000").reason


def test_a_role_that_the_sandbox_cannot_hold_is_denied(guard, monkeypatch):
    monkeypatch.setattr(status, "cannot_hold", lambda writes, *_: "no" if list(writes) else None)
    assert judged(guard, "./t").confinement
    assert judged(guard, "./t", WORKER).denial


def test_check_gives_the_line_that_would_run(project):
    shown, printed = remit("check", "./t 'a'"), remit("check", "--json", "./t 'a'")
    answer = json.loads(printed.stdout)
    assert (shown.returncode, printed.returncode, answer["verdict"]) == (1, 1, "deny")
    assert answer["confined"].endswith(r"run --as general-purpose -- bash -c './t '\''a'\'''")
    assert shown.stdout.startswith("runs confined")
    assert "confined" not in json.loads(remit("check", "--json", "touch a").stdout)


@pytest.mark.parametrize("path", ["~/.claude/plans/a.md", ".claude/agent-memory/scout/a.md"])
def test_a_write_to_the_agents_plan_or_memory_is_not_confined_and_lost(guard, path):
    verdict = judged(guard, f"./t > {path}")
    assert verdict.denial.sandbox_line.endswith(f" run -- ./t > {path}")
