"""All that a decision draws on besides the event itself."""

from collections.abc import Mapping
from functools import cached_property
from typing import Self

from msgspec import Struct

from remit.guards.teammates import real_type
from remit.hosts.protection import protected
from remit.hosts.protocol import Host
from remit.ledger import project
from remit.ledger.session import Session
from remit.model.events import Event, Identity
from remit.model.locations import Locations
from remit.model.names import normal_name
from remit.model.protected import Protected
from remit.model.roles import Role
from remit.policy.loading import load_policy
from remit.policy.resolution import Policy


class Context(Struct, dict=True):
    """Without a `session`, as for `check` and `replay`, a decision stores nothing."""

    host: Host
    policy: Policy
    session: Session | None = None

    @classmethod
    def load(cls, host: Host, session: Session | None = None) -> Self:
        where = host.locations
        return cls(host, load_policy(where.policy_files, where.managed_policy), session)

    def under(self, policy: Policy) -> "Context":
        return Context(self.host, policy, self.session)

    @property
    def locations(self) -> Locations:
        return self.host.locations

    @property
    def environment(self) -> Mapping[str, str]:
        return self.host.environment

    @cached_property
    def protected(self) -> Protected:
        return protected(self.locations, self.environment)

    @property
    def enforced_session(self) -> Session | None:
        """None in audit mode too, where a verdict is only logged."""
        return self.session if self.policy.mode == "enforce" else None

    @cached_property
    def paused_until(self) -> float | None:
        return project.paused_until(self.locations.root)

    @property
    def is_off(self) -> bool:
        return bool(self.paused_until) or self.is_switched_off("REMIT")

    def is_switched_off(self, variable: str) -> bool:
        return self.environment.get(variable, "").strip().lower() == "off"

    def known_types(self) -> list[str]:
        """Each agent type that has a definition or a table of its own."""
        aliases = self.host.traits.aliases.values()
        names = [one for one in self.policy.agent_tables if "*" not in one and one not in aliases]
        names += [definition.name for definition in self.host.agents.definitions()]
        return sorted({normal_name(name): name for name in names}.values(), key=str.lower)

    def main_role(self) -> Role:
        is_exempt = self.is_switched_off("CLAUDE_ORCH_GUARD")
        return self.policy.main_role(headless=self.host.is_headless, exempt=is_exempt)

    def agent_role(self, agent_type: str) -> Role:
        def can_edit() -> bool:
            definition = self.host.agents.definition(agent_type)
            return definition is not None and definition.can_edit

        keeps_own_tier = normal_name(agent_type) in self.host.traits.own_tiers
        alias = self.host.traits.aliases.get(agent_type, "")
        role = self.policy.agent_role(
            agent_type, can_edit, keeps_own_tier=keeps_own_tier, alias=alias
        )
        role.hint = self.environment.get("KIT_TIER_ROUTE") or role.hint
        return role

    def agent_roles(self) -> list[Role]:
        """That of an unknown type, and one for each of the policy's tables."""
        return [self.agent_role(name) for name in ("", *self.policy.agent_tables)]

    def caller_role(self, event: Event) -> Role:
        if event.caller.identity == Identity.MAIN:
            return self.main_role()
        return self.agent_role(real_type(event.caller, self.session))
