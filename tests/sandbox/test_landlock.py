"""The Landlock backend. Streams, signals and endings are in test_process, for both backends."""

import os
import socket
import sys
from pathlib import Path

import pytest

from remit.hosts.sandboxing import surroundings
from remit.sandbox import status
from tests.sandbox.machine import PYTHON, REMIT, snapshot

# This kernel then enforces only what an older one knows.
WITH_VERSION = """
import sys
from remit.cli import run
from remit.sandbox.kernel import landlock
landlock.version = lambda newest=landlock.version(): min(newest, int(sys.argv[1]))
sys.exit(run.main(sys.argv[2:]))
"""
AS_EXPLORE = """
import os, sys
from remit.guards.confinement.limits import limits_for
from remit.guards.context import Context
from remit.hosts.detection import detect_detached
from remit.sandbox import planning, runner
context = Context.load(detect_detached(os.environ))
limits = limits_for(context.agent_role("Explore"), context, os.getcwd())
report = runner.run(planning.make_role_plan(sys.argv[1:], os.getcwd(), os.environ, limits), None)
print(*report.notes[1:], sep="", end="")
sys.exit(report.exit)
"""
# Prints the lines that raise no OSError.
ATTEMPT = """
import fcntl, os, socket, sys
for line in sys.argv[1:]:
    try:
        exec(line)
        print(line)
    except OSError:
        pass
"""
CHANGES = [
    "open('a', 'a').write('x')",
    "os.chmod('a', 0o700)",
    "os.chmod(os.open('a', os.O_RDONLY), 0o750)",
    "os.chmod('/proc/self/fd/%d' % os.open('a', os.O_PATH), 0o755)",
    "os.chmod('a', 0o711, dir_fd=os.open('.', os.O_PATH))",
    "os.chown('a', -1, os.getgid())",
    "os.utime('a', (1, 1))",
    "os.utime(os.open('a', os.O_RDONLY))",
    "os.truncate('a', 1)",
    "os.symlink('a', 'link'); os.utime('link', (1, 1), follow_symlinks=False)",
    "os.mkdir('folder')",
    "os.rename('a', 'b')",
    "os.remove('b')",
]


@pytest.fixture
def fenced(machine):
    machine.use_landlock()
    return machine


def succeeding(machine, lines, *flags, version=99, **options):
    remit = [sys.executable, "-P", "-c", WITH_VERSION, str(version)]
    done = machine.call(*remit, *flags, "--", PYTHON, "-IS", "-c", ATTEMPT, *lines, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


@pytest.mark.parametrize("version", [1, 99])
def test_contents_modes_owners_and_times_change_only_in_written_folders(fenced, version):
    fenced.write("a", "text")
    fenced.write("src/a", "text")
    (fenced.project / "src/out").symlink_to("../a")
    indirect = [
        "os.chmod('src/out', 0o700)",
        "os.open('a', os.O_RDONLY | os.O_TRUNC)",
        "os.link('a', 'src/hard')",
        "os.setxattr('a', 'user.x', b'x')",
        "fcntl.ioctl(os.open('a', os.O_RDONLY), 0x40086602, bytes([64, 0, 8, 0, 0, 0, 0, 0]))",
        "open(os.path.expanduser('~/new'), 'w')",
    ]
    before = snapshot(fenced.top)
    assert succeeding(fenced, CHANGES + indirect, "--write=src", version=version) == []
    assert snapshot(fenced.top) == before
    inside = ["os.chdir('src')", *CHANGES]
    assert succeeding(fenced, inside, "--write=src", version=version) == inside
    assert (fenced.project / "src/link").lstat().st_mtime == 1


@pytest.mark.parametrize("version", [5, 99])
def test_only_the_commands_own_servers_and_processes_can_be_reached(fenced, version):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.create_server(str(fenced.home / "s"), family=socket.AF_UNIX),
        socket.create_server(f"\0{fenced.top.name}", family=socket.AF_UNIX),
        fenced.start("sh", "-c", "echo; read line", stdin=-1) as neighbour,
    ):
        neighbour.stdout.readline()
        (fenced.home / "s").chmod(0o777)
        network = [
            f"socket.create_connection({tcp.getsockname()})",
            f"socket.socket().sendto(b'x', socket.MSG_FASTOPEN, {tcp.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {tcp.getsockname()})",
        ]
        outside = [
            f"socket.socket(socket.AF_UNIX).connect('{fenced.home}/s')",
            f"socket.socket(socket.AF_UNIX).connect('\\0{fenced.top.name}')",
            f"os.kill({neighbour.pid}, 0)",
            f"open('/proc/{neighbour.pid}/environ').read()",
        ]
        serve = "s = socket.create_server({0}, family={1}); socket.socket({1}).connect({2})"
        own = [
            serve.format(("127.0.0.1", 0), "socket.AF_INET", "s.getsockname()"),
            serve.format("os.environ['TMPDIR'] + '/s'", "socket.AF_UNIX", "s.getsockname()"),
            serve.format(f"'\\0{fenced.top.name}-own'", "socket.AF_UNIX", "s.getsockname()"),
            "os.kill(os.getpid(), 0); os.killpg(os.getpgrp(), 0)",
            "import multiprocessing; multiprocessing.Lock(); os.openpty()",
        ]
        bare = fenced.call(PYTHON, "-c", ATTEMPT, network[0], *outside)
        assert bare.stdout.splitlines() == [network[0], *outside]
        assert succeeding(fenced, network + outside + own, version=version) == own
        opened = succeeding(fenced, [network[0], *outside], "--network", version=version)
        assert opened == network[:1]


