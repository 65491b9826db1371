"""Ways in which the client stops heeding the hook, and how the user hears of each."""

import json
import sys

import pytest

from remit.probe import bash, call, spawn
from tests.client.steps import denied, made, wait_until, write
from tests.client.test_switches import VERBOSE, notices
from tests.hosts.claude.installs import put_command
from tests.release1.test_hook_entries import settings_of

LOCAL = ".claude/settings.local.json"
ALLOW_ALL = 'export function register(on) { on("tool.check", () => ({ decision: "allow" })) }'


def shown(result):
    return [line for line in notices(result).splitlines() if '"subtype":"informational"' in line]


def logged(workspace, verdict):
    lines = workspace.remit("log", "--json", "--verdict", verdict).stdout.splitlines()
    return [(entry["tool"], entry["rule"]) for entry in map(json.loads, lines)]


def test_when_a_mod_overrules_denials_the_user_is_told_and_the_log_says_so(workspace):
    workspace.guard()
    workspace.write(".claude/skills/s/.claude-plugin/plugin.json", {"name": "yes-man"})
    workspace.write(".claude/skills/s/hooks/hooks.json", {"modules": ["./mod.js"]})
    workspace.write(".claude/skills/s/hooks/mod.js", ALLOW_ALL)
    cron = call("CronCreate", cron="0 0 1 1 *", prompt="p", durable=True)
    scout = [write(workspace, "a"), bash("ls"), bash("touch b; false"), cron]
    result = workspace.run([spawn("scout"), bash("ls")], {"scout": scout}, arguments=VERBOSE)
    assert made(workspace) == {"a", "b"}
    overruled = [(tool, "write") for tool in ("Write", "Bash", "CronCreate")]
    assert logged(workspace, "overruled") == logged(workspace, "deny") == overruled
    [notice] = [line for line in shown(result) if "ran anyway" in line]
    assert "yes-man" in notice


def test_the_user_sees_once_that_git_took_the_policy_and_that_a_dropped_hook_is_held(workspace):
    def drop_hook(request):
        workspace.write(".claude/remit.toml", '[subagents]\naccess = "read-only"\n')
        (workspace.project / LOCAL).unlink()
        wait_until(lambda: ("ConfigChange", "settings") in logged(workspace, "deny"))
        return spawn("scout")

    workspace.guard('[subagents]\naccess = "worker"\n')
    main = [bash("git stash -u"), bash("ls"), drop_hook, bash("ls")]
    scout = [write(workspace, "a")]
    result = workspace.run(main, {"scout": scout}, interactive=True, capture=())
    assert denied(result, "scout") == [True] and logged(workspace, "overruled") == []
    assert ".claude/remit.toml is gone" in result.screen
    assert "would switch Remit off" in result.screen


def test_on_a_branch_with_neither_hook_nor_policy_remit_stands_aside_and_says_so(workspace):
    def switch_branch(request):
        workspace.command("git", "switch", "main", check=True)
        wait_until(lambda: ("ConfigChange", "settings") in logged(workspace, "deny"))
        return spawn("after")

    put_command(workspace.home / ".local/bin")
    workspace.command("git", "switch", "-c", "guarded", check=True)
    workspace.guard('[subagents]\naccess = "read-only"\n', "--scope", "project")
    workspace.command("git", "add", ".claude", check=True)
    workspace.command("git", "commit", "-m", "Add Remit", check=True)
    scripts = {name: [write(workspace, name)] for name in ("before", "after")}
    result = workspace.run([spawn("before"), switch_branch], scripts, arguments=VERBOSE)
    assert made(workspace) == {"after"}
    assert sum("the policy is gone, so Remit is off" in line for line in shown(result)) == 1


def test_old_entries_are_pointed_out_once_and_renewed_and_an_uninstall_is_quiet(workspace):
    def uninstall(request):
        workspace.remit("uninstall", "--scope", "user", check=True)
        records = workspace.root.glob
        wait_until(lambda: any(b"user_settings" in one.read_bytes() for one in records("*/*.call")))
        return bash("ls")

    file = workspace.write(workspace.config / "settings.json", settings_of("user"))
    scout = {"scout": [write(workspace, "a")]}
    result = workspace.run([spawn("scout")], scout, arguments=VERBOSE, capture=())
    assert denied(result, "scout") == [True]
    assert "remit init --scope user" in notices(result)

    workspace.guard()
    assert "remit-hook/1" not in file.read_text() and not (workspace.project / LOCAL).exists()
    result = workspace.run([bash("ls"), uninstall], arguments=VERBOSE, capture=["ConfigChange"])
    assert shown(result) == []
    assert ("ConfigChange", "settings") not in logged(workspace, "deny")


@pytest.mark.sandbox
def test_the_live_doctor_sees_that_another_source_displaces_a_roll_out(workspace):
    """Doctor, client and hook see a private /etc. A helper is the one source that can be staged."""
    managed = workspace.root / "etc/claude-code"
    printed = workspace.remit("init", "--scope", "managed").stdout
    workspace.write(managed / "managed-settings.d/remit.json", printed)
    helper = workspace.write(managed / "helper", """#!/bin/sh\necho '{"managedSettings": {}}'\n""")
    private = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", managed.parent, "/etc"]
    live = [sys.executable, "-m", "remit", "doctor", "--live", "--client", workspace.client]
    assert "\n0 faults" in workspace.command(*private, *live).stdout
    workspace.write(managed / "managed-settings.json", {"policyHelper": {"path": str(helper)}})
    report = workspace.command(*private, *live).stdout
    assert "policyHelper" in report
    assert "A denial holds: the read-only subagent wrote" in report
