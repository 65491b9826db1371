"""Warnings about other hooks that change the calls which Remit judges."""

from collections.abc import Iterator

from remit.base.text import quoted
from remit.hosts.claude.checks.configuration import Configuration
from remit.hosts.claude.events import SPAWNING_TOOLS
from remit.hosts.claude.matchers import matches
from remit.hosts.claude.rewriters import handlers_before_calls, may_rewrite
from remit.hosts.claude.tool_effects import EDITING
from remit.hosts.claude.wiring.sources import Source
from remit.hosts.common.entries import Entry
from remit.model.findings import Finding, warning


def check(config: Configuration) -> Iterator[Finding]:
    for source in config.loaded:
        for _, matcher, handler in _foreign_entries(source):
            if not may_rewrite(handler, source.path, config.locations, config.environment):
                continue
            hook = f"{quoted(str(handler['command']))} in {config.shown(source.path)}"
            if any(matches(matcher, tool) for tool in SPAWNING_TOOLS):
                yield warning(
                    f"{hook} may rewrite spawns too. Only one rewrite survives, so a model or "
                    "effort that Remit fills in can be lost.",
                    'Narrow its matcher to other tools, or set default_model = "required".',
                )
            elif any(matches(matcher, tool) for tool in ("Bash", *EDITING)):
                yield warning(
                    f"{hook} may rewrite commands or edits. Remit judges them as they were before.",
                    "Make sure that it adds nothing which the policy would deny.",
                )


def _foreign_entries(source: Source) -> list[Entry]:
    entries = [
        Entry(event, *found)
        for event in ("PreToolUse", "PermissionRequest")
        for found in handlers_before_calls(source.settings, event)
    ]
    return [entry for entry in entries if entry not in source.entries]
