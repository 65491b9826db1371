"""Remit works when installed as a user would, with no checkout beside it and nothing downloaded."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib.util import find_spec
from pathlib import Path

import pytest

from remit.hosts.common.entries import entries_in
from tests.guarding import Answer, Guard

TOP = Path(__file__).parents[1]
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "--quiet"]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_in(package):
    found = (path for path in package.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(package) for path in found if path.is_file()}


def commit_a_copy(clone):
    shutil.copytree(TOP / "src", clone / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(TOP / name, clone)
    script = "git init -q; git add -A; git -c user.name=A -c user.email=a@example.com commit -qmA"
    run("sh", "-ec", script, cwd=clone)


def built_wheel(clone):
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", clone / "dist", clone)
    return next(clone.glob("dist/*.whl"))


def git_url(clone):
    return f"git+{clone.as_uri()}"


def make_environment(folder):
    """It borrows the tests' libraries, but not the `.pth` file that leads to the checkout."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    holders = {Path(find_spec(name).origin).parents[1] for name in ("msgspec", "hatchling")}
    (packages / "borrowed.pth").write_text("".join(f"{holder}\n" for holder in holders))
    return packages


@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_an_install_has_every_file_and_its_hook_denies_a_write(
    source, project, tmp_path, monkeypatch
):
    clone, environment = tmp_path / "clone", tmp_path / "my environment"
    commit_a_copy(clone)
    package = make_environment(environment) / "remit"
    pip = [sys.executable, "-m", "pip", "--python", environment / "bin/python"]
    run(*pip, "install", *OFFLINE, "--ignore-installed", "--no-compile", source(clone))
    shutil.rmtree(clone)
    assert files_in(package) == files_in(TOP / "src/remit")

    monkeypatch.setenv("PATH", f"{environment}/bin:{os.defpath}")
    run("remit", "init", "--preset", "declared")
    assert 'access = "declared"' in (project / ".claude/remit.toml").read_text()
    [mod] = project.glob(".claude/skills/*/hooks/mod.js")
    assert str(package) in mod.read_text()

    settings = json.loads((project / ".claude/settings.local.json").read_text())
    [line] = [entry.command for entry in entries_in(settings) if entry.event == "PreToolUse"]
    assert str(package) in line

    def answer_to(command):
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        payload = json.dumps(Guard(project).payload("PreToolUse", "Explore", **call))
        variables = os.environ | Guard(project).environment
        return Answer(run("sh", "-c", line, input=payload, env=variables))

    assert not answer_to("sort a.txt").denied
    assert "read-only" in answer_to("sort -o notes.txt a.txt").reason