def test_secrets_are_hidden_and_those_that_tools_load_read_as_empty(fenced):
    for name in (".env", "src/deep/tls.key", fenced.home / ".ssh/id_work", fenced.home / ".npmrc"):
        fenced.write(name, "SECRET")
    script = (
        "cat .env ~/.npmrc src/app.py && ! cat src/deep/tls.key && ! cat ~/.ssh/id_work && "
        "! mv src/deep src/moved && echo more >> src/app.py && env"
    )
    done = fenced.run(script, "--write=src", env={"API_TOKEN": "SECRET"})
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("print('app')\n")
    assert "SECRET" not in done.stdout
    assert "nothing can be added to or removed from" in done.stderr


def test_a_stream_can_be_opened_again_only_as_it_was_given(fenced):
    inner = "echo out > /dev/stdout; echo x > /dev/stdin; echo x >&4; echo $TMPDIR >> /dev/stdout"
    outer = '"$@" < README.md 4>> src/app.py > ~/log'
    before = snapshot(fenced.project)
    fenced.call("bash", "-c", outer, "-", *REMIT, "run", "bash", "-c", inner)
    printed, temp = (fenced.home / "log").read_text().split()
    assert (printed, os.path.exists(temp)) == ("out", False)
    assert snapshot(fenced.project) == before


@pytest.mark.parametrize(("path", "cause"), [(".", "holds protected"), ("new", "does not exist")])
def test_a_write_that_it_cannot_hold_is_refused(fenced, path, cause):
    done = fenced.run("touch new", "--write", path)
    assert (done.returncode, (fenced.project / "new").exists()) == (2, False)
    assert cause in done.stderr


def test_the_hook_can_ask_what_it_cannot_hold(fenced, monkeypatch):
    monkeypatch.setenv("REMIT_SANDBOX", "landlock")
    protected = surroundings(os.environ, str(fenced.project)).protected
    assert "holds protected" in status.cannot_hold([str(fenced.project)], protected)
    assert (
        status.cannot_hold([f"{fenced.project}/{name}" for name in ("src", "new")], protected)
        is None
    )


def test_a_kept_file_that_is_moved_into_the_temp_folder_is_saved(fenced):
    done = fenced.run("mv src/app.py $TMPDIR/app.bak", "--write=src")
    assert Path(done.stderr.rpartition("is saved as ")[2].strip()).read_text() == "print('app')\n"


