"""A stand-in for the client's process, and hook calls made in its name."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from remit import launch, resident
from remit.base import folders
from tests.guarding import Answer

LAUNCHER = [sys.executable, "-I", "-S", "-X", "importtime", launch.__file__, "--scope", "local"]
# The same, but it queues for as long as a busy machine needs, and so is sure to be served.
_PATIENTLY = """
import sys
launch = {"__name__": "launch", "__file__": sys.argv[1]}
exec(open(sys.argv[1], "rb").read(), launch)
launch["QUEUE_SECONDS"] = 30
launch["main"](sys.argv[2:])
"""
PATIENT_LAUNCHER = [*LAUNCHER[:5], "-c", _PATIENTLY, *LAUNCHER[5:]]


def is_running(process):
    listing = subprocess.run(["ps", "-o", "stat=", "-p", str(process)], capture_output=True)
    return listing.stdout.strip()[:1] not in (b"", b"Z")


def soon(condition):
    """Whether it comes true. The limit is only there so that a failing test ends."""
    limit = time.monotonic() + 20
    while not condition() and time.monotonic() < limit:
        time.sleep(0.05)
    return condition()


class Call:
    """One hook process, started at once."""

    def __init__(self, command, payload, environment, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen(command, env=environment, **pipes, **options)
        self.process.stdin.write(json.dumps(payload).encode())
        self.process.stdin.close()
        self.process.stdin = None

    def finish(self):
        self.text, errors = self.process.communicate(timeout=180)
        lines = errors.decode().splitlines()
        assert self.process.returncode == 0, errors
        assert [line for line in lines if not line.startswith("import time:")] == []
        self.imports = {line.rpartition("|")[2].strip() for line in lines[1:]}
        self.was_served = "remit.resident" not in self.imports
        self.answer = Answer(self.text)
        return self


class Session:
    def __init__(self, guard):
        self.guard = guard
        self.client = subprocess.Popen(["cat"], stdin=subprocess.PIPE)
        self.launcher = PATIENT_LAUNCHER
        self.variables = {"CLAUDE_PID": str(self.client.pid), "REMIT_RESIDENT": ""}

    def bash(self, command):
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        return self.guard.payload("PreToolUse", "Explore", **call)

    def begin(self, payload, command=None, variables=(), **options):
        environment = os.environ | self.guard.environment | self.variables | dict(variables)
        return Call(command or self.launcher, payload, environment, **options)

    def call(self, payload, *arguments, **options):
        return self.begin(payload, *arguments, **options).finish()

    def sockets(self):
        return list(Path(folders.cache(), "residents").glob(f"{self.client.pid}-*"))

    def resident(self):
        """Its process id, or None."""
        for address in self.sockets():
            with suppress(OSError, IndexError):
                return int(resident.greeting(address, 20).split()[1])
        return None

    def warm_up(self, prelude=None):
        """Start a resident. It is a fork, so it keeps what the Python in `prelude` changes."""
        start = f"{prelude}\nfrom remit import launch\nlaunch.main([])"
        command = [sys.executable, "-c", start] if prelude else None
        for _ in range(5):  # none starts in a call that began just as a file changed
            self.call(self.guard.payload("UserPromptSubmit", None, prompt="p"), command)
            if process := self.resident():
                return process
        raise AssertionError("no resident started")

    def kill_resident(self):
        if process := self.resident():
            os.kill(process, signal.SIGKILL)
            assert soon(lambda: not is_running(process))

    def end(self):
        self.client.kill()
        self.client.wait()
        self.client.stdin.close()
