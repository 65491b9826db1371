"""The limits for `remit run --as`, which come from the policy."""

import os
from collections.abc import Callable

from remit.base.text import quoted
from remit.guards.confinement.limits import limits_for
from remit.guards.context import Context
from remit.guards.notices.policy import broken_files
from remit.hosts.detection import host_of_sandbox
from remit.sandbox.limits import Limits


def limits_of(caller: str, folder: str, say: Callable[[str], None]) -> Limits:
    context = Context.load(host_of_sandbox(os.environ, caller))
    for problem in broken_files(context):
        say(problem)
    role = context.main_role() if caller == "main" else context.agent_role(caller)
    known = {name.casefold() for name in ("main", *context.known_types())}
    if caller.casefold() not in known and not context.host.agents.definition(caller):
        say(f"no agent type {quoted(caller)} is defined here, so it is held as any other would be")
    return limits_for(role, context, folder)
