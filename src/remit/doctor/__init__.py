"""Is the guard really on? Each check takes the `Setup` and yields findings."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from remit.doctor import agents, command, confinement, machine, policy, resident, sandbox, switches
from remit.doctor.setup import Setup, trial_context
from remit.hook import DEADLINE_SECONDS
from remit.hosts.detection import check_other_clients
from remit.model.findings import Finding, ok


class Check(Struct, frozen=True):
    run: Callable[[Setup], Iterable[Finding]]
    all_is_well: str = ""  # what it means if the check finds nothing


CHECKS = {
    "policy": Check(policy.check_files),
    "agents": Check(policy.check_agent_tables, "Every [agent.X] table matches a known agent."),
    "definitions": Check(agents.check_dropped, "Every agent's file loads."),
    "editors": Check(
        lambda setup: agents.check_editors(setup.context),
        "No agent loses its editing tools unasked.",
    ),
    "tiers": Check(policy.check_inheritance, "No agent inherits a top model unasked."),
    "settings": Check(
        lambda setup: setup.inspection.check_settings_files(), "No settings file has a known fault."
    ),
    "registration": Check(lambda setup: setup.inspection.check_registration(DEADLINE_SECONDS)),
    "command": Check(command.check),
    "switches": Check(switches.check, "Nothing switches hooks or Remit off."),
    "other hooks": Check(
        lambda setup: setup.inspection.check_other_hooks(),
        "None is seen to rewrite the calls that Remit judges, nor any mod to overrule it.",
    ),
    "client": Check(machine.check_client),
    "other hosts": Check(lambda setup: check_other_clients(setup.inspection.host)),
    "sandbox": Check(sandbox.check),
    "confinement": Check(confinement.check),
    "resident": Check(resident.check, "None is running. A session's first call starts one."),
    "log": Check(machine.check_log),
    "last fired": Check(machine.check_last_fired),
}


def examine(setup: Setup) -> Iterator[tuple[str, Finding]]:
    """Each finding with its topic."""
    for topic, check in CHECKS.items():
        findings = list(check.run(setup))
        if check.all_is_well and not findings:
            findings.append(ok(check.all_is_well))
        yield from ((topic, finding) for finding in findings)


def prove(setup: Setup, tell: Callable[[str], None], capture: Path | None) -> Iterable[Finding]:
    """The findings of a scripted session of the user's client."""
    return setup.inspection.check_live(trial_context, tell, capture)
