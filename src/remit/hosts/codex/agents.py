"""The model and effort that a spawn would really get: its role's, the call's, or a default."""

import os
from functools import cached_property

from msgspec.structs import replace

from remit.base.text import quoted
from remit.hosts import protocol
from remit.hosts.codex import models
from remit.hosts.codex.events import EFFORT_FIELD
from remit.hosts.codex.roles import Roles
from remit.hosts.codex.settings import config_of
from remit.hosts.codex.transcripts import own_effort
from remit.hosts.common.payloads import table, text
from remit.model.agents import Choice, Definition, Source
from remit.model.events import Event, Json, Spawn


class Agents(protocol.Agents):
    def __init__(self, folders: list[str], home: str) -> None:
        self._folders = folders
        self._home = home

    def definitions(self) -> list[Definition]:
        return sorted(self._roles.by_name.values(), key=lambda role: role.name.lower())

    def dropped(self) -> dict[str, str]:
        return self._roles.dropped

    def choice(self, axis: str, asked: str, agent_type: str, parent: Event) -> Choice:
        role = self.definition(agent_type)
        if pinned := role and getattr(role, axis):
            obstacle = f"the role {quoted(agent_type)} pins its {axis}"
            found = Choice(pinned, Source.DEFINITION, obstacle=obstacle)
        elif asked:
            found = Choice(asked, Source.CALL)
        elif axis == "model":
            found = Choice(self._default("model") or parent.caller.model, Source.INHERITED)
        else:
            found = Choice(self._inherited_effort(parent), Source.INHERITED)
        return replace(found, tier=models.effort_tier(found.value)) if axis == "effort" else found

    def least_tier(self, model: str) -> str:
        return models.tier_of(model)

    def model_names(self, tier: str, listed: list[str], parent: Event) -> list[str]:
        """A parent on some other model may have a provider that serves none of Codex's own."""
        offered = [model.slug for model in self._catalog]
        names = [
            name for name in listed if name in offered or (not offered and models.tier_of(name))
        ]
        if parent.caller.model and not models.tier_of(parent.caller.model):
            return names
        own = [
            model.slug for model in self._catalog or models.BUNDLED if model.visibility == "list"
        ]
        return names + [
            name for name in (parent.caller.model, *own) if models.tier_of(name) == tier
        ]

    def with_tiers(self, spawn: Spawn, tiers: dict[str, str]) -> Json:
        """The effort is always named, since a new model would bring its own default."""
        name, effort = (
            self.choice(axis, tiers.get(axis, asked), spawn.agent_type, spawn)
            for axis, asked in (("model", spawn.model), ("effort", spawn.effort))
        )
        filled = {"model": tiers["model"]} if "model" in tiers else {}
        if effort.value and effort.source != Source.DEFINITION:
            filled[EFFORT_FIELD] = self._model(name.value).nearest_effort(effort.value)
        return spawn.input | filled

    def _inherited_effort(self, parent: Event) -> str:
        if default := self._default("reasoning_effort"):
            return default
        named = (parent.model if isinstance(parent, Spawn) else "") or self._default("model")
        usual = self._model(named or parent.caller.model).default_reasoning_level or ""
        return (
            usual if named else own_effort(parent) or self._set("model_reasoning_effort") or usual
        )

    def _model(self, name: str) -> models.Model:
        """A model that is not listed is taken to be like the first of its tier."""
        known = (model for model in (*self._catalog, *models.BUNDLED) if model.slug == name)
        kin = (one for one in models.BUNDLED if models.tier_of(one.slug) == models.tier_of(name))
        return next(known, None) or next(kin, models.Model(name))

    def _default(self, axis: str) -> str:
        found = (text(table(one, "agents"), f"default_subagent_{axis}") for one in self._configs)
        return next(filter(None, found), "")

    def _set(self, key: str) -> str:
        return next(filter(None, (text(config, key) for config in self._configs)), "")

    @cached_property
    def _configs(self) -> list[Json]:
        """The strongest first."""
        return [config_of(folder) for folder in reversed(self._folders)]

    @cached_property
    def _catalog(self) -> list[models.Model]:
        file = os.path.expanduser(self._set("model_catalog_json") or models.CACHE_FILE)
        return models.read_catalog(os.path.join(self._home, file))

    @cached_property
    def _roles(self) -> Roles:
        return Roles(self._folders)
