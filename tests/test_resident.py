"""The resident gives a one-off process's answers, whatever happens to it."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from remit.base import folders
from tests.guarding import MAIN, write
from tests.hosts.claude.installs import Install
from tests.residents import LAUNCHER, is_running, soon
from tests.sandbox.machine import require_overlays
from tests.shell import fixture

DATA = Path(__file__).parent / "data"
POLICIES = (
    "",
    '[subagents]\nwrite = ["src/**", "MARKER"]\ndefault_model = "haiku"',
    '[subagents]\naccess = "full"\nmax_model = "sonnet"',
    'mode = "audit"',
    "[broken",
)

WRITES = ("lockf", "mkdir", "pwrite", "write", "replace", "unlink", "utime", "sendall")
# It sends itself a signal just before its nth call of one of these builtins, or of any.
TRAP = """
import os, sys
from remit import resident
left, names, inherit = {count}, {names}, resident._Resident._inherit
def watch(frame, event, function):
    global left
    if event == "c_call" and (not names or function.__name__ in names) and not (left := left - 1):
        os.kill(os.getpid(), {signal:d})
resident._Resident._inherit = lambda *given: (inherit(*given), sys.setprofile(watch))
"""
# A call that names `slow` makes the file `began`, and lasts until the file `go` is there.
SLOW = """
import os, time
from remit import hook
def slowly(data, *rest, respond=hook.respond):
    if b"rm slow" in data:
        open("began", "w").close()
        while not os.path.exists("go"):
            time.sleep(0.02)
    return respond(data, *rest)
hook.respond, hook.DEADLINE_SECONDS = slowly, 600
"""


def logged(remit, **options):
    return [*map(json.loads, remit("log", "--json", "-n", "0", **options).stdout.splitlines())]


def summaries(remit):
    return sorted(entry["summary"] for entry in logged(remit))


def change_something(chance, guard, repository):
    """The policy, a definition, a file or git's settings."""
    target = repository / chance.choice(["MARKER", "a.txt", "b.txt", "src/app.py"])
    config = ["git", "-C", repository, "config", "core.fsmonitor"]
    match chance.randrange(5):
        case 0 | 1:
            guard.policy(chance.choice(POLICIES))
        case 2:
            guard.define("general-purpose", f"model: {chance.choice(['opus', 'haiku'])}")
        case 3:
            target.unlink(missing_ok=True)
            target.symlink_to(chance.choice([".env", "docs/notes.md", "/etc/hostname"]))
        case 4:
            subprocess.run([*config, chance.choice(["false", "./mark.sh"])], check=True)


def test_it_answers_and_logs_as_a_one_off_process_does_while_all_else_changes(
    session, guard, remit, tmp_path
):
    """REMIT_TEST_SAMENESS says how many calls to compare, and seeds their choice."""
    count = int(os.environ.get("REMIT_TEST_SAMENESS", 30))
    chance = random.Random(count)
    guard.project = repository = fixture.build(tmp_path)
    guard.environment = {"CLAUDE_PROJECT_DIR": str(repository)}
    files = [DATA / "awkward.jsonl", DATA / "lookalikes.jsonl"]
    rows = [row for file in files for row in file.read_text().splitlines()]
    payloads = [session.bash(json.loads(row)["command"]) for row in rows]
    captured = [json.loads(file.read_text()) for file in sorted(DATA.glob("payloads/*.json"))]
    payloads = chance.sample(payloads, min(count, len(rows))) + chance.choices(
        captured, k=count // 4
    )
    chance.shuffle(payloads)
    choices = {
        "REMIT": ["", "", "", "off"],
        "TZ": ["UTC", "JST-9"],
        "CLAUDE_CODE_ENTRYPOINT": ["cli", "cli", "cli", "sdk-cli"],
        "CLAUDE_CODE_SUBAGENT_MODEL": ["", "opus"],
        "GIT_EXTERNAL_DIFF": ["", "./mark.sh"],
        "PATH": [os.environ["PATH"], f"{repository}/bin:/usr/bin:/bin"],
    }
    warm = {"XDG_STATE_HOME": str(tmp_path / "warm")}
    cold = {"XDG_STATE_HOME": str(tmp_path / "cold"), "REMIT_RESIDENT": "off"}
    session.warm_up()
    answers, served = set(), 0
    for payload in payloads:
        change_something(chance, guard, repository)
        drawn = {name: chance.choice(values) for name, values in choices.items()}
        variables = {name: value for name, value in drawn.items() if value}
        folder = repository / chance.choice([".", ".", "src", "odd/sort"])
        payload = payload | {"cwd": str(folder)}
        first, second = (
            session.call(payload, variables=variables | side, cwd=folder) for side in (warm, cold)
        )
        assert first.text == second.text, (payload, variables)
        answers.add(first.text)
        served += first.was_served
    assert served > 0.9 * len(payloads)
    assert len(answers) > 5
    logs = [logged(remit, env=os.environ | side, cwd=repository) for side in (warm, cold)]
    assert logs[0]
    assert [one | {"time": 0} for one in logs[0]] == [one | {"time": 0} for one in logs[1]]


