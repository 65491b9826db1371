"""What Remit's mod sends to the hook. Its other half is setup/mod.js."""

from collections.abc import Mapping

from remit.hosts.common.payloads import table, text
from remit.model.events import AgentLaunched, AgentLaunching, Caller, Event, Identity, Json, Spawn

LAUNCHING, LAUNCHED = "RemitLaunching", "RemitLaunched"
MOD_SCOPES = ("local", "project", "user")


def mod_folder(scope: str) -> str:
    """Below `.claude`, or the config folder."""
    return f"skills/remit-{scope}"


def is_mod_loaded(environment: Mapping[str, str]) -> bool:
    client = environment.get("CLAUDE_PID")
    return bool(client) and environment.get("REMIT_MOD") == client


def read_launch(payload: Json, common: Json) -> Event:
    spawn = table(payload, "spawn")
    parent, workflow = text(spawn, "parentAgentId") or None, table(spawn, "workflow")
    identity = Identity.TYPE if parent else Identity.MAIN
    common = common | {"caller": Caller(identity, parent, model=text(spawn, "parentModel"))}
    place = f"{text(workflow, 'runId')}/{workflow.get('agentIndex')}" if workflow else ""
    if common["name"] == LAUNCHED:
        efforts = {level: str(lower) for level, lower in table(payload, "efforts").items()}
        return AgentLaunched(place, text(payload, "started") or None, efforts, **common)
    agent_type, model = text(spawn, "subagentType"), text(spawn, "model")
    call = Spawn(
        tool="Agent",
        id=text(spawn, "tool_use_id"),
        input={"subagent_type": agent_type},
        agent_type=agent_type,
        model=model,
        resumed_agent=text(table(spawn, "resume"), "agentId"),
        **common,
    )
    return AgentLaunching(call, place, **common)
