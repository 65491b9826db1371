"""Who is calling: main, or a subagent of which type."""

import re
from collections.abc import Mapping

from remit.hosts.claude.process import client_arguments
from remit.hosts.common.payloads import table, text
from remit.model.events import Caller, Identity, Json
from remit.model.names import normal_name

DEFAULT_AGENT = "general-purpose"

_TEAMMATE_ID = re.compile(r"a(?P<name>.*)-[0-9a-f]{16}", re.DOTALL)


def caller_of(payload: Json, environment: Mapping[str, str]) -> Caller:
    agent_id, agent_type = payload.get("agent_id"), text(payload, "agent_type")
    if agent_id is not None:
        identity = _subagent_identity(agent_id, agent_type, environment)
    elif _is_tmux_teammate(environment):
        identity, agent_type = Identity.TYPE, agent_type or DEFAULT_AGENT
    else:
        identity = Identity.MAIN
    effort = str(table(payload, "effort").get("level") or "")
    return Caller(identity, agent_id, agent_type, text(payload, "model"), effort)


def _subagent_identity(agent_id: str, agent_type: str, environment: Mapping[str, str]) -> Identity:
    """An in-process teammate's events carry its name where its type should be."""
    named = _TEAMMATE_ID.fullmatch(agent_id)
    if named and _letters(agent_type).startswith(_letters(named["name"])):
        return Identity.NAME
    return Identity.TYPE_OR_NAME if named or _has_old_teams(environment) else Identity.TYPE


def _is_tmux_teammate(environment: Mapping[str, str]) -> bool:
    """It has a session of its own, and only its command line tells it from main."""
    if environment.get("CLAUDE_CODE_SESSION_ATTENDED") == "1":
        return False
    if "CLAUDE_PID" not in environment and not _has_old_teams(environment):
        return False
    return any(word.partition("=")[0] == "--agent-id" for word in client_arguments(environment))


def _has_old_teams(environment: Mapping[str, str]) -> bool:
    """Teams on a client too old to give its process id, or to put a teammate's name in its id."""
    return "CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS" in environment and "CLAUDE_PID" not in environment


def _letters(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", normal_name(name))