def test_it_takes_on_the_callers_time_zone_and_folder(session, remit, tmp_path):
    session.warm_up()
    remit("pause")
    notices = set()
    for zone in ("UTC", "JST-9"):
        payload = session.guard.payload("SessionStart", MAIN, session_id=zone)
        notices.add(session.call(payload, variables={"TZ": zone}).answer.notice)
    assert len(notices) == 2
    write(tmp_path / "config/remit.toml", '[subagents]\naccess = "full"')
    remit("resume")
    for folder, is_denied in ((tmp_path, False), (tmp_path / "config", True)):
        call = session.call(session.bash("rm a"), None, {"CLAUDE_CONFIG_DIR": "config"}, cwd=folder)
        assert (call.was_served, call.answer.denied) == (True, is_denied)


def test_killed_before_any_of_its_writes_it_has_each_call_counted_and_logged_once(session, remit):
    session.guard.policy("[budget]\nspawns_per_prompt = 2")

    def spawn(number):
        call = {"tool_name": "Agent", "tool_input": {"prompt": "p", "description": "d"}}
        return session.guard.payload("PreToolUse", MAIN, session_id=f"s{number}", **call)

    for count in range(1, 100):
        session.kill_resident()
        session.warm_up(TRAP.format(count=count, names=WRITES, signal=signal.SIGKILL))
        call = session.call(spawn(count))
        assert not call.answer.denied
        assert [session.guard.send(spawn(count)).denied for _ in range(2)] == [False, True]
        if call.was_served:
            break
    assert 3 < count < 99
    sessions = [entry["session"] for entry in logged(remit)]
    assert sessions == [f"s{number}" for number in range(1, count + 1) for _ in range(3)]


def test_killed_at_seeded_points_it_leaves_the_verdict_and_one_log_line(session, remit):
    counts = random.Random(1).sample(range(1, 800), 5)
    for count in counts:
        session.kill_resident()
        session.warm_up(TRAP.format(count=count, names=(), signal=signal.SIGKILL))
        call = session.call(session.bash(f"rm {count}"))
        assert "Rule:" in call.answer.reason
        assert not call.was_served
    assert summaries(remit) == sorted(f"rm {count}" for count in counts)


def test_stopped_while_it_holds_a_lock_it_is_ended_and_replaced(session, remit):
    stopped = session.warm_up(TRAP.format(count=1, names=["pwrite"], signal=signal.SIGSTOP))
    calls = [session.begin(session.bash(f"rm {number}"), LAUNCHER) for number in range(3)]
    assert all("Rule:" in call.finish().answer.reason for call in calls)
    assert soon(lambda: not is_running(stopped))
    assert summaries(remit) == ["rm 0", "rm 1", "rm 2"]
    assert session.warm_up() != stopped


def test_a_call_that_gave_up_queueing_is_not_logged_when_the_resident_goes_on(session, remit):
    process = session.warm_up()
    os.kill(process, signal.SIGSTOP)
    try:
        assert session.call(session.bash("rm a"), LAUNCHER).answer.denied
        assert "busy or stopped" in remit("doctor", env=os.environ | session.variables).stdout
    finally:
        os.kill(process, signal.SIGCONT)
    assert session.call(session.bash("rm b")).was_served
    assert summaries(remit) == ["rm a", "rm b"]


def test_a_slow_call_holds_up_none_of_31_others_and_is_not_decided_twice(session, remit, project):
    process = session.warm_up(SLOW)
    slow = session.begin(session.bash("rm slow"))
    assert soon((project / "began").exists)
    commands = [f"{('ls', 'rm')[number % 2]} {number}" for number in range(31)]
    calls = [session.begin(session.bash(command), LAUNCHER) for command in commands]
    assert [call.finish().answer.denied for call in calls] == [c[0] == "r" for c in commands]
    (project / "go").touch()
    assert slow.finish().answer.denied
    assert slow.was_served
    assert summaries(remit) == sorted([*commands, "rm slow"])
    assert session.resident() == process


def test_it_drops_a_call_whose_hook_was_killed(session, remit, project):
    process = session.warm_up(SLOW)
    with session.begin(session.bash("rm slow")).process as caller:
        assert soon((project / "began").exists)
        caller.kill()
    assert soon(lambda: not is_running(process))
    assert summaries(remit) == []


