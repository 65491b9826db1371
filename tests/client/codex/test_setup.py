"""`init`, `doctor` and `uninstall`, on the real Codex."""

import json
import os
import sys

import pytest

from remit.doctor.setup import trial_context
from remit.hosts.selection import select_inspection
from remit.probe.base_workspace import API_KEY
from remit.probe.codex.steps import patch, spawn, wait
from tests.cli import in_process
from tests.client.steps import denied

FOREIGN = {"hooks": [{"type": "command", "command": "cat >/dev/null"}]}


@pytest.fixture(autouse=True)
def installed(codex, monkeypatch):
    """Both commands are on PATH, and we stand in the project."""
    codex.environment["PATH"] += f":{codex.client.parent}:{os.path.dirname(sys.executable)}"
    monkeypatch.chdir(codex.project)


def remit(codex, *arguments):
    return in_process.remit(*arguments, env=codex.environment)


def init(codex, *arguments):
    done = remit(codex, "init", "--host", "codex", *arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def listed_hooks(codex):
    replies, _ = codex.ask({"hooks/list": {"cwds": [str(codex.project)]}})
    return replies["hooks/list"]["result"]["data"][0]["hooks"]


def trust(codex):
    """Writes what Codex writes when the user trusts every hook."""
    with open(codex.config / "config.toml", "a") as config:
        for hook in listed_hooks(codex):
            config.write(f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')


def add_foreign_hook(file):
    settings = json.loads(file.read_text())
    settings["hooks"]["PreToolUse"].append(FOREIGN)
    file.write_text(json.dumps(settings))


def both_write(codex, **options):
    """Whether main's write and a subagent's were denied."""
    main = [patch("*** Add File: main.txt", "+a"), spawn("scout"), wait()]
    scout = [patch("*** Add File: scout.txt", "+a")]
    result = codex.run(main, {"scout": scout}, capture=(), **options)
    answer = denied(result)[0], denied(result, "scout")[0]
    assert answer == tuple(not (codex.project / f"{one}.txt").exists() for one in ("main", "scout"))
    return answer


def faults(codex):
    inspection = select_inspection(codex.environment, name="codex")
    findings = [
        *inspection.check_settings_files(),
        *inspection.check_registration(10),
        *inspection.check_switches(is_main_limited=False),
    ]
    return " ".join(finding.text for finding in findings if finding.is_fault)


def test_the_guard_is_off_until_trusted_and_uninstall_keeps_the_trust_of_others(codex):
    config = (codex.config / "config.toml").read_text()
    assert "until you trust it" in init(codex)
    assert (codex.config / "config.toml").read_text() == config
    assert "The hook is not trusted" in faults(codex)
    assert both_write(codex, trust_all=False) == (False, False)

    add_foreign_hook(codex.project / ".codex/hooks.json")
    trust(codex)
    assert "already registered" in init(codex)
    for name in ("main.txt", "scout.txt"):
        (codex.project / name).unlink()
    assert both_write(codex, trust_all=False) == (False, True)
    kept = [file for file in codex.root.rglob("*") if file.is_file() and "/remit/" in str(file)]
    assert any(file.suffix == ".jsonl" for file in kept)
    assert [file for file in kept if API_KEY.encode() in file.read_bytes()] == []

    capture = codex.root / "capture"
    live = remit(codex, "doctor", "--capture", capture)
    assert live.returncode == 0, live.stdout
    assert live.stdout.count("\nheld ") == 6
    assert "0 faults, 0 warnings" in live.stdout
    assert any(capture.glob("*-PreToolUse-apply_patch-subagent.json"))
    assert not any(API_KEY in file.read_text() for file in capture.iterdir())

    assert remit(codex, "uninstall").returncode == 0
    left = [(hook["command"], hook["trustStatus"]) for hook in listed_hooks(codex)]
    assert left == [("cat >/dev/null", "trusted")]


def test_doctor_names_each_way_in_which_codex_skips_a_trusted_hook(codex):
    codex.guard()
    trust(codex)
    hooks, config = codex.project / ".codex/hooks.json", codex.config / "config.toml"
    assert faults(codex) == ""
    for file, old, new, cause in (
        (config, '"trusted"', '"untrusted"', "does not trust this project"),
        (config, "trusted_hash", "enabled = false\ntrusted_hash", "disabled"),
        (config, "[projects", "features.hooks = false\n[projects", "`[features] hooks = false`"),
        (config, "[projects", "[[[", "failed to read configuration layers"),
        (hooks, '"timeout": 60', '"timeout": 61', "changed since you trusted it"),
        (hooks, '"PreToolUse": [', '"PreToolUse": [{"hooks": []},', "skips it for PreToolUse."),
        (hooks, '"SubagentStart": [', '"Other": [', "missing, so Codex skips it for SubagentStart"),
        (hooks, "{", '{"$schema": "x",', "does not load .codex/hooks.json"),
        (hooks, "{", "\ufeff{", "byte-order mark"),
    ):
        before = file.read_text()
        file.write_text(before.replace(old, new, 1))
        assert cause in faults(codex)
        file.write_text(before)


def test_a_users_hook_that_has_lost_remit_lets_main_work_and_denies_subagents(codex):
    codex.environment["CODEX_HOME"] = str(codex.home / "my codéx")
    init(codex, "--scope", "user")
    hooks = codex.home / "my codéx/hooks.json"
    assert "not trusted" in faults(codex)
    hooks.write_text(hooks.read_text().replace("launch.py", "gone.py"))
    assert both_write(codex) == (False, True)


def test_live_fails_on_a_hook_that_does_nothing(codex):
    group = {"hooks": [{"type": "command", "command": "cat >/dev/null # remit-hook/2"}]}
    codex.write(".codex/hooks.json", {"hooks": {"PreToolUse": [group]}})
    inspection = select_inspection(codex.environment, name="codex")
    findings = inspection.check_live(trial_context, lambda _: None, None)
    broken = [finding.text.partition(":")[0] for finding in findings if finding.is_fault]
    assert broken == ["A denial holds", "The brief arrives", "A filled model is used"]
