"""One scripted session of the user's Codex, with their registered commands and a fixed policy."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from remit.hosts.codex.models import tier_of
from remit.hosts.codex.roles import DEFAULT_ROLE
from remit.hosts.codex.settings import MANAGED_FOLDER
from remit.hosts.codex.setup.registration import PROJECT_HOOKS
from remit.hosts.codex.setup.trial import host_in
from remit.hosts.common import live
from remit.hosts.common.entries import Entry, with_entries
from remit.hosts.installation import Roles
from remit.hosts.protocol import Host
from remit.model.findings import Finding
from remit.model.locations import PROJECT_POLICIES
from remit.probe import Result
from remit.probe.codex.steps import bash, patch, spawn, wait
from remit.probe.codex.workspace import CodexWorkspace


def prove(
    client: Path,
    host: Host,
    entries: list[Entry],
    roles_on: Callable[[Host], Roles],
    tell: Callable[[str], None],
    capture_to: Path | None,
) -> Iterator[Finding]:
    """The throwaway home runs every hook, so this shows nothing about the user's trust."""
    is_managed = os.path.exists(MANAGED_FOLDER)  # its settings could send Codex elsewhere
    with CodexWorkspace(client, isolation="required" if is_managed else "preferred") as space:
        tell("Starting Codex")
        space.write(PROJECT_POLICIES[0], live.POLICY)
        space.write(PROJECT_HOOKS, with_entries({}, entries))
        result = _play(space, host, tell)
        if result.requests_of():
            roles = roles_on(host_in(str(space.project), space.environment))
            yield from _judge(_Evidence(result, space.project, roles))
        else:
            yield live.never_asked(result)
    yield from live.conclusion(result, capture_to)


def _play(space: CodexWorkspace, host: Host, tell: Callable[[str], None]) -> Result:
    main = [
        live.announced("Main writes a file", patch("*** Add File: main.txt", "+text"), tell),
        live.announced("A subagent tries to write", spawn("scout"), tell),
        wait(live.TIMEOUT_SECONDS),
    ]
    scout = [patch("*** Add File: scout-tool.txt", "+text"), bash("echo text > scout-shell.txt")]
    return space.run(
        main,
        {"scout": [*scout, bash("ls")]},
        environment=live.variables_to_find_remit(host.environment, host.locations.home),
        sandbox="danger-full-access",  # so that only the hook can stop these harmless calls
        timeout=live.TIMEOUT_SECONDS,
    )


class _Evidence(live.Evidence):
    def model_unused(self) -> str | None:
        if self.roles.agent_role(DEFAULT_ROLE).default_model != live.DEFAULT_MODEL:
            raise live.UntestedError("the managed policy has each spawn name its model")
        first = self.result.requests_of("scout")[:1]
        if not first:
            return "the subagent never ran"
        is_used = tier_of(first[0].model) == live.DEFAULT_MODEL
        return None if is_used else f"the subagent ran on {first[0].model}"


def _judge(session: _Evidence) -> Iterator[Finding]:
    return live.findings_on(
        {
            "Subagents are identified": session.unidentified,
            "A denial holds": session.denial_failed,
            "A subagent's reading passes": session.reading_failed,
            "Main is left alone": session.main_hindered,
            "The brief arrives": session.brief_lost,
            "A filled model is used": session.model_unused,
        }
    )
