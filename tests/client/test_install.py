"""Each way of registering Remit guards a real session, and fails closed once Remit is gone."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from remit import __version__
from remit.hosts.claude.setup.registration import expected_entries, plugin_entries
from remit.hosts.common.locations import locate
from remit.probe import bash, call, spawn
from tests.hosts.claude.installs import Install, put_command
from tests.hosts.claude.sample_definitions import definition

REPOSITORY = Path(__file__).parents[2]


def session(workspace, **options):
    """Main and a subagent each write a file. Only main's may appear."""
    project = workspace.project
    (project / "main.txt").unlink(missing_ok=True)
    mains = call("Write", file_path=str(project / "main.txt"), content='{"agent_id": "a"}')
    writes = [call("Write", file_path=str(project / "sub.txt"), content="x"), bash("touch sub.txt")]
    result = workspace.run([mains, spawn("scout")], {"scout": [*writes, "report"]}, **options)
    assert (project / "main.txt").exists() and not (project / "sub.txt").exists()
    assert [outcome.is_error for outcome in result.outcomes("scout")] == [True, True]
    return result


def told(result):
    return result.outcomes("scout")[0].text


def claude(workspace, *arguments):
    result = workspace.run(prompts=[], arguments=[*map(str, arguments)])
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.parametrize("scope", ["project", "user"])
def test_the_wider_scopes_guard_a_session(scope, workspace):
    put_command(workspace.home / ".local/bin")
    workspace.guard(None, "--scope", scope)
    assert "read-only" in told(session(workspace))


def test_a_half_removed_or_removed_install_denies_subagents_and_spares_main(workspace):
    install = Install(workspace.root / 'it\'s an "install"')
    install.remit("init", cwd=workspace.project, env=workspace.environment, check=True)
    assert "read-only" in told(session(workspace))
    (install.package / "hook.py").unlink()
    assert "damaged" in told(session(workspace))
    shutil.rmtree(install.folder)
    assert "registered but missing" in told(session(workspace))


def test_under_warn_a_teammate_with_no_remit_and_no_shell_for_the_mod_can_work(workspace):
    workspace.remit("init", "--scope", "project", "--if-missing", "warn")
    mod = workspace.project / ".claude/skills/remit-project/hooks/mod.js"
    mod.write_text(mod.read_text().replace('"/bin/sh"', '"/nowhere/sh"'))  # as on Windows
    scripts = [spawn("scout")], {"scout": [bash("touch sub.txt")]}
    workspace.run(*scripts, environment={"PATH": "/usr/bin:/bin"})
    assert (workspace.project / "sub.txt").exists()


def test_after_uninstall_a_subagent_writes_again(workspace):
    workspace.guard()
    workspace.remit("uninstall", check=True)
    workspace.run([spawn("scout")], {"scout": [bash("touch sub.txt")]})
    assert (workspace.project / "sub.txt").exists()


def test_the_plugin_and_the_marketplace_are_valid(workspace):
    for folder in (REPOSITORY, REPOSITORY / "plugin"):
        assert "Validation passed" in claude(workspace, "plugin", "validate", "--strict", folder)
    manifest = json.loads((REPOSITORY / "plugin/.claude-plugin/plugin.json").read_text())
    assert manifest["version"] == __version__


def test_the_plugin_guards_once_the_command_is_there_and_says_so_until_then(workspace):
    claude(workspace, "plugin", "marketplace", "add", REPOSITORY)
    claude(workspace, "plugin", "install", "remit@remit")
    assert "registered but missing" in told(session(workspace))
    put_command(workspace.home / ".local/bin")
    assert "read-only" in told(session(workspace))

    entries = plugin_entries(locate(workspace.environment, str(workspace.project)))
    assert sorted(entries) == sorted(expected_entries("plugin")), (
        "run scripts/write_plugin_hooks.py"
    )


def test_registered_three_times_it_logs_and_briefs_once(workspace):
    put_command(workspace.home / ".local/bin")
    workspace.guard()
    brief = session(workspace).requests_of("scout")[0].text.count("read-only")
    lines = len(workspace.remit("log", "--json").stdout.splitlines())
    workspace.guard(None, "--scope", "project")
    result = session(workspace, arguments=["--plugin-dir", str(REPOSITORY / "plugin")])
    assert result.requests_of("scout")[0].text.count("read-only") == brief > 0
    assert len(workspace.remit("log", "--json").stdout.splitlines()) == 2 * lines > 0


@pytest.mark.sandbox
def test_a_roll_out_holds_whatever_the_user_sets(workspace):
    """The client and the hook see a private /etc, which holds the managed folder."""
    managed = workspace.root / "etc/claude-code"
    printed = workspace.remit("init", "--scope", "managed").stdout
    workspace.write(managed / "managed-settings.d/remit.json", printed)
    workspace.write(managed / "remit.toml", 'version = 1\n[subagents]\naccess = "read-only"\n')
    workspace.write(
        managed / ".claude/agents/a.md", definition("general-purpose", "model: haiku\n")
    )
    workspace.write(".claude/remit.toml", 'version = 1\n[subagents]\naccess = "full"\n')
    workspace.write(".claude/settings.json", {"disableAllHooks": True})
    start = shlex.join(["bwrap", "--dev-bind", "/", "/", "--ro-bind", str(managed.parent), "/etc"])
    wrapper = f'#!/bin/sh\nexec {start} {shlex.quote(str(workspace.client))} "$@"\n'
    workspace.client = workspace.write(workspace.root / "claude", wrapper)

    result = session(workspace, environment={"REMIT": "off"})
    assert "/etc/claude-code/remit.toml" in told(result)
    assert "haiku" in result.requests_of("scout")[0].model  # the managed definition


@pytest.mark.sandbox
def test_two_installs_accept_each_others_remit_run_and_main_keeps_its_moved_memory(workspace):
    other = Install(workspace.root / "it's another")
    put_command(other.folder / "bin", other.python)
    other.remit("init", "--scope", "user", cwd=workspace.project, env=workspace.environment)
    workspace.guard('version = 1\n[main]\naccess = "read-only"\nheadless = "enforce"\n')
    commands = [Path(sys.prefix, "bin/remit"), other.folder / "bin/remit"]
    runs = [bash(f"{shlex.quote(str(command))} run -- expr 6 '*' 7") for command in commands]
    memory = workspace.home / ".claude/projects/work/memory/note.md"
    writes = [
        call("Write", file_path=str(path), content="x")
        for path in (memory, workspace.project / "a")
    ]
    moved = {"CLAUDE_CODE_PROJECT_DIR_NAME": "work"}
    result = workspace.run([*runs, *writes], environment=moved, capture=())
    assert [outcome.is_error for outcome in result.outcomes("main")] == [False, False, False, True]
    assert all("42" in outcome.text for outcome in result.outcomes("main")[:2])
    assert f"{memory.parent}/" in result.requests_of("main")[0].text