def test_a_role_makes_scratch_and_changes_only_its_own(fenced, elsewhere):
    fenced.write(".claude/remit.toml", 'version = 1\n[subagents]\naccess = "read-only"\n')
    fenced.write(".env", "SECRET")
    (elsewhere / "theirs").write_text("theirs\n")
    (elsewhere / "theirs").chmod(0o666)

    def run(script):
        command = [sys.executable, "-Pc", AS_EXPLORE, "bash", "-ec", f"cd {elsewhere}; {script}"]
        done = fenced.call(*command, env={"TMPDIR": str(elsewhere)})
        assert done.returncode == 0, done.stderr
        assert "saved" not in done.stdout
        return done.stdout

    run(
        "umask 077; echo one > log; mkdir -p d/e; cp /bin/true d/e/t; mv d/e/t d; chmod 755 d/t; "
        "d/t; rmdir d/e; echo named > $TMPDIR/named; echo gone > $(mktemp); "
        "IFS=; ln -s $OLDPWD/README.md d/link; "
        "for bad in 'echo x > theirs' 'rm -f theirs' 'mv log theirs' 'mv theirs d' "
        "'echo x > d/link' "
        "'mv log $OLDPWD/log' 'touch d/link'; do if eval $bad; then echo $bad >&2; exit 1; fi; done"
    )
    printed = run("sed -i s/one/two/ log; rm -r d; cat log theirs $TMPDIR/named")
    assert printed == "two\ntheirs\nnamed\n"
    run("echo three >> log; echo again >> $TMPDIR/named")
    assert sorted(os.listdir(elsewhere)) == ["log", "named", "theirs"]
    assert (elsewhere / "log").stat().st_mode & 0o777 == 0o600
    assert (fenced.project / "README.md").read_text() == "readme\n"


def test_pytest_and_vite_get_the_folders_that_they_insist_on(fenced):
    fenced.write("node_modules/vite/package.json")
    fenced.write(
        "test_a.py", "def test_a(tmp_path):\n    open('node_modules/.vite-temp/a', 'w').close()\n"
    )
    done = fenced.remit_run(
        "--", sys.executable, "-m", "pytest", "-Werror", "-pno:hypothesispytest"
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("obstacle", ["no bubblewrap", "no namespaces", "the client's sandbox"])
def test_it_is_chosen_where_bubblewrap_cannot_run(machine, obstacle):
    cage = ["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--disable-userns"]
    outer = {
        "no bubblewrap": ["env", "PATH="],
        "no namespaces": cage,
        "the client's sandbox": [*cage, "env", "SANDBOX_RUNTIME=1"],
    }[obstacle]
    machine.environment["XDG_CACHE_HOME"] = str(machine.home)
    done = machine.call(*outer, *REMIT, "run", "/bin/sh", "-c", "echo ran; echo > new")
    assert (done.stdout, (machine.project / "new").exists()) == ("ran\n", False)
    assert "Landlock" in done.stderr


def test_it_works_where_proc_shows_an_outer_namespace(fenced):
    script = (
        "import os, subprocess, tempfile, threading; subprocess.Popen(['setsid', 'sleep', '600']); "
        "folder = tempfile.mkdtemp(); "
        "worker = threading.Thread(None, os.chmod, args=(folder, 0o750)); "
        "worker.start(); worker.join(); print(oct(os.stat(folder).st_mode))"
    )
    outer = ["bwrap", "--dev-bind", "/", "/", "--unshare-pid", "sh", "-c", '"$@" | cat', "-"]
    assert fenced.call(*outer, *REMIT, "run", PYTHON, "-c", script).stdout == "0o40750\n"


def test_its_self_test_finds_all_that_tools_need(fenced, monkeypatch):
    monkeypatch.setenv("REMIT_SANDBOX", "landlock")
    found = status.backend(retry=True)
    assert (found.fault, found.failed_trials) == (None, [])
