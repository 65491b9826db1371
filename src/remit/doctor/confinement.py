"""Whether unproven commands will run confined, and what they need where they will not."""

from collections.abc import Iterator

from remit.base.identity import spelling
from remit.doctor.setup import Setup
from remit.guards import confinement
from remit.guards.confinement import readiness
from remit.model.findings import Finding, ok, warning


def check(setup: Setup) -> Iterator[Finding]:
    if not _is_wanted(setup):
        yield ok('No role has unproven = "sandbox".')
    elif readiness.no_sandbox(setup.context):
        yield ok("Off, because no sandbox works here.")  # which has a finding of its own
    elif findings := list(check_settings(setup)):
        yield from findings
    elif (version := setup.inspection.client_version) and not readiness.is_trusted(
        setup.context.host, version
    ):
        yield _off(
            setup,
            f"Remit has not yet seen a shell of version {version} find its ticket",
            "It comes on by itself once any command has run in a session. Until then",
        )
    else:
        yield ok("Tests and scripts run as written, in the sandbox.")


def check_settings(setup: Setup) -> Iterator[Finding]:
    """The causes that can be found without starting the client."""
    context = setup.context
    if not _is_wanted(setup) or readiness.no_sandbox(context):
        return
    if not setup.inspection.reports_call_ends:
        yield _off(setup, readiness.OLD_ENTRIES, "Run `remit init` again. Until then")
    elif cause := context.host.shells.obstacle():
        yield _off(setup, cause, "While that is so")
    else:
        for role in (context.main_role(), *context.agent_roles()):
            if confinement.is_wanted_by(role) and (cause := confinement.why_unheld(role, context)):
                yield warning(
                    f"Commands of {'main' if role.is_main else role.name or 'subagents'} are "
                    f"denied instead of confined: {cause}.",
                    "Narrow that role's `write`, or get the better sandbox.",
                )


def _is_wanted(setup: Setup) -> bool:
    context = setup.context
    return any(map(confinement.is_wanted_by, (context.main_role(), *context.agent_roles())))


def _off(setup: Setup, cause: str, lead: str) -> Finding:
    rule = setup.context.host.shells.permission_rule(f"{spelling(setup.environment)} run")
    if not rule:  # a host that never confines, so there is nothing to mend
        return ok(f"Off, because {cause}. Agents are told to use `remit run`.")
    return warning(
        f"Confinement is off, because {cause}.",
        f"{lead}, agents are told to use `remit run`, which prompts unless you allow {rule}.",
    )
