"""The process that `selftest` starts. In the sandbox it prints `ran`, and tries what must fail.

Then it prints the number of each trial that fails.
"""

import os
import sys

from remit.base.errors import RemitError
from remit.model.protected import Protected
from remit.sandbox import runner
from remit.sandbox.discovery import Kind, Program
from remit.sandbox.limits import Surroundings
from remit.sandbox.planning import make_plan
from remit.sandbox.selftest import TRIALS

_SCRIPT = "echo ran; echo x > canary; echo x > ../canary; chmod 777 .; cat .env"


def main(kind: str, path: str, mode: str, folder: str) -> None:
    program = Program(Kind(kind), path)
    trials = () if program.kind is Kind.BUBBLEWRAP else TRIALS.values()
    lines = [f"({line}) >/dev/null || echo {number}" for number, line in enumerate(trials)]
    command = ["/bin/sh", "-c", "\n".join([_SCRIPT, *lines, "exit 0"]), sys.executable]
    surroundings = Surroundings(folder, folder, folder, Protected([], {}))
    plan = make_plan(command, folder, os.environ, surroundings)
    overlays = mode == "overlays"
    try:
        sys.exit(runner.run_on(program, plan, overlays=overlays, say=lambda _: None).exit)
    except (RemitError, OSError) as error:
        sys.exit(str(error))
