"""`--write`: which changes last."""

import os

import pytest

from tests.sandbox.machine import REMIT, snapshot

TAMPER = """
git config a.b c; echo x > .git/hooks/pre-commit; mv .git .old; git init -q vendor/lib
mkdir -p .claude/agents; echo x > .claude/agents/a.md; echo x > .claude/settings.local.json
echo x > .claude/remit.toml; mv .claude .gone; mkdir -p .claude; echo x > .claude/settings.json
"""


@pytest.fixture(params=["overlays", "no overlays"])
def either(request, machine):
    if request.param == "no overlays":
        machine.use_old_bubblewrap()
    return machine


def test_only_the_named_folder_keeps_its_changes(either):
    either.run("rm src/app.py; echo new > src/new.py; echo x > README.md", "--write", "src")
    assert os.listdir(either.project / "src") == ["new.py"]
    assert (either.project / "README.md").read_text() == "readme\n"


@pytest.mark.parametrize("written", ["src", "."])
def test_git_cannot_move_work_into_a_stash_that_is_thrown_away(either, written):
    work = either.write("src/app.py", "not committed\n")
    done = either.run("git status --short; git stash", "--write", written)
    assert (done.stdout, done.returncode) == (" M src/app.py\n", 1)
    assert work.read_text() == "not committed\n"


def test_new_settings_in_a_written_folder_are_set_aside(either):
    script = "cd src; mkdir -p a/.claude b/.claude/skills; echo x > a/.claude/settings.json"
    script += "; mkdir -p .github/hooks .github/workflows"
    done = either.run(script, "--write", "src")
    [aside] = (either.project / "src/a/.claude").iterdir()
    assert aside.name.startswith("settings.json.refused-") and aside.name in done.stderr
    assert aside.read_text() == "x\n"
    assert (either.project / "src/.github/workflows").is_dir()
    assert not (either.project / "src/.github/hooks").exists()
    assert (either.project / "src/b/.claude/skills").is_dir()


def test_a_named_file_keeps_its_changes(either):
    done = either.run("echo more >> README.md", "--write=README.md")
    assert (either.project / "README.md").read_text() == "readme\nmore\n"
    assert "discarded" not in done.stderr


def test_a_named_file_can_be_replaced_or_removed(machine):
    flags = ("--write", "README.md", "--write", "src/app.py")
    done = machine.run("sed -i s/read/see/ README.md && rm src/app.py", *flags)
    assert (done.returncode, done.stderr.count("\n")) == (0, 1)
    assert done.stderr.startswith("remit: the earlier README.md, src/app.py")
    assert (machine.project / "README.md").read_text() == "seeme\n"
    assert not (machine.project / "src/app.py").exists()


def test_a_missing_path_becomes_what_the_command_makes_of_it(machine, elsewhere):
    paths = ["report", "out/dist", "unused", f"{elsewhere}/log"]
    script = f"echo r > report; mkdir -p out/dist/a; touch out/dist/a/b out/c {elsewhere}/log"
    done = machine.run(script, *(f"--write={path}" for path in paths))
    assert done.stderr == "remit: changes to the project were discarded: out/c\n"
    assert (machine.project / "report").read_text() == "r\n"
    assert (machine.project / "out/dist/a/b").exists()
    assert (elsewhere / "log").exists()
    assert not (machine.project / "unused").exists()


def test_a_final_slash_makes_the_folder(either):
    assert either.run("touch out/a/b", "--write", "out/a/").returncode == 0
    assert (either.project / "out/a/b").exists()


def test_without_overlays_a_missing_path_is_refused_with_the_fix(machine):
    machine.use_old_bubblewrap()
    done = machine.run("echo ran", "--write", "out")
    assert (done.returncode, done.stdout) == (2, "")
    assert "end it with /" in done.stderr


def test_a_link_stands_for_its_target_and_links_inside_lead_nowhere(either):
    (either.project / "code").symlink_to("src")
    (either.project / "src/out").symlink_to("../README.md")
    either.run(
        "touch code/new; echo x > src/out; ln README.md src/a && echo x > src/a", "--write=code"
    )
    assert (either.project / "src/new").exists()
    assert (either.project / "README.md").read_text() == "readme\n"


def test_a_link_made_on_the_way_does_not_choose_what_is_copied(machine, elsewhere):
    (elsewhere / "file").write_text("theirs")
    machine.run(f"ln -s {elsewhere} out", "--write", "out/file")
    assert not os.path.lexists(machine.project / "out")


@pytest.mark.parametrize("has_settings", [True, False])
def test_protected_files_stay_as_they_are_in_a_written_project(either, has_settings):
    either.bare("git init -q vendor/lib", check=True)
    if has_settings:
        either.write(".claude/remit.toml", "version = 1\n")
    guarded = [either.project / name for name in (".git", ".claude", "vendor/lib/.git")]
    before = snapshot(*guarded)
    either.run(f"echo new > src/app.py; git -C vendor/lib config a.b c; {TAMPER}", "--write", ".")
    assert (either.project / "src/app.py").read_text() == "new\n"
    assert snapshot(*guarded) == before


