"""How `remit init` ends: what could undo the guard, and the guard at work."""

import os
import sys

import typer

from remit.base import folders, git_ignore, identity, paths
from remit.base.text import printable, shell_word
from remit.cli.columns import counted
from remit.cli.output import console, warn
from remit.decide import judge
from remit.doctor import agents, command, confinement, switches
from remit.doctor.setup import Setup
from remit.guards.context import Context
from remit.guards.notices.policy import broken_files, policy_warnings
from remit.history.presets import compare_presets
from remit.hosts import absence
from remit.hosts.installation import Installation, Registration, Sample, Trial
from remit.hosts.past_detection import detect_past
from remit.hosts.protocol import Host
from remit.hosts.selection import DEFAULT_HOST, select_inspection
from remit.model.findings import Level
from remit.model.locations import Locations

_SECONDS_FOR_THE_PAST = 3


def shown(path: str, locations: Locations) -> str:
    """A path as the user would type it: in full, unless they stand in the project's root."""
    return printable(locations.shown(path) if os.path.samefile(".", locations.root) else path)


def conclude(installation: Installation, scope: str, settings_path: str) -> None:
    context = Context.load(installation.host)
    setup = Setup(select_inspection(os.environ, name=installation.name))
    cautions = [*broken_files(context), *_about_install(scope, settings_path, context.host)]
    for caution in [*cautions, *_doctors_objections(setup)]:
        warn(caution)
    look_ahead(context)
    if scope == "project":
        console.print(_about_teammates(settings_path))
    console.print(f"It takes effect in new {context.host.traits.name} sessions.")
    if installation.name == DEFAULT_HOST:  # no other's past is read
        console.print("  remit replay    tries this policy on your past sessions")
    console.print("  remit doctor    checks that the guard is really on")
    if (spelling := identity.spelling(os.environ)) != "remit":
        console.print(f"This remit is not on your PATH; run it as {printable(spelling)}")
    console.print()
    _demonstrate(installation.sample_writes(scope), context)
    _try_the_others(installation, setup, settings_path)
    if installation.activation:
        console.print(f"\n{installation.activation}", style="bold yellow")


def look_ahead(context: Context) -> None:
    """What the guard will get in the way of."""
    for finding in agents.check_editors(context):
        style = "yellow" if finding.level == Level.WARNING else None
        console.print(str(finding), style=style)
    past = compare_presets(detect_past(os.environ), _SECONDS_FOR_THE_PAST)
    if past.calls:
        sessions = counted(
            len(past.sessions), "past session" if past.is_whole else "recent session"
        )
        sample = "" if past.is_whole else "a sample of "
        denied = ", ".join(f"{name} {count:,}" for name, count in past.denied.items())
        console.print(
            f"Of {sample}{counted(past.calls, 'call')} in {sessions}, "
            f"each preset would have denied: {denied}."
        )


def _about_install(scope: str, path: str, host: Host) -> list[str]:
    locations, found = host.locations, []
    if scope != "project" and git_ignore.would_be_committed(path):
        found.append(
            f"{shown(path, locations)} now holds absolute paths of this machine, and git does not "
            "ignore it. Elsewhere they would deny every subagent: share `--scope project` instead."
        )
    if scope != "project" and identity.is_throwaway(folders.PACKAGE):
        found.append(f"This Remit runs from a cache that may be cleared. {_how_to_install()}")
    if scope == "project" and _is_found_only_while_active(locations):
        found.append(
            f"The hook finds `remit` only while {sys.prefix} is active. For sessions started "
            f"without it: {_how_to_link()}"
        )
    if scope != "user" and locations.launch != locations.root:
        found.append(f"The project's root is {locations.root}. Start {host.traits.name} there.")
    if scope != "user" and locations.root == os.path.realpath(locations.home):
        found.append("This is your home folder. To guard every project, use `--scope user`.")
    if not os.path.isdir(folders.PACKAGE + "/__pycache__"):
        found.append(
            f"The hook will be slow until the owner of {folders.PACKAGE} runs "
            f"`{sys.executable} -m compileall` on it."
        )
    return found


