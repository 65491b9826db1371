"""Is the hook registered, once, for every event that the policy needs?"""

from collections.abc import Iterator

from remit.hosts.claude.checks.client import FIRST_CLIENT_WITH_SKILL_SHELL_EVENT
from remit.hosts.claude.checks.configuration import Configuration
from remit.hosts.claude.events import TOOL_CALLS
from remit.hosts.claude.setup.registration import (
    EVENTS,
    EVENTS_OF_VERSION_1,
    SKILL_SHELL_EVENT,
    expected_entries,
    settings_path,
)
from remit.hosts.claude.wiring.sources import shortfall
from remit.hosts.common.entries import are_outdated
from remit.hosts.common.hook_line import fallback_of
from remit.model.findings import Finding, fault, ok, warning

_LOST_WITHOUT = {
    "SessionStart": "main gets no brief",
    "UserPromptSubmit": "budgets are not reset, and background agents bring no receipts",
    "PreToolUse": "tool calls are not judged",
    "PreSkillShellCommand": "a skill's inline shell is not judged",
    "SubagentStart": "subagents get no brief",
    "SubagentStop": "reports are not checked",
    "PostToolUse": "parents get no receipts",
    "PostToolUseFailure": "failed spawns still count against the budget",
    "PostToolBatch": "refused calls go unnoticed",
    "ConfigChange": "a change of settings can drop the hook unnoticed",
}


def check(config: Configuration, deadline: float) -> Iterator[Finding]:
    sources = config.registrations
    if not sources:
        yield fault("Remit's hook is not registered for this project.", "Run `remit init`.")
        return
    findings = [
        *_gaps(config),
        *_doubles(config),
        *_outdated(config),
        *_short_timeouts(config, deadline),
    ]
    launch, root = config.locations.launch, config.locations.root
    shared = settings_path("project", config.locations)
    if launch != root and [one.path for one in sources] == [shared]:
        text = f"A session started in this folder does not read {shared}."
        findings.append(warning(text, f"Start Claude Code in {root}, or run `remit init`."))
    yield from findings or [ok(f"In {config.shown(sources[0].path)}, for every event.")]


def _gaps(config: Configuration) -> Iterator[Finding]:
    sources = config.registrations
    version = config.client.version if config.client else ()
    # Entries of version 1 still do all that they did. `_outdated` says how to renew them.
    for event, matcher in (EVENTS_OF_VERSION_1 if config.has_only_version_1 else EVENTS).items():
        if event == SKILL_SHELL_EVENT and () < version < FIRST_CLIENT_WITH_SKILL_SHELL_EVENT:
            continue
        entries = [entry for source in sources for entry in source.entries if entry.event == event]
        shortfalls = [shortfall(entry, matcher) for entry in entries] or ["is missing"]
        if all(shortfalls):
            lost = _LOST_WITHOUT[event]
            yield fault(f"The {event} entry {shortfalls[0]}, so {lost}.", sources[-1].repair)


def _doubles(config: Configuration) -> Iterator[Finding]:
    sources = config.registrations
    for source in sources:
        events = [entry.event for entry in source.entries]
        if len(events) > len(set(events)):
            yield warning(f"Registered twice in {config.shown(source.path)}.", source.repair)
    if len(sources) > 1:
        files = " and ".join(config.shown(source.path) for source in sources)
        own = [source.scope for source in sources if source.scope not in ("plugin", "managed")]
        spare = next((scope for scope in ("local", "user", "project") if scope in own), None)
        yield warning(
            f"Registered twice, in {files}. It counts and briefs once, but every call is slower.",
            f"Run `remit uninstall --scope {spare}`." if spare else "Disable Remit's plugin.",
        )


def _short_timeouts(config: Configuration, deadline: float) -> Iterator[Finding]:
    """The client lets a call through when its hook runs out of time."""
    for source in config.registrations:
        timeouts = [one.handler.get("timeout") for one in source.entries if one.event in TOOL_CALLS]
        if any(isinstance(one, int | float) and one <= deadline for one in timeouts):
            yield warning(
                f'A "timeout" in {config.shown(source.path)} is not above {deadline} '
                "seconds, so a call that is slow to judge can pass unjudged.",
                source.repair,
            )


def _outdated(config: Configuration) -> Iterator[Finding]:
    for source in config.registrations:
        fallback = fallback_of(entry.command for entry in source.entries)
        if are_outdated(source.entries, expected_entries(source.scope, fallback)):
            yield warning(
                f"The entries in {config.shown(source.path)} are not the ones that this install "
                "writes: they are older, edited, or start another copy of Remit.",
                source.repair,
            )
