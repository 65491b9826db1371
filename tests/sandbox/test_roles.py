"""What `remit run --as` gives a command."""

import socket
from pathlib import Path

import pytest

POLICY = """
[agent.reviewer]
access = "read-only"
secrets = ["vault/", "!vault/open.txt", "!.env.local"]
[agent.coder]
access = "worker"
write = ["*.py", "docs/**", "!docs/frozen.md"]
remote = "local"
"""


@pytest.fixture(params=["overlay", "old bubblewrap", "landlock"])
def backend(request, machine):
    if request.param == "old bubblewrap":
        machine.use_old_bubblewrap()
    elif request.param == "landlock":
        machine.use_landlock()
    machine.write(".claude/remit.toml", POLICY)
    return request.param


def test_a_role_keeps_only_its_patterns_and_local_opens_the_network(machine, backend):
    frozen, notes = machine.write("docs/frozen.md", "old"), machine.write("docs/notes.md", "old")
    with socket.create_server(("127.0.0.1", 0)) as server:
        done = machine.run(
            "for f in src/app.py README.md docs/*.md; do echo new > $f; done; "
            "mkdir lib junk; echo new > lib/new.py; echo new > junk/a.txt; "
            f": > /dev/tcp/127.0.0.1/{server.getsockname()[1]}",
            "--as=coder",
        )
    assert done.returncode == 0, done.stderr
    assert (machine.project / "src/app.py").read_text() == notes.read_text() == "new\n"
    assert (frozen.read_text(), (machine.project / "README.md").read_text()) == ("old", "readme\n")
    assert not (machine.project / "junk").exists()
    assert (machine.project / "lib/new.py").exists() == (backend == "overlay")


def test_a_reader_has_its_own_secrets_scratch_and_caches(machine, backend, elsewhere):
    for name in (".env.test", ".env", ".env.local", "vault/open.txt", "vault/shut.txt"):
        machine.write(name, f"[{name}]")
    machine.bare("git add -f .env.test", check=True)
    machine.environment["TMPDIR"] = str(elsewhere)
    machine.bare(f"echo old > {elsewhere}/old", check=True)
    first = machine.run(
        f"cat .env* vault/* {elsewhere}/old; echo x > {elsewhere}/old; echo 1 > $TMPDIR/new; "
        "mkdir -p $GOCACHE; echo $GOCACHE > $GOCACHE/entry",
        "--as=reviewer",
    )
    assert first.stdout == "[.env.local][.env.test][vault/open.txt]old\n", first.stderr
    second = machine.run("echo 2 >> $TMPDIR/new; cat $GOCACHE/entry", "--as=reviewer")
    assert "/remit/confined/" in second.stdout, second.stderr
    assert {one.name: one.read_text() for one in elsewhere.iterdir()} == {
        "old": "old\n",
        "new": "1\n2\n",
    }


def test_what_is_discarded_at_home_or_in_others_temp_files_is_named(machine, elsewhere):
    machine.write(".claude/remit.toml", POLICY)
    machine.environment["TMPDIR"] = str(elsewhere)
    machine.bare(f"mkdir {elsewhere}/theirs", check=True)
    done = machine.run(
        "cd $TMPDIR; touch theirs/log new ~/report.csv ~/.history; mkdir pytest-of-me",
        "--as=reviewer",
    )
    names = f"{elsewhere}/theirs/log, {machine.home}/report.csv"
    assert done.stderr == f"remit: changes outside the project were discarded: {names}\n"


@pytest.mark.parametrize("backend", ["old bubblewrap", "landlock"], indirect=True)
def test_a_cache_that_is_moved_to_the_temp_folder_does_not_last(machine, backend):
    done = machine.run("mkdir $CARGO_TARGET_DIR && echo $CARGO_TARGET_DIR", "--as=reviewer")
    assert done.returncode == 0, done.stderr
    assert not Path(done.stdout.strip()).exists()


def test_settings_that_appear_in_shared_scratch_during_a_run_are_left_alone(machine, elsewhere):
    machine.use_landlock()
    machine.write(".claude/remit.toml", POLICY)
    machine.environment["TMPDIR"] = str(elsewhere)
    machine.bare(f"mkdir {elsewhere}/clone", check=True)
    script = f"cd {elsewhere}/clone; mkdir .claude; touch .claude/settings.json"
    assert machine.run(script, "--as=coder").returncode == 0
    assert (elsewhere / "clone/.claude/settings.json").exists()
