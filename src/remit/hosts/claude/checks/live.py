"""One scripted session of the user's client, with their registered commands and a fixed policy."""

import os
import re
import site
from collections.abc import Callable, Iterator
from pathlib import Path

from remit.base.text import clip
from remit.hosts.claude.checks import assumptions, capture, live_mod
from remit.hosts.claude.checks.configuration import Configuration
from remit.hosts.claude.host import ClaudeCode
from remit.hosts.common.entries import Entry, with_entries
from remit.hosts.installation import Roles
from remit.hosts.protocol import Host
from remit.model.findings import Finding, Level, fault, ok
from remit.model.locations import PROJECT_POLICIES
from remit.probe import Request, Result, Workspace
from remit.probe.scripts import Reply, Turn

TIMEOUT_SECONDS = 60  # it takes a few, but a busy machine must not pass for a broken guard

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
            said = clip((result.stderr.strip() or result.stdout.strip() or "nothing"), 400)
            text = f"The client never asked the scripted API. It said: {said}"
            yield fault(text, "Mend that, or the hook if it hangs, and try again.")
        else:
            yield from assumptions.judge(result, space.project, roles_on(_host_in(space)))
            yield live_mod.judge(config, result, roles_on(_host_in(space)))
    if result.returncode is None:
        text = f"The session did not end within {TIMEOUT_SECONDS} seconds."
        yield fault(text, "Look for a hook that hangs, or try again when the machine is less busy.")
    if result.isolated:
        yield ok("It ran in a network namespace that has only loopback.")
    else:
        yield ok("No network namespace is allowed here: a proxy on loopback refused other traffic.")
    if capture_to:
        count = capture.save(result.hooks, capture_to)
        level = Level.OK if count else Level.WARNING
        yield Finding(level, f"Saved {count} hook inputs in {capture_to}.")


def _managed_settings_redirect(config: Configuration) -> bool:
    """They apply in any home, and could send the client elsewhere, with real credentials."""
    return any(
        "apiKeyHelper" in source.settings or any(map(_REDIRECTING.match, source.variables))
        for source in config.sources
        if source.scope == "managed"
    )


def _play(config: Configuration, space: Workspace, tell: Callable[[str], None]) -> Result:
    def announced(stage: str, reply: Reply) -> Turn:
        def turn(_: Request) -> Reply:
            tell(stage)
            return reply

        return turn

    space.write(PROJECT_POLICIES[0], assumptions.POLICY)
    space.write(assumptions.SCRIPT, assumptions.SCRIPT_TEXT)
    space.write(".claude/settings.json", with_entries({}, _entries(config)))
    main, scripts = assumptions.scripts(space.project)
    main |= live_mod.prepare(config, space)
    # What a command that looks for `remit` needs of the real home.
    search_path = f"{config.environment.get('PATH', os.defpath)}:{config.locations.home}/.local/bin"
    return space.run(
        [announced(stage, reply) for stage, reply in main.items()],
        scripts,
        allow=["Agent", "Bash", "Edit", "Workflow", "Write"],
        arguments=["--model", assumptions.MAIN_MODEL],
        environment={"PATH": search_path, "PYTHONUSERBASE": site.getuserbase()},
        timeout=TIMEOUT_SECONDS,
    )


def _entries(config: Configuration) -> list[Entry]:
    return [
        entry._replace(handler={**entry.handler, "command": config.pinned(entry.command, source)})
        for source in config.registrations
        for entry in source.entries
    ]


def _host_in(space: Workspace) -> Host:
    """As the session's hooks see it."""
    environment = {**space.environment, "CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}
    return ClaudeCode(environment, {"cwd": str(space.project)})