def test_a_call_past_the_deadline_is_denied(session):
    session.warm_up(
        "import time\nfrom remit import hook\nhook.DEADLINE_SECONDS = 2\n"
        "hook.decide = lambda event, *_, decide=hook.decide: "
        "time.sleep(30) if hook.os.getenv('HANG') else decide(event, *_)"
    )
    call = session.call(session.bash("ls"), variables={"HANG": "1"})
    assert call.was_served
    assert "no verdict within 2 seconds" in call.answer.reason


def test_calls_that_start_together_leave_one_resident_which_ends_with_the_client(session, remit):
    for call in [session.begin(session.bash("ls")) for _ in range(4)]:
        assert call.finish().answer.silent
    process = session.warm_up()
    shown = remit("doctor", env=os.environ | session.variables).stdout
    assert shown.count("answers for the session") == 1
    assert f"Process {process} answers" in shown
    session.end()
    assert soon(lambda: not is_running(process))
    assert session.sockets() == []


def test_it_ends_when_idle_or_when_its_socket_is_removed(session):
    process = session.warm_up(
        "from remit import hook, resident\nhook.respond = lambda *given, respond=hook.respond: "
        "setattr(resident, 'IDLE_SECONDS', 0.2) or respond(*given)"
    )
    assert session.call(session.bash("ls")).was_served
    assert soon(lambda: not is_running(process))
    process = session.warm_up()
    shutil.rmtree(folders.cache())
    assert soon(lambda: not is_running(process))


def test_it_ends_once_a_call_has_made_it_much_larger(session):
    process = session.warm_up(
        "from remit import hook\nkept = []\nhook.respond = lambda *given, respond=hook.respond: "
        "kept.append(b'x' * (30 << 20)) or respond(*given)"
    )
    assert session.call(session.bash("rm a")).was_served
    assert soon(lambda: not is_running(process))


def test_the_very_next_call_after_an_upgrade_gets_the_new_code(session, tmp_path):
    install = Install(tmp_path / "my install")
    session.launcher = [install.python, *LAUNCHER[1:5], install.package / "launch.py"]
    tables = install.package / "programs/tables"
    upgrades = [
        lambda: write(tables / "new.toml", "\n"),
        lambda: write(tables / "text.toml", (tables / "text.toml").read_text() + "\n"),
        (install.package / "hook.py").unlink,
    ]
    for upgrade in upgrades:
        process = session.warm_up()
        upgrade()
        call = session.call(session.bash("rm a"))
        assert call.answer.denied
        assert not call.was_served
        assert soon(lambda process=process: not is_running(process))
    assert "damaged" in call.answer.reason


def test_init_doctor_and_check_leave_no_resident(session, remit):
    for arguments in (["init"], ["doctor"], ["check", "ls"]):
        assert remit(*arguments, env=os.environ | session.variables).stdout
    assert not Path(folders.cache(), "residents").exists()


def test_a_restricted_role_cannot_plant_a_socket(session):
    session.guard.policy('[subagents]\nwrite = ["~/**"]')
    session.warm_up()
    assert session.call(session.bash("ln -s /tmp/mine ~/elsewhere")).answer.silent
    assert session.call(session.bash(f"ln -sf /tmp/mine {session.sockets()[0]}")).answer.denied


def test_the_environment_reaches_no_file(session, home):
    session.variables["ANTHROPIC_API_KEY"] = key = "dummy-key-0123456789"
    session.warm_up()
    assert session.call(session.bash("rm a")).was_served
    assert not any(key.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())


GREET = """
import os, socket, sys
connection = socket.socket(socket.AF_UNIX)
try:
    os.chdir(os.path.dirname(sys.argv[1]))
    connection.connect(os.path.basename(sys.argv[1]))
    print("greeted" if connection.recv(64) else "refused")
except OSError:
    print("refused")
"""


@pytest.mark.sandbox
def test_a_sandboxed_command_is_never_served(session, remit):
    require_overlays()
    session.warm_up()
    greet = [os.path.realpath(sys.executable), "-c", GREET, session.sockets()[0]]
    assert subprocess.check_output(greet, text=True) == "greeted\n"
    assert remit("run", "--network", "--", *greet).stdout == "refused\n"
    # Even by a sandbox that hides nothing.
    assert subprocess.check_output(["bwrap", "--dev-bind", "/", "/", *greet]) == b"refused\n"


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root, to become another user")
def test_another_user_is_never_served(session):
    session.warm_up()
    [address] = session.sockets()
    for path in (address, address.parent):
        path.chmod(0o777)
    as_nobody = GREET.replace(
        "    connection.connect", "    os.setuid(65534)\n    connection.connect"
    )
    assert subprocess.check_output([sys.executable, "-c", as_nobody, address]) == b"refused\n"
