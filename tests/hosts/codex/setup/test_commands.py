"""`--host`, with no client."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from remit import doctor
from remit.hosts.codex.setup.registration import HOOKS
from remit.hosts.codex.setup.trial import sample_write
from remit.hosts.common import source
from remit.hosts.common.entries import entries_for, entries_in
from remit.hosts.common.trial import try_command
from remit.hosts.selection import hosts_in_use, select_installation
from tests.cli.in_process import remit
from tests.hosts.claude.installs import Install


@pytest.fixture(autouse=True)
def no_client(project, monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")


def register(host, scope="project"):
    edit = select_installation(os.environ, host).registering(scope)
    edit.save()
    return Path(edit.path)


@pytest.mark.parametrize("scope", ["local", "managed"])
def test_a_scope_that_codex_lacks_is_refused_and_nothing_is_written(project, scope):
    done = remit("init", "--host", "codex", "--scope", scope)
    assert done.returncode == 2
    assert "Use --scope project or --scope user" in done.stderr
    assert [path.name for path in project.iterdir()] == [".git"]


def test_the_hosts_in_use_are_those_with_the_hook_even_in_a_broken_file():
    assert hosts_in_use(os.environ) == ["claude"]
    register("codex", "user")
    assert hosts_in_use(os.environ) == ["codex"]
    settings = register("claude")
    settings.write_text(settings.read_text() + ",")
    assert hosts_in_use(os.environ) == ["claude", "codex"]
    assert hosts_in_use(os.environ, Path("/opt/codex-0.173")) == ["codex"]
    assert hosts_in_use(os.environ, Path("/opt/2.1.358")) == ["claude"]


def test_uninstall_clears_every_host_unless_one_is_named():
    files = register("claude"), register("codex"), register("codex", "user")
    remit("uninstall", "--host", "codex")
    assert [bool(json.loads(file.read_text())) for file in files] == [True, False, True]
    register("codex")
    assert "`remit uninstall --host codex --scope user`" in remit("uninstall").stdout
    assert [bool(json.loads(file.read_text())) for file in files] == [False, False, True]


def test_a_broken_file_of_an_unused_host_does_not_hinder_uninstall(project):
    register("claude")
    (project / ".codex").mkdir()
    (project / ".codex/hooks.json").write_text("{")
    assert remit("uninstall").returncode == 0


def test_a_teammates_init_leaves_the_trusted_line_alone(monkeypatch):
    file = register("codex")
    before = file.read_text()
    monkeypatch.setattr(source, "install_source", lambda: "git+https://example.com/fork")
    assert register("codex").read_text() == before


def test_doctor_checks_both_hosts_and_takes_unknown_trust_for_a_fault(monkeypatch):
    monkeypatch.setattr(
        doctor, "CHECKS", {key: doctor.CHECKS[key] for key in ("registration", "log")}
    )
    register("claude", "local"), register("codex", "user")
    done = remit("doctor")
    claude, _, codex = done.stdout.partition("\nCodex\n")
    assert done.returncode == 1
    assert "\nfault" not in claude
    assert "its trust is unknown: no `codex` is on PATH" in codex
    assert done.stdout.count("can be written") == 1


def test_a_table_for_another_hosts_agent_is_not_taken_for_a_mistake(project, monkeypatch):
    monkeypatch.setattr(doctor, "CHECKS", {"agents": doctor.CHECKS["agents"]})
    register("claude")
    (project / ".claude/remit.toml").write_text("version = 1\n[agent.Explore]\n[agent.explorer]\n")
    assert "[agent.explorer] in" in remit("doctor").stdout
    register("codex")
    assert "0 warnings" in remit("doctor").stdout


def test_a_linked_worktree_is_registered_in_the_first_checkout(project, home, monkeypatch):
    commit = "git -c user.name=a -c user.email=a@b commit -q --allow-empty -m a"
    subprocess.run(f"{commit} && git worktree add -q ~/linked", shell=True, check=True)
    monkeypatch.chdir(home / "linked")
    assert register("codex") == project.resolve() / ".codex/hooks.json"


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_the_line_finds_remit_on_path_in_each_login_shell(project, shell):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    (entry,) = (one for one in entries_for(HOOKS, "project") if one.event == "PreToolUse")
    assert "onFailure" not in entry.handler
    path = f"/usr/bin:{os.path.dirname(sys.executable)}:/bin"
    found = try_command(
        entry.command, sample_write(str(project)), {**os.environ, "PATH": path}, shell
    )
    assert found.denial
    assert not found.is_missing
    for agent_type, is_denied in (("default", True), (None, False)):
        lost = try_command(entry.command, sample_write(str(project), agent_type), os.environ, shell)
        assert (lost.is_missing, bool(lost.denial)) == (True, is_denied)


def test_a_broken_install_gives_the_advice_that_works_on_codex(project, tmp_path):
    install = Install(tmp_path / "install")
    install.remit("init", "--host", "codex", "--scope", "user", check=True)
    entries = entries_in(json.loads((Path.home() / ".codex/hooks.json").read_text()))
    line = next(entry.command for entry in entries if entry.event == "PreToolUse")
    for module, state in [("decide.py", "damaged"), ("launch.py", "missing")]:
        (install.package / module).unlink()
        event = json.dumps(sample_write(str(project)))
        told = subprocess.check_output(["sh", "-c", line], input=event, text=True)
        assert state in told
        assert "remit init --host codex" in told
        assert "REMIT=off codex --no-daemon" in told
