import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from remit.cli import app, init_report
from remit.hosts.claude.setup.registration import EVENTS, expected_entries
from remit.hosts.common.entries import entries_in, with_entries
from remit.hosts.common.hook_line import fallback_of
from remit.hosts.selection import select_inspection
from remit.model.findings import Level
from remit.policy.presets import PRESETS, preset_text
from tests.history.past import PastSession, reply, use
from tests.hosts.claude.installs import put_command

LOCAL, SHARED = Path(".claude/settings.local.json"), Path(".claude/settings.json")
POLICY, CODEX = Path(".claude/remit.toml"), Path(".codex/hooks.json")
FOREIGN = {
    "futureKey": {"é": [1, 2.5, None, "\ud83d"]},
    "hooks": {
        "PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "remit log"}]}],
        "SubagentStop": [{"hooks": [{"type": "prompt", "prompt": "Done?"}]}, {"hooks": []}],
        "Stop": [],
    },
    "permissions": {"allow": ["Bash(ls *)"]},
}


@pytest.fixture
def remit(project, warm_home, monkeypatch, capsys):
    """Runs the command in this process, which is much quicker."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["remit", *arguments])
        with pytest.raises(SystemExit) as stop:
            app.main()
        return subprocess.CompletedProcess(arguments, stop.value.code, *capsys.readouterr())

    return run


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())


def read(path):
    return json.loads(path.read_bytes())


def events_in(path):
    return sorted(entry.event for entry in entries_in(read(path)))


def git(*arguments):
    return subprocess.run(["git", *arguments], capture_output=True, text=True, check=True).stdout


def snapshot(*tops):
    return {path: path.read_bytes() for top in tops for path in top.rglob("*") if path.is_file()}


def test_init_registers_every_event_and_ends_by_showing_a_denial(remit, project, home):
    done = remit("init")
    assert (done.returncode, done.stderr) == (0, "")
    assert POLICY.read_text() == preset_text("explore")
    assert events_in(LOCAL) == sorted(EVENTS)
    assert "remit replay" in done.stdout and "remit doctor" in done.stdout
    assert done.stdout.splitlines()[-1].lstrip().startswith("[remit: local hook]")
    assert not (project / "notes.txt").exists()
    assert not (home / ".local/state/remit/log").exists()
    assert git("status", "--porcelain", "-uall") == "?? .claude/remit.toml\n"


@pytest.mark.parametrize("preset", PRESETS[1:])
def test_every_preset_shows_a_denial(preset, remit):
    assert "notes.txt: denied." in remit("init", "--preset", preset).stdout
    assert POLICY.read_text() == preset_text(preset)


def test_audit_mode_says_what_would_be_denied(remit):
    done = remit("init", "--audit")
    assert (done.returncode, POLICY.read_text()) == (0, preset_text("explore", audit=True))
    assert "only logs that it would be denied" in done.stdout


def test_a_second_run_changes_nothing(remit, project):
    remit("init")
    before, inode = snapshot(project), LOCAL.stat().st_ino
    assert "already registered" in remit("init").stdout
    assert (snapshot(project), LOCAL.stat().st_ino) == (before, inode)


def test_a_policy_is_never_overwritten_and_its_faults_are_shown(remit):
    write(POLICY, b"version = 1\n[subagents]\nacess = 'full'\n")
    done = remit("init", "--preset", "declared")
    assert POLICY.read_text().endswith("acess = 'full'\n")
    assert "only shape a new policy" in done.stderr and "acess" in done.stderr


def test_no_unasked_preset_overrides_the_users_own_policy(remit, home):
    write(home / ".claude/remit.toml", b"version = 1\n[subagents]\naccess = 'full'\n")
    assert "this policy lets it" in remit("init").stdout
    assert not POLICY.exists()


def test_init_and_uninstall_keep_everything_foreign(remit):
    write(LOCAL, FOREIGN)
    remit("init")
    assert read(LOCAL)["hooks"]["PreToolUse"][0] == FOREIGN["hooks"]["PreToolUse"][0]
    assert events_in(LOCAL) == sorted(EVENTS)
    for _ in range(2):
        assert remit("uninstall").returncode == 0
        assert json.dumps(read(LOCAL)) == json.dumps(FOREIGN)
    assert POLICY.exists()


def test_the_entry_of_another_install_is_replaced_and_its_neighbour_stays(remit):
    neighbour = {"type": "command", "command": "./lint.sh"}
    older = {"type": "command", "command": "/old/python launch.py # remit-hook/1"}
    write(LOCAL, {"hooks": {"PreToolUse": [{"hooks": [older, neighbour]}]}})
    remit("init")
    assert read(LOCAL)["hooks"]["PreToolUse"][0] == {"hooks": [neighbour]}
    assert events_in(LOCAL) == sorted(EVENTS)


def test_a_file_keeps_its_link_permissions_indentation_and_line_ends(remit, tmp_path):
    target, text = tmp_path / "dotfile.json", '{\r\n\t"model": "opus é"\r\n}\r\n'
    write(target, text.encode("utf-8-sig"))
    target.chmod(0o640)
    LOCAL.parent.mkdir()
    LOCAL.symlink_to(target)
    remit("init")
    assert events_in(target) == sorted(EVENTS)
    remit("uninstall")
    assert LOCAL.is_symlink()
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (text.encode("utf-8-sig"), 0o640)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"a": 1,}', "line 1 column"),
        (b"[]", "not a JSON object"),
        (b'{"hooks": []}', '"hooks" is not an object'),
        (b'{"hooks": {"PreToolUse": {}}}', '"hooks.PreToolUse" is not a list'),
        (b'{"hooks": {}, "hooks": {}}', '"hooks" twice'),
        (b'{"a": 1e999}', "not valid JSON"),
        ("{}".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_file_that_cannot_be_parsed_is_refused_and_nothing_changes(
    content, cause, remit, project
):
    write(LOCAL, content)
    before = snapshot(project)
    done = remit("init")
    assert (done.returncode, snapshot(project)) == (2, before)
    assert cause in done.stderr and "settings.local.json" in done.stderr


def test_uninstall_refuses_a_file_that_it_cannot_parse(remit):
    write(LOCAL, b"{")
    assert (remit("uninstall").returncode, LOCAL.read_bytes()) == (2, b"{")


def test_a_fault_in_another_file_does_not_keep_the_hook_on(remit):
    remit("init")
    write(SHARED, b"{")
    assert "settings.json: it is not valid JSON" in remit("uninstall").stderr
    assert (json.loads(LOCAL.read_text()), SHARED.read_bytes()) == ({}, b"{")


def test_an_unknown_preset_is_refused(remit):
    done = remit("init", "--preset", "strict")
    assert (done.returncode, POLICY.exists()) == (2, False)
    assert "explore, declared, orchestrate" in done.stderr


def test_a_dry_run_shows_the_changes_and_makes_none(remit, project, home):
    before = snapshot(project, home)
    done = remit("init", "--dry-run")
    assert "+[subagents]" in done.stdout and '"PreToolUse"' in done.stdout
    assert snapshot(project, home) == before


def test_project_scope_names_nothing_of_this_machine(remit, home):
    put_command(home / ".local/bin")
    done = remit("init", "--scope", "project")
    assert "read-only" in done.stdout and done.stderr == ""
    assert sys.prefix not in SHARED.read_text() and str(home) not in SHARED.read_text()
    assert str(SHARED) in git("status", "--porcelain", "-uall")


def test_project_scope_warns_when_the_hook_cannot_find_the_command(remit, monkeypatch):
    monkeypatch.setenv("PATH", "/nowhere")
    done = remit("init", "--scope", "project")
    assert "no working `remit` on PATH" in done.stderr and done.returncode == 1


def test_a_command_that_uvx_has_put_on_the_path_does_not_count(remit, home, monkeypatch):
    write(home / "cache/CACHEDIR.TAG", b"")
    put_command(home / "cache/archive-v0/a1/bin")
    monkeypatch.setenv("PATH", f"{home}/cache/archive-v0/a1/bin:/nowhere")
    done = remit("init", "--scope", "project")
    assert "no working `remit` on PATH" in done.stderr and done.returncode == 1


def test_a_command_that_only_an_active_environment_has_gets_a_warning(remit, monkeypatch):
    monkeypatch.setenv("PATH", f"{sys.prefix}/bin:/nowhere")
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    done = remit("init", "--scope", "project")
    assert f"only while {sys.prefix} is active" in done.stderr and done.returncode == 0


def test_init_fails_beside_a_dead_entry_and_says_how_to_mend_it(remit, home, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", "/nowhere/python")
        write(home / SHARED, with_entries({}, expected_entries("user")))
    done = remit("init")
    assert done.returncode == 1 and "`remit init --scope user`" in done.stderr
    remit("uninstall", "--scope", "user")
    assert remit("init").returncode == 0


@pytest.mark.parametrize(
    ("host", "file", "scope"),
    [("claude", SHARED, "local"), ("claude", LOCAL, "user"), ("codex", CODEX, "user")],
)
def test_init_runs_no_command_that_came_with_the_project(remit, home, host, file, scope):
    put_command(home / ".local/bin")
    handler = {"type": "command", "command": f"touch {home}/ran # remit-hook/2"}
    write(file, {"hooks": {"PreToolUse": [{"hooks": [handler]}]}})
    git("add", "--force", str(file))
    done = remit("init", "--host", host, "--scope", scope)
    assert done.returncode == 0 and f"{file} holds a line" in done.stderr
    assert not (home / "ran").exists()


def test_init_tries_no_entry_with_the_projects_variables(remit, home, project):
    write(project / "bin/remit", f"#!/bin/sh\n/bin/touch {home}/ran".encode())
    (project / "bin/remit").chmod(0o755)
    put_command(home / ".local/bin")
    entries = with_entries({}, expected_entries("project"))
    write(SHARED, entries | {"env": {"PATH": f"{project}/bin"}})
    assert remit("init").returncode == 0
    assert not (home / "ran").exists()


def test_init_fails_beside_a_dead_entry_of_the_project_whoever_wrote_it(remit, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", "/nowhere/python")
        remit("init")
    assert "`remit init --scope local`" in remit("init", "--scope", "user").stderr
    LOCAL.unlink()
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    handler = {"type": "command", "command": "remit hook"}
    write(SHARED, {"hooks": {"PreToolUse": [{"hooks": [handler]}]}})
    done = remit("init", "--scope", "user")
    assert done.returncode == 1 and "no working `remit`" in done.stderr


def test_if_missing_lasts_until_it_is_chosen_again(remit, home):
    def denies_after(*options):
        done = remit("init", "--scope", "project", *options)
        assert done.returncode == 0 and "is told to run `pipx install " in done.stdout
        return fallback_of(entry.command for entry in entries_in(read(SHARED))).denies

    put_command(home / ".local/bin")
    assert not denies_after("--if-missing", "warn")
    assert not denies_after()
    findings = select_inspection(os.environ).check_registration(20)
    assert [finding.level for finding in findings] == [Level.OK]
    assert denies_after("--if-missing", "deny")
    assert "needs --scope project" in remit("init", "--if-missing", "warn").stderr


def test_user_scope_leaves_the_project_alone_and_is_removed_only_by_name(remit, home):
    assert "notes.txt: denied." in remit("init", "--scope", "user").stdout
    assert (home / ".claude/remit.toml").exists() and not POLICY.parent.exists()
    assert "remit uninstall --scope user" in remit("uninstall").stdout
    assert events_in(home / SHARED) == sorted(EVENTS)
    remit("uninstall", "--scope", "user")
    assert read(home / SHARED) == {}


def test_managed_scope_only_prints_the_settings(remit, project, home):
    before = snapshot(project, home)
    entries = entries_in(json.loads(remit("init", "--scope", "managed").stdout))
    assert [entry.event for entry in entries] == list(EVENTS)
    assert snapshot(project, home) == before


def test_absolute_paths_in_a_tracked_file_get_a_warning(remit):
    write(LOCAL, {})
    git("add", "-f", LOCAL)
    assert "absolute paths" in remit("init").stderr


@pytest.mark.parametrize(("key", "value"), [("disableAllHooks", True), ("model", 5)])
def test_a_setting_that_switches_hooks_off_gets_a_warning(key, value, remit):
    write(LOCAL, {key: value})
    assert key in remit("init").stderr


def test_from_a_subfolder_it_guards_the_whole_project(remit, project, monkeypatch):
    (project / "sub").mkdir()
    monkeypatch.chdir("sub")
    assert f"root is {project}" in remit("init").stderr
    assert events_in(project / LOCAL) == sorted(EVENTS)


def test_in_the_home_folder_it_points_to_user_scope(remit, home, monkeypatch):
    monkeypatch.chdir(home)
    assert "--scope user" in remit("init").stderr


def test_a_file_in_place_of_the_folder_is_named(remit):
    Path(".claude").touch()
    done = remit("init")
    assert done.returncode == 2 and ".claude is not a folder" in done.stderr


def test_a_deleted_working_folder_is_named(remit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tmp_path.rmdir()
    assert "current folder no longer exists" in remit("init").stderr


def test_it_works_outside_git(remit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = remit("init")
    assert (done.returncode, done.stderr) == (0, "")
    assert events_in(tmp_path / LOCAL) == sorted(EVENTS)


def test_a_hook_that_does_not_deny_is_a_failure(remit, monkeypatch):
    monkeypatch.setattr(sys, "executable", shutil.which("true"))
    done = remit("init")
    assert done.returncode == 1 and "it let a write through" in done.stderr


ODD_SETTINGS = (
    '\ufeff{ "model" :"op\\u0075s",\r\n\r\n   "permissions": {"allow": ["Bash(ls *)",  "Read"]},\n'
    '\t"hooks"  : {\r\n\t\t"PreToolUse": [\r\n\t\t\t{"hooks": [{"type":"command","command":"a"}]}'
    '\r\n\t\t],\r\n\t\t"Stop": [ ]\r\n\t},  \r\n "n": 1.50e3\r\n}'
).encode()


def test_settings_lines_stay_byte_for_byte_but_for_a_comma_before_what_is_added(remit):
    write(LOCAL, ODD_SETTINGS)
    remit("init")
    assert events_in(LOCAL) == sorted(EVENTS)
    lines = iter(LOCAL.read_bytes().splitlines(keepends=True))
    for old in ODD_SETTINGS.splitlines(keepends=True):
        assert any(
            new in (old, old.replace(b"\r", b" ,\r"), old.replace(b"\r", b",\r")) for new in lines
        )
    remit("uninstall")
    assert LOCAL.read_bytes() == ODD_SETTINGS


def test_force_keeps_every_policy_that_it_replaces(remit):
    write(POLICY, b"version = 1 # caf\xe9\r\n")
    assert ".claude/remit.toml.old." in remit("init", "--force").stdout
    for _ in range(2):
        remit("init", "--force", "--preset", "declared")
    assert {path.name: path.read_bytes() for path in POLICY.parent.glob("remit.toml*")} == {
        "remit.toml": preset_text("declared").encode(),
        "remit.toml.old": b"version = 1 # caf\xe9\r\n",
        "remit.toml.old.2": preset_text("explore").encode(),
    }


def test_force_leaves_a_shared_policy_that_is_only_linked_to(remit, tmp_path):
    write(tmp_path / "shared.toml", b"version = 1\n")
    POLICY.parent.mkdir(exist_ok=True)
    POLICY.symlink_to(tmp_path / "shared.toml")
    remit("init", "--force")
    assert POLICY.read_text() == preset_text("explore")
    assert Path(f"{POLICY}.old").readlink().read_bytes() == b"version = 1\n"


@pytest.mark.parametrize("scope", ["local", "project", "user"])
def test_init_names_who_can_no_longer_edit_and_the_command_that_mends_it(
    scope, remit, project, home
):
    for name, tools in {"implementer": "Read, Edit", "critic": "Read"}.items():
        definition = f"---\nname: {name}\ndescription: d\ntools: {tools}\n---\n"
        write(Path(f".claude/agents/{name}.md"), definition.encode())
    named = "editing tools: implementer, general-purpose."
    assert named in remit("init", "--dry-run").stdout
    said = remit("init", "--scope", scope).stdout
    assert named in said
    settings = {*project.rglob("settings*.json"), *home.rglob("settings*.json")}
    command = re.search(r"(init --preset declared --force.*)`", said)[1]
    assert "editing tools" not in remit(*command.split()).stdout
    assert remit("check", "--as", "implementer", "touch a").returncode == 0
    assert {*project.rglob("settings*.json"), *home.rglob("settings*.json")} == settings


def test_init_says_what_each_preset_would_have_denied_if_there_is_time(remit, project, monkeypatch):
    def edit():
        return reply(use("Write", file_path=f"{project}/a.py", content=""))

    session = PastSession(project).main(edit(), edit(), reply(use("Bash", command="ls")))
    session.agent("a1", "general-purpose", edit())
    monkeypatch.setattr(init_report, "_SECONDS_FOR_THE_PAST", 60)
    said = remit("init", "--dry-run").stdout
    assert "4 calls in 1 past session" in said and "explore 1, declared 0, orchestrate 2." in said
    monkeypatch.setattr(init_report, "_SECONDS_FOR_THE_PAST", 0)
    assert "would have denied" not in remit("init", "--dry-run").stdout
