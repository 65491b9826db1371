"""The launcher: what it imports, and when it does without a resident."""

import marshal
import os
import socket
import sys
from contextlib import chdir
from pathlib import Path

import pytest

from remit.base import folders
from tests.guarding import MAIN
from tests.residents import Call

# As current installers write the `remit` command.
MAIN_SCRIPT = "from remit.cli import main; main()"


def imported_at_start(*flags):
    command = [sys.executable, *flags, "-X", "importtime", "-c", "input()"]
    return Call(command, "", os.environ).finish().imports


def test_a_served_call_imports_only_modules_written_in_c(session):
    session.warm_up()
    call = session.call(session.bash("rm a"))
    assert call.answer.denied
    assert call.imports - imported_at_start("-I", "-S") - {*sys.builtin_module_names} <= {"_socket"}


def test_the_remit_command_reaches_the_same_resident_without_loading_the_rest(session):
    session.warm_up()
    patiently = f"from remit import launch; launch.QUEUE_SECONDS = 30; {MAIN_SCRIPT}"
    command = [sys.executable, "-X", "importtime", "-c", patiently, "hook"]
    call = session.call(session.bash("rm a"), command)
    assert call.answer.denied
    added = call.imports - imported_at_start() - {*sys.builtin_module_names, "_socket"}
    assert added == {"remit", "remit.cli", "remit.launch"}


@pytest.mark.parametrize(
    "variables",
    [
        {"REMIT_RESIDENT": "off"},
        {"CLAUDE_PID": ""},
        {"CLAUDE_PID": "../1"},
        {"CLAUDE_PID": "9" * 30},
    ],
    ids=str,
)
def test_switched_off_or_with_no_client_to_watch_it_leaves_no_resident(session, variables):
    assert session.call(session.bash("rm a"), variables=variables).answer.denied
    assert not Path(folders.cache(), "residents").exists()


def test_a_large_event_never_reaches_the_resident(session):
    process = session.warm_up()
    content = {"file_path": "big", "content": "x" * 20_000_000}
    for caller, is_denied in ((MAIN, False), ("Explore", True)):
        payload = session.guard.payload("PreToolUse", caller, tool_name="Write", tool_input=content)
        call = session.call(payload)
        assert (call.was_served, call.answer.denied) == (False, is_denied)
        assert "could not be judged" not in call.answer.reason
    assert session.resident() == process


def test_a_long_and_odd_home_has_a_resident_too(session, home, monkeypatch):
    monkeypatch.setenv("HOME", str(home / ("it's é %s\n" * 20)))
    session.warm_up()
    assert session.call(session.bash("ls")).was_served


def test_a_folder_that_others_can_enter_is_not_used(session, remit):
    session.warm_up()
    session.sockets()[0].parent.chmod(0o755)
    call = session.call(session.bash("rm a"))
    assert call.answer.denied
    assert not call.was_served
    assert "is not yours alone" in remit("doctor", env=os.environ | session.variables).stdout


@pytest.mark.parametrize(
    ("greeting", "reply"),
    [(b"", None), (b"remit/2 1", None), (b"remit/1 %d", b""), (b"remit/1 %d", b'..{"hookSpe')],
)
def test_another_version_is_told_nothing_and_a_cut_off_answer_is_not_used(session, greeting, reply):
    session.warm_up()
    [address] = session.sockets()
    session.kill_resident()
    address.unlink()
    with chdir(address.parent):
        impostor = socket.create_server(address.name, family=socket.AF_UNIX)
    with impostor:
        call = session.begin(session.bash("rm a"))
        with impostor.accept()[0] as connection, connection.makefile("rb") as stream:
            connection.sendall(greeting.replace(b"%d", b"%d" % session.client.pid))
            if request := greeting and stream.read():
                assert b"rm a" in marshal.loads(request)[0]
                connection.sendall(reply)
            assert bool(request) == (reply is not None)
        assert "Rule:" in call.finish().answer.reason


def test_a_small_event_is_judged_with_little_memory_to_spare(session):
    tight = """if True:
        import resource
        from remit import launch, resident
        size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (size + (32 << 20),) * 2)
        launch.main([])"""
    call = session.call(session.bash("rm a"), [sys.executable, "-c", tight], {"CLAUDE_PID": ""})
    assert "Rule:" in call.answer.reason