def _about_teammates(path: str) -> str:
    fallback = absence.fallback_in(path)
    effect = "denied (`--if-missing warn` spares them)" if fallback.denies else "unguarded"
    return (
        f"A teammate who lacks Remit is told to {fallback.how_to_install}. "
        f"Until then, their subagents are {effect}."
    )


def _is_found_only_while_active(locations: Locations) -> bool:
    own, entries = os.path.dirname(sys.executable), identity.lasting_path(os.environ).split(":")
    others = [entry for entry in entries if entry != own] + [f"{locations.home}/.local/bin"]
    is_active = os.environ.get("VIRTUAL_ENV") == sys.prefix and own in entries
    return is_active and not identity.find_program("remit", ":".join(others), None)


def _how_to_install() -> str:
    return f"To install it, {absence.how_to_install()}, then run `remit init` again."


def _how_to_link() -> str:
    scripts = identity.scripts()
    if not scripts or identity.is_throwaway(folders.PACKAGE):
        return _how_to_install()
    return f"Run `mkdir -p ~/.local/bin && ln -sf {shell_word(scripts[0])} ~/.local/bin`."


def _doctors_objections(setup: Setup) -> list[str]:
    """From those of its checks that are quick."""
    wiring = setup.context.host.wiring
    findings = [*policy_warnings(setup.context), *setup.inspection.check_settings_files()]
    findings += [*switches.check(setup), *confinement.check_settings(setup)]
    findings += [*wiring.overrulers(), *wiring.old_registrations().values()]
    return [str(finding) for finding in findings if finding.level != Level.OK]


def _demonstrate(samples: list[Sample], context: Context) -> None:
    """Run the registered command on a write that the policy denies."""
    for sample in samples:
        expected = judge(sample.event, context)
        if expected.denial:
            break
    trial = sample.run()
    _require_found(trial)
    if trial.denial is not None:
        console.print(f"{sample.name}: denied.", style="bold red")
        console.print(f"  {printable(trial.denial)}")
    elif trial.fault or (expected.denial and context.policy.mode == "enforce"):
        fault = trial.fault or "it let a write through"
        warn(f"The hook does not work: {fault}. Run `remit doctor`.")
        raise typer.Exit(1)
    elif expected.denial:
        console.print(f"{sample.name}: audit mode only logs that it would be denied.", style="bold")
        console.print(f"  {printable(expected.reason)}")
    else:
        console.print(f"{sample.name}: this policy lets it.", style="bold")


def _require_found(trial: Trial) -> None:
    if trial.is_missing:
        lost = "no working `remit` on PATH or in ~/.local/bin"
        warn(f"The hook does not work yet: sessions will find {lost}. {_how_to_link()}")
        raise typer.Exit(1)


def _try_the_others(installation: Installation, setup: Setup, settings_path: str) -> None:
    """Every registration fires, and a denial from any of them stands.

    The user may not have read the project yet, so neither its commands nor its variables are used.
    """
    host, findings = installation.host, []
    for one in setup.inspection.registrations():
        if one.path == settings_path:
            continue
        if one.is_standard or _is_the_users(one, host.locations):
            findings.append(command.try_out(one, setup, host.environment))
            continue
        warn(
            f"{shown(one.path, host.locations)} holds a line for Remit that this install would "
            "not write, so it was not run. Read it, then run `remit doctor`."
        )
        if one.is_portable:
            _require_found(installation.sample_writes("project")[0].run())
    if faults := [finding for finding in findings if finding.is_fault]:
        for finding in faults:
            warn(f"Remit is also registered elsewhere. {finding}")
        raise typer.Exit(1)


def _is_the_users(registration: Registration, locations: Locations) -> bool:
    return (
        registration.scope in ("user", "managed")
        or paths.is_within(locations.config, registration.path)  # a plugin that they installed
        or git_ignore.is_ignored(registration.path)
    )
