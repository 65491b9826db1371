"""The model and effort that a spawn gets: the call's, the user's, its file's, or its parent's."""

from functools import cached_property

from remit.hosts import protocol
from remit.hosts.common.payloads import table, text
from remit.hosts.copilot.definitions import all_definitions
from remit.hosts.copilot.events import EFFORT_FIELD
from remit.hosts.copilot.settings import read_config
from remit.hosts.copilot.transcripts import Transcripts
from remit.model.agents import Choice, Definition, Source
from remit.model.events import Event, Json, Spawn
from remit.model.locations import Locations

_SETTINGS = {"model": "model", "effort": "effortLevel"}
# On GitHub's service these have models of their own, by the client's definition files.
_OWN_TIERS = {"explore": "haiku", "task": "haiku", "research": "sonnet"}


class Agents(protocol.Agents):
    """A model may take no effort, so one is filled in only for the model that the parent has."""

    def __init__(self, locations: Locations, home: str, is_model_in_environment: bool) -> None:
        self._locations = locations
        self._home = home
        self._is_model_in_environment = is_model_in_environment

    def definitions(self) -> list[Definition]:
        return sorted(self._definitions.values(), key=lambda one: one.name.lower())

    def choice(self, axis: str, asked: str, agent_type: str, parent: Event) -> Choice:
        if asked:
            return Choice(asked, Source.CALL)
        if pinned := self._pinned(axis, agent_type):
            return Choice(pinned, Source.DEFINITION)
        inherited = Transcripts(self._home).running_with(parent)[axis]
        own = self._own_tier(agent_type, parent)
        if axis == "model":
            return Choice(own or inherited, Source.INHERITED)
        is_named = isinstance(parent, Spawn) and parent.model
        if own or is_named or self._pinned("model", agent_type) or not inherited:
            return Choice("", Source.UNSUPPORTED)
        return Choice(inherited, Source.INHERITED)

    def model_names(self, tier: str, listed: list[str], parent: Event) -> list[str]:
        """Which models there are depends on the user's plan and provider."""
        return listed

    def with_tiers(self, spawn: Spawn, tiers: dict[str, str]) -> Json:
        if "model" in tiers:
            return spawn.input | {"model": tiers["model"]}
        return spawn.input | {EFFORT_FIELD: tiers["effort"]}

    def _own_tier(self, agent_type: str, parent: Event) -> str | None:
        """Hooks do not get a provider's variables, but do get the model that is set beside them."""
        if agent_type not in _OWN_TIERS:
            return None
        recorded = Transcripts(self._home).has_own_provider(parent)
        inherits = self._is_model_in_environment if recorded is None else recorded
        return None if inherits else _OWN_TIERS[agent_type]

    def _pinned(self, axis: str, agent_type: str) -> str:
        chosen = text(table(self._settings, agent_type), _SETTINGS[axis])
        pinned = chosen or getattr(self.definition(agent_type), axis, None) or ""
        return "" if pinned == "inherit" else pinned

    @cached_property
    def _settings(self) -> Json:
        return table(table(read_config(self._home + "/settings.json"), "subagents"), "agents")

    @cached_property
    def _definitions(self) -> dict[str, Definition]:
        return all_definitions(self._locations, self._home)
