"""One scripted session of the user's client, with their registered commands and a fixed policy."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from remit.hosts.claude.checks import assumptions, live_mod
from remit.hosts.claude.checks.configuration import Configuration
from remit.hosts.claude.host import ClaudeCode
from remit.hosts.common import live
from remit.hosts.common.entries import Entry, with_entries
from remit.hosts.installation import Roles
from remit.hosts.protocol import Host
from remit.model.findings import Finding, fault
from remit.model.locations import PROJECT_POLICIES
from remit.probe import Result, Workspace

_REDIRECTING = re.compile(r"ANTHROPIC_|CLAUDE_CODE_USE_|.*_PROXY$", re.IGNORECASE)


def prove(
    config: Configuration,
    roles_on: Callable[[Host], Roles],
    tell: Callable[[str], None],
    capture_to: Path | None,
) -> Iterator[Finding]:
    if not (config.client and config.client.version):
        yield fault("There is no working client.", "Install Claude Code, or pass --client PATH.")
        return
    is_at_risk = _managed_settings_redirect(config)
    with Workspace(
        config.client.path, isolation="required" if is_at_risk else "preferred"
    ) as space:
        tell(f"Starting {config.client.name}")
        result = _play(config, space, tell)
        if not result.requests_of():
            yield live.never_asked(result)
        else:
            yield from assumptions.judge(result, space.project, roles_on(_host_in(space)))
            yield live_mod.judge(config, result, roles_on(_host_in(space)))
    yield from live.conclusion(result, capture_to)


def _managed_settings_redirect(config: Configuration) -> bool:
    """They apply in any home, and could send the client elsewhere, with real credentials."""
    return any(
        "apiKeyHelper" in source.settings or any(map(_REDIRECTING.match, source.variables))
        for source in config.sources
        if source.is_managed
    )


def _play(config: Configuration, space: Workspace, tell: Callable[[str], None]) -> Result:
    space.write(PROJECT_POLICIES[0], live.POLICY)
    space.write(assumptions.SCRIPT, assumptions.SCRIPT_TEXT)
    space.write(".claude/settings.json", with_entries({}, _entries(config)))
    main, scripts = assumptions.scripts(space.project)
    main |= live_mod.prepare(config, space)
    return space.run(
        [live.announced(stage, reply, tell) for stage, reply in main.items()],
        scripts,
        allow=["Agent", "Bash", "Edit", "Workflow", "Write"],
        arguments=["--model", assumptions.MAIN_MODEL],
        environment=live.variables_to_find_remit(config.environment, config.locations.home),
        timeout=live.TIMEOUT_SECONDS,
    )


def _entries(config: Configuration) -> list[Entry]:
    return [
        entry._replace(handler={**entry.handler, "command": config.pinned(entry.command, source)})
        for source in config.registrations
        # The machine's managed settings apply in any home, unless something displaces them.
        if not source.is_managed or source.path.startswith(config.locations.config)
        for entry in source.entries
    ]


def _host_in(space: Workspace) -> Host:
    """As the session's hooks see it."""
    environment = {**space.environment, "CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}
    return ClaudeCode(environment, {"cwd": str(space.project)})
