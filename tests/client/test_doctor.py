"""`remit doctor` on the real client, and its knowledge of settings held against that client."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest

from remit.doctor import prove
from remit.doctor.setup import Setup
from remit.hosts.claude.setup import mod
from remit.hosts.claude.wiring import rejection
from remit.hosts.common.hook_line import ENTRY_VARIABLE, ENTRY_VERSION, MARK
from remit.hosts.selection import select_inspection
from tests.hosts.claude.checks.settings_samples import ACCEPTED, HANDLER, REJECTED

MOD = "The mod sets a saved workflow's model"
ASSUMPTIONS = {
    MOD,
    "Subagents are identified",
    "A denial holds",
    "A subagent's reading passes",
    "A subagent's script runs confined",
    "Main is left alone",
    "The brief arrives",
    "A filled model is used",
    "Workflow agents are covered",
}


def doctor(workspace, *arguments):
    return workspace.remit("doctor", "--client", workspace.client, *arguments)


def marked(level, done):
    return set(re.findall(rf"^{level} +live +([^.:]+)", done.stdout, re.MULTILINE))


def replace_hook(workspace, line, *names):
    file = workspace.project / ".claude/settings.local.json"
    settings = json.loads(file.read_text())
    for event in names:
        settings["hooks"][event][0]["hooks"][0]["command"] = line + MARK
    workspace.write(file, settings)


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_live_proves_every_assumption_whatever_the_policy_and_leaves_only_its_capture(workspace):
    """The registration is a shared one, whose `remit` has to be found in the real home."""
    (workspace.home / ".local/bin").mkdir(parents=True)
    (workspace.home / ".local/bin/remit").symlink_to(Path(sys.executable).with_name("remit"))
    policy = 'version = 1\nmode = "audit"\n[subagents]\naccess = "full"\n'
    workspace.guard(policy, "--scope", "project")
    workspace.environment["MY_TOKEN"] = "hunter2"
    folder = workspace.root / "new folder"
    watched = (
        workspace.project,
        workspace.config,
        workspace.home / ".local",
        workspace.root / "tmp",
    )
    before = list(map(files_in, watched))
    done = doctor(workspace, "--live", "--capture", folder)
    assert marked("held", done) == ASSUMPTIONS, done.stdout
    assert done.returncode == 0
    assert "namespace that has only loopback" in done.stdout
    assert "A subagent tries to write" in done.stderr
    assert list(map(files_in, watched)) == before

    payloads = [json.loads(file.read_text()) for file in folder.glob("*PreToolUse-Bash-subagent*")]
    assert [payload["agent_type"] for payload in payloads] == ["general-purpose"] * 3
    (names,) = folder.glob("*environment.txt")
    assert {"ANTHROPIC_API_KEY", "CLAUDE_PROJECT_DIR"} <= set(names.read_text().split())
    everything = "".join(file.read_text() for file in folder.iterdir())
    assert not re.search("hunter2|dummy-key", everything)


@pytest.mark.sandbox
def test_live_works_and_says_so_where_no_namespace_is_allowed(workspace):
    workspace.guard()
    cage = ["bwrap", "--dev-bind", "/", "/", "--unshare-net", "--unshare-user", "--disable-userns"]
    if not shutil.which("bwrap") or workspace.command(*cage, "true").returncode:
        pytest.skip("needs bubblewrap 0.8 to forbid namespaces")
    folder = workspace.root / "captured"  # which implies --live
    arguments = ["-m", "remit", "doctor", "--capture", folder, "--client", workspace.client]
    done = workspace.command(*cage, sys.executable, *arguments)
    assert marked("held", done) == ASSUMPTIONS
    assert "No network namespace is allowed here" in done.stdout


def test_live_fails_on_a_hook_that_does_nothing(workspace):
    workspace.guard()
    replace_hook(workspace, "cat >/dev/null", "PreToolUse", "SubagentStart")
    done = doctor(workspace, "--live")
    assert done.returncode == 1
    assert marked("broken", done) == {
        "A denial holds",
        "A subagent's script runs confined",
        "The brief arrives",
        "A filled model is used",
        "Workflow agents are covered",
    }


def test_live_fails_on_a_mod_that_asks_nobody(workspace):
    workspace.guard()
    workspace.write(".claude/skills/remit-local/hooks/mod.js", mod.module("cat >/dev/null"))
    assert marked("broken", doctor(workspace, "--live")) == {MOD}


def test_live_fails_on_a_hook_that_denies_everything(workspace):
    workspace.guard()
    replace_hook(workspace, "cat >/dev/null; exit 2", "PreToolUse")
    done = doctor(workspace, "--live")
    assert done.returncode == 1
    assert marked("broken", done) == ASSUMPTIONS


def test_what_a_managed_policy_rules_out_is_untested_not_broken(workspace, monkeypatch):
    policy = '[main]\naccess = "read-only"\nheadless = "enforce"\n'
    policy += '[subagents]\ndefault_model = "required"'
    untested = ["Main is left alone", "A filled model is used", MOD]
    managed = str(
        workspace.write(workspace.root / "etc/remit.toml", f"version = 1\n{policy}").parent
    )
    monkeypatch.setattr("remit.hosts.common.locations.MANAGED_FOLDER", managed)
    move = f"import remit.hosts.common.locations as l; l.MANAGED_FOLDER='{managed}'"
    hook = f"{move}; from remit import launch; launch.main([])"
    workspace.guard()
    current = f"{ENTRY_VARIABLE}={ENTRY_VERSION}"
    replace_hook(workspace, f'{current} "{sys.executable}" -c "{hook}"', "PreToolUse")
    shell = {**workspace.environment, "CLAUDE_PROJECT_DIR": str(workspace.project)}
    setup = Setup(select_inspection(shell, workspace.client))
    findings = list(prove(setup, print, None))
    assert [one for one in findings if one.is_fault] == []
    assert [one.text.partition(":")[0] for one in findings if one.level == "untested"] == untested


def test_a_new_client_brings_one_suggestion_to_run_it(workspace):
    workspace.guard()
    workspace.write(workspace.home / ".local/state/remit/clients", "2.0.1")
    verbose = ["--output-format", "stream-json", "--verbose"]
    outputs = [workspace.run(arguments=verbose).stdout for _ in range(2)]
    assert ["remit doctor --live" in output for output in outputs] == [True, False]


def fires(workspace, settings, **options):
    workspace.write(".claude/settings.local.json", settings)
    workspace.run(**options)
    return (workspace.project / "fired").exists()


@pytest.mark.parametrize("name", [*REJECTED, *ACCEPTED])
def test_the_client_agrees_about_which_settings_it_ignores(workspace, name):
    assert fires(workspace, (REJECTED | ACCEPTED)[name]) == (name in ACCEPTED)


@pytest.mark.parametrize("variable", ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"])
def test_the_client_agrees_about_which_variables_switch_hooks_off(workspace, variable):
    settings = {"hooks": {"SessionStart": [{"hooks": [HANDLER]}]}}
    assert not fires(workspace, settings, environment={variable: "1"})


def test_the_client_rejects_a_wrong_type_for_every_listed_key(workspace):
    known = rejection.known_keys()
    keys = [key for name, listed in known.items() if name != "choices" for key in listed]
    for depth in {key.count(".") for key in keys}:
        settings, tried = {}, {key for key in keys if key.count(".") == depth}
        for key in tried:
            *parents, last = key.split(".")
            table = settings
            for parent in parents:
                table = table.setdefault(parent, {})
            table[last] = 7 if key in known["string"] else "wrong"
        workspace.write(".claude/settings.json", settings)
        listing = workspace.run(prompts=[], arguments=["doctor"]).stdout
        assert tried <= set(re.findall(r"settings.json . (\S+):", listing))
