import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from remit.base import locks
from remit.ledger.session import Session

HOLD = """
import os, sys
for path in sys.argv[1:]:
    os.lockf(os.open(path, os.O_RDWR | os.O_CREAT), os.F_LOCK, 0)
print(flush=True)
sys.stdin.read()
"""


@contextmanager
def held(*paths):
    command = [sys.executable, "-S", "-c", HOLD, *paths]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        yield holder


def test_a_holder_that_is_stuck_is_given_up_and_a_new_one_is_waited_for(tmp_path, monkeypatch):
    path = str(tmp_path / "lock")
    with held(path) as holder:
        os.utime(path, (0, 0))
        with pytest.raises(TimeoutError), locks.locked(path, 3600):
            pass
        os.utime(path)
        monkeypatch.setattr(locks, "_LEAST_WAIT_SECONDS", 0)
        monkeypatch.setattr(locks.time, "sleep", lambda _: holder.stdin.close())
        with locks.locked(path, 3600):
            assert holder.stdin.closed


def test_with_every_lock_of_a_session_stuck_calls_are_still_judged(guard, monkeypatch):
    monkeypatch.setattr(locks, "_LEAST_WAIT_SECONDS", 0)
    guard.policy("[budget]\nspawns_per_prompt = 9\n")
    guard.spawn("Explore"), guard.write("a")
    folder = Path(Session("session").folder)
    stuck = [folder / "recent", *folder.glob("*.lock")]
    with held(*stuck):
        for path in stuck:
            os.utime(path, (0, 0))
        assert "Rule:" in guard.write("a").reason
        assert not guard.bash("ls").denied
        spawn = guard.spawn("Explore")
        assert not spawn.denied and "does not let go" in spawn.notice
