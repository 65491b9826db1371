"""The model and effort that a spawn would really get, worked out as the client does."""

from collections.abc import Mapping
from functools import cached_property

from msgspec.structs import replace

from remit.base.text import quoted
from remit.hosts import protocol
from remit.hosts.claude import models
from remit.hosts.claude.definitions import all_definitions, dropped_files, find_definition
from remit.hosts.claude.process import client_version
from remit.model import tiers
from remit.model.agents import Choice, Definition, Source
from remit.model.events import AgentLaunching, Event, Spawn, WorkflowCall
from remit.model.locations import Locations
from remit.model.names import normal_name

FIRST_CLIENT_WITH_EFFORT = (2, 1, 292)  # by the published tool types
WORKFLOW_AGENT = "workflow-subagent"


class Agents(protocol.Agents):
    def __init__(self, locations: Locations, environment: Mapping[str, str]) -> None:
        self._locations = locations
        self._folders = locations.launch, locations.config
        self._environment = environment
        self._found: dict[str, Definition | None] = {"": None}

    def definition(self, agent_type: str) -> Definition | None:
        if agent_type not in self._found:
            self._found[agent_type] = find_definition(agent_type, *self._folders)
        return self._found[agent_type]

    def definitions(self) -> list[Definition]:
        found = all_definitions(*self._folders)
        self._found.update({definition.name: definition for definition in found})
        return found

    def dropped(self) -> dict[str, str]:
        return dropped_files(*self._folders)

    def choice(self, axis: str, asked: str, agent_type: str, parent: Event) -> Choice:
        if axis == "effort":
            return self._effort(asked, self.definition(agent_type), parent)
        choice = self._model(asked, self.definition(agent_type), parent)
        # Unlike an Agent call's, a script's "inherit" beats the definition's model.
        inherits = _is_in_workflow(parent) and asked.strip().lower() == "inherit"
        if inherits and choice.source != Source.FORCED:
            return Choice(parent.caller.model, Source.INHERITED, obstacle=choice.obstacle)
        return choice

    def tier(self, model: str) -> str:
        return models.tier_of(model, self._environment)

    def how_to_pin(self, tiers: dict[str, str]) -> str:
        pins = (f"CLAUDE_CODE_SUBAGENT_{axis.upper()}={value}" for axis, value in tiers.items())
        return f"set {' and '.join(pins)} under `env` in Claude Code's settings"

    def _model(self, asked: str, definition: Definition | None, parent: Event) -> Choice:
        built_in = normal_name(definition.name) if definition and definition.built_in else ""
        default = _named(self._environment.get("CLAUDE_CODE_SUBAGENT_MODEL"))
        for_workflows = _named(self._environment.get("CLAUDE_CODE_WORKFLOW_SUBAGENT_MODEL"))
        is_forced = models.is_forced(self._environment)
        if built_in == "fork":
            return Choice(parent.caller.model, Source.FORK)
        if default and (is_forced or self._is_old_client(parent)):
            return Choice(default, Source.FORCED)
        if for_workflows and _is_in_workflow(parent):
            return Choice(for_workflows, Source.FORCED)
        inherited = self._inherited(built_in, definition, default, parent)
        if is_forced:
            return replace(inherited, obstacle=f"{models.FORCE} gives it its parent's model")
        if named := _named(asked):
            choice = Choice(named, Source.CALL)
        elif definition and (pinned := _named(definition.model)):
            choice = Choice(pinned, Source.DEFINITION)
        else:
            return inherited
        if self._available is None or not models.is_left_out(
            choice.value, self._available, self._environment
        ):
            return choice
        obstacle = f"availableModels in Claude Code's settings leaves out {quoted(choice.value)}"
        return replace(self._inherited(built_in, None, default, parent), obstacle=obstacle)

    def _inherited(
        self, built_in: str, definition: Definition | None, default: str, parent: Event
    ) -> Choice:
        parents = parent.caller.model
        if built_in == "explore":
            is_above_opus = tiers.rank("model", parents) == tiers.rank("model", "fable")
            capped = "opus" if is_above_opus else parents
            return Choice("haiku" if self._is_old_client(parent) else capped, Source.INHERITED)
        says_inherit = built_in == "plan" or (definition and definition.model)
        return Choice(parents if says_inherit else default or parents, Source.INHERITED)

    @cached_property
    def _available(self) -> list[str] | None:
        return models.available_models(self._locations)

    def _effort(self, asked: str, definition: Definition | None, parent: Event) -> Choice:
        if forced := _level(self._environment.get("CLAUDE_CODE_EFFORT_LEVEL")):
            return Choice(forced, Source.FORCED)
        if definition and definition.built_in and definition.name == "fork":
            return Choice(parent.caller.effort, Source.FORK)
        if self._is_old_client(parent):
            return Choice("", Source.UNSUPPORTED)
        if named := _level(asked):
            return Choice(named, Source.CALL)
        if definition and (pinned := _named(definition.effort)):
            return Choice(pinned, Source.DEFINITION)
        default = _level(self._environment.get("CLAUDE_CODE_SUBAGENT_EFFORT"))
        return Choice(default or parent.caller.effort, Source.INHERITED)

    def _is_old_client(self, event: Event) -> bool:
        """Whether the Agent tool lacks `effort`. Without a version, the payload's age tells."""
        if version := client_version(self._environment):
            return version < FIRST_CLIENT_WITH_EFFORT
        return "model" not in event.payload and "prompt_id" not in event.payload


def _is_in_workflow(event: Event) -> bool:
    """Whether it is about a workflow's agents, or is a working call of one."""
    if isinstance(event, AgentLaunching):
        return bool(event.place)
    if isinstance(event, Spawn):
        return False
    return isinstance(event, WorkflowCall) or event.caller.type == WORKFLOW_AGENT


def _named(value: str | None) -> str:
    text = (value or "").strip()
    return "" if text.lower() == "inherit" else text


def _level(value: str | None) -> str:
    text = _named(value).lower()
    return text if text in tiers.EFFORTS else ""