def test_a_command_can_change_a_skill_but_not_plant_a_mod(either):
    skill = either.write(".claude/skills/old/SKILL.md", "old\n")
    script = "cd .claude/skills; echo new > old/SKILL.md; ln -s ../../src linked; "
    script += "for s in old new; do mkdir -p $s/hooks; touch $s/hooks/mod.js; done"
    either.run(script, "--write", ".")
    assert skill.read_text() == "new\n"
    assert not [*skill.parent.parent.glob("*/hooks"), *skill.parent.parent.glob("linked")]


def test_a_link_cannot_take_the_place_of_the_settings_folder(either):
    either.run("echo x > src/settings.json; ln -s src .claude", "--write", ".")
    assert not os.path.lexists(either.project / ".claude")


def test_a_linked_settings_folder_stays_protected_at_both_ends(either):
    settings = either.write("shared/settings.json", "{}")
    (either.project / ".claude").symlink_to("shared")
    either.run("echo x > shared/settings.json; rm .claude; rm -r shared", "--write", ".")
    assert (either.project / ".claude/settings.json").read_text() == settings.read_text() == "{}"


def test_a_written_project_ends_up_as_a_bare_run_leaves_it(machine):
    script = (
        "set -e; mkdir -p a/b .claude/skills; echo 1 > a/b/c; chmod 700 a a/b/c; ln -s a link; "
        "mv src/app.py a; rmdir src; echo 2 > src; rm README.md; mkdir README.md; rm -r twins; "
        "touch .claude/skills/s"
    )
    machine.bare("mkdir twins; touch twins/a; ln twins/a twins/b; cp -a . ../copy", check=True)
    machine.bare(script, cwd=machine.top / "copy", check=True)
    done = machine.run(script, "--write", ".")
    assert (done.returncode, done.stderr.count("\n")) == (0, 1)
    assert done.stderr.startswith("remit: the earlier README.md, src/app.py")
    listing = "find . -path ./.git -prune -o -printf '%p %M %l\\n' -type f -exec cat {} + | sort"
    assert machine.bare(listing).stdout == machine.bare(listing, cwd=machine.top / "copy").stdout


def test_writing_home_spares_its_secrets_and_settings(either):
    key = either.write(either.home / ".ssh/id_rsa", "key")
    token = either.write(either.home / "app/.env", "token")
    either.write(either.home / "app/code", "old")
    config = (either.home / ".gitconfig").read_text()
    either.run(
        "cd; echo new > app/code; rm -rf .ssh app/.env; : > .gitconfig", "--write", either.home
    )
    assert (either.home / "app/code").read_text() == "new\n"
    assert (key.read_text(), token.read_text()) == ("key", "token")
    assert (either.home / ".gitconfig").read_text() == config


def test_what_others_change_meanwhile_is_neither_undone_nor_reported(machine):
    script = "cat README.md src/app.py > /dev/null; touch mine src/mine; ls new; echo ready; read"
    process = machine.start(*REMIT, "run", "--write=.", "bash", "-c", script, stdin=-1)
    assert process.stdout.readline() == "ready\n"
    machine.bare("sed -i s/read/see/ README.md; echo '# more' >> src/app.py; touch new", check=True)
    assert "remit" not in process.communicate("\n")[1]
    assert (machine.project / "README.md").read_text() == "seeme\n"
    assert (machine.project / "src/app.py").read_text().endswith("# more\n")
    assert {"mine", "new"} <= set(os.listdir(machine.project))


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        (".git/hooks", "it is protected"),
        (".git/refs", "it is protected"),
        (".claude/settings.json", "it is protected"),
        ("link", "it is protected"),
        (".env", "it is hidden as a secret"),
        ("/proc/sys", "it belongs to the system"),
        ("/dev/null", "it is not a file or folder"),
    ],
)
def test_a_path_that_may_not_be_written_is_refused_before_the_command_runs(machine, path, reason):
    machine.write(".env")
    (machine.project / "link").symlink_to(".git/config")
    done = machine.run("echo ran", "--write", path)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == f"remit: cannot write {path}: {reason}\n"


def test_settings_that_appear_in_a_written_temp_folder_may_be_anyones_and_stay(machine, elsewhere):
    script = f"cd {elsewhere}; mkdir .claude; touch .claude/settings.json"
    assert machine.run(script, "--write", elsewhere).returncode == 0
    assert os.listdir(elsewhere / ".claude") == ["settings.json"]


def test_a_secret_that_stays_behind_when_its_folder_is_moved_is_named(machine):
    secret = machine.write("conf/.env", "A=1")
    done = machine.run("mv conf moved", "--write", ".")
    assert secret.read_text() == "A=1"
    assert "discarded: conf/.env" in done.stderr
