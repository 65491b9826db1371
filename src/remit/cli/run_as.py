"""`remit run --as`. It needs the policy, so `remit.cli.run` starts it as a program of its own."""

import os
import sys
from functools import partial

from remit.base.text import quoted
from remit.cli.run import finish, say
from remit.guards.confinement.limits import limits_for
from remit.guards.context import Context
from remit.guards.notices.policy import broken_files
from remit.hosts.detection import host_of_sandbox
from remit.hosts.sandboxing import enclosing_sandbox
from remit.sandbox.confined import current_folder, run_confined


def _run(caller: str, command: list[str]) -> int:
    folder = current_folder()
    context = Context.load(host_of_sandbox(os.environ))
    for problem in broken_files(context):
        say(problem)
    role = context.main_role() if caller == "main" else context.agent_role(caller)
    known = {name.casefold() for name in ("main", *context.known_types())}
    if caller.casefold() not in known and not context.host.agents.definition(caller):
        say(f"no agent type {quoted(caller)} is defined here, so it is held as any other would be")
    limits = limits_for(role, context, folder)
    return run_confined(command, limits, enclosing=enclosing_sandbox(os.environ), say=say).exit


if __name__ == "__main__":
    os._exit(finish(partial(_run, sys.argv[1], sys.argv[2:])))
