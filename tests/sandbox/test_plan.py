"""The plan, which needs no backend."""

import subprocess

import pytest

from remit.base.errors import RemitError
from remit.model.protected import Protected
from remit.sandbox.limits import Surroundings
from remit.sandbox.planning import make_plan
from tests.guarding import write
from tests.sandbox.machine import plan_for


def test_planning_changes_nothing_on_disk(project):
    assert plan_for(project, writes=["out/", "log"]).folders_to_make == [f"{project}/out"]
    assert not (project / "out").exists()


def test_the_caller_says_what_is_protected(project, home):
    protected = Protected([f"{project}/rules"], {".other": ("config",)})
    surroundings = Surroundings(str(project), str(home), str(home), protected)
    plan = make_plan(["true"], str(project), {}, surroundings, writes=["."])
    names = ["rules/a", "a/.other/config", "a/.other/notes", ".claude/settings.json"]
    assert [name for name in names if plan.lasts(f"{project}/{name}", False)] == names[2:]


def test_the_clients_scratchpad_is_an_input(project, home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_TMPDIR", str(home))
    scratchpad = home / f"claude-{home.stat().st_uid}"
    scratchpad.mkdir()
    assert str(scratchpad) in plan_for(project).inputs


def test_a_run_cannot_start_in_a_secret_folder(home):
    (home / ".ssh").mkdir()
    with pytest.raises(RemitError, match="is hidden as a secret"):
        plan_for(home / ".ssh")


def test_empty_folders_that_another_sandbox_mounts_on_mark_no_project(tmp_path, home):
    for name in ("outer/.git", "outer/.claude", "outer/notes"):
        (tmp_path / name).mkdir(parents=True)
    assert plan_for(tmp_path / "outer/notes").project == str(tmp_path / "outer/notes")


def test_in_a_nested_worktree_the_secrets_of_the_checkout_around_it_are_hidden(project):
    commit = "git -c user.name=T -c user.email=t@example.com commit --allow-empty -qm first"
    subprocess.run(f"{commit} && git worktree add -q inner", shell=True, check=True)
    secret = write(project / "services/api/.env")
    assert str(secret) in plan_for(project / "inner").secrets
