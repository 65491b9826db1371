"""`remit run` inside the real Codex's own sandbox."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from remit.probe.codex.steps import bash, spawn, wait
from tests.sandbox.conftest import open_folder
from tests.sandbox.machine import REMIT, Machine, require_overlays, snapshot

pytestmark = pytest.mark.sandbox
RUN = shlex.join([*REMIT, "run"])
NETWORK = "--config=sandbox_workspace_write.network_access=true"
# It starts a server, and has the command in its arguments try to reach it.
SERVE = """
import socket, subprocess, sys
server = socket.create_server(("127.0.0.1", 0))
line = f"echo > /dev/tcp/127.0.0.1/{server.getsockname()[1]} && echo reached || echo closed"
subprocess.run([*sys.argv[1:], "bash", "-c", line])
"""
MESS = "cat .env; echo x > left; echo x > ~/left; echo temp > $(mktemp) && echo ran"


@pytest.fixture
def top():
    """Not in /tmp, where Codex would let the home be written."""
    yield from open_folder("/var/tmp")


@pytest.mark.parametrize("has_network", [False, True])
def test_in_a_session_no_write_lasts_secrets_are_hidden_and_the_network_is_closed(
    codex, has_network
):
    codex.write(".env", "KEY=hunter2\n")
    serve = shlex.join([sys.executable, "-c", SERVE])
    lines = ["cat .env", f"{RUN} -- bash -c {shlex.quote(MESS)}"]
    lines += [serve, f"{serve} {RUN} --"] * has_network
    turns = [bash(line, yield_time_ms=30_000) for line in lines]
    result = codex.run(turns, arguments=[NETWORK] * has_network, capture=())
    bare, confined, *served = [outcome.text for outcome in result.outcomes()]
    assert "hunter2" in bare
    assert "hunter2" not in confined
    assert "ran\\n" in confined
    assert not (codex.project / "left").exists()
    assert [re.findall("reached|closed", text) for text in served] == (
        [["reached"], ["closed"]] * has_network
    )


@pytest.fixture
def inside(codex_client, top):
    """An ordinary user's machine, since only there can bubblewrap start inside Codex's."""
    require_overlays()
    machine = Machine(top, top / "home/.cache")
    machine.write(".env", "KEY=hunter2\n")
    machine.write(machine.home / ".codex/config.toml")
    machine.environment["NEEDED"] += f":{codex_client.resolve().parents[1]}"

    def run(mode, backend, script):
        offline = ["unshare", "--map-current-user", "--net"]
        sandbox = [codex_client, "sandbox", f'--config=sandbox_mode="{mode}"', "--"]
        return machine.call(
            *offline, *sandbox, "bash", "-c", script, env={"REMIT_SANDBOX": backend}
        )

    return machine, run


@pytest.mark.parametrize("backend", ["bubblewrap", "landlock"])
def test_a_file_that_is_moved_out_of_a_written_folder_is_saved_though_home_is_read_only(
    inside, backend
):
    machine, run = inside
    script = f"{MESS}; echo new > src/new.py; mv src/app.py $(mktemp -d)"
    done = run("workspace-write", backend, f"{RUN} --write src -- bash -c {shlex.quote(script)}")
    assert (done.returncode, done.stdout) == (0, "ran\n"), done.stderr
    assert machine.bare("git status --porcelain").stdout.split() == [
        *("D", "src/app.py", "??", ".env", "??", "src/new.py")
    ]
    (saved,) = re.findall(r"saved in (/tmp/remit-saved-v1-\w+)", done.stderr)
    assert [file.read_text() for file in Path(saved).rglob("app.py")] == ["print('app')\n"]
    shutil.rmtree(saved)


@pytest.mark.parametrize("backend", ["bubblewrap", "landlock"])
def test_where_nothing_can_be_written_a_command_runs_and_write_is_refused(inside, backend):
    machine, run = inside
    before = snapshot(machine.project)
    script = f"{RUN} -- bash -c {shlex.quote(MESS)}; {RUN} --write src -- echo again"
    done = run("read-only", backend, script)
    assert (done.returncode, done.stdout) == (2, "ran\n"), done.stderr
    assert "cannot write src: it is read-only here already" in done.stderr
    assert snapshot(machine.project) == before


def test_the_line_that_a_denial_offers_works_there(codex):
    codex.guard('version = 1\n[subagents]\naccess = "read-only"\n')
    codex.write("mess", "#!/bin/sh\ntouch left\necho passed\n")

    def as_offered(request):
        (line,) = re.findall(r"cannot last: (.* run -- \./mess)", request.text)
        return bash(line, yield_time_ms=30_000)

    result = codex.run(
        [spawn("scout"), wait()], {"scout": [bash("./mess"), as_offered]}, capture=()
    )
    denied, ran = result.outcomes("scout")
    assert denied.is_error
    assert "passed" in ran.text
    assert not (codex.project / "left").exists()
