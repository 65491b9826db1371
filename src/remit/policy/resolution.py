"""From the policy's files to the role of one caller."""

from collections.abc import Callable

from msgspec import Struct

from remit.base.secrets import SECRET_PATHS
from remit.model.roles import ACCESS_DEFAULTS, ACCESS_KEYS, ANY, RUN_KEYS, Origin, Role, cheaper
from remit.policy.layers import Layer, Table
from remit.policy.managed import constrain

# A later file can lower these, but not raise them.
_CEILINGS = ("max_model", "max_effort", *RUN_KEYS)
_DOLLAR_BUDGET = "dollars_per_session"


class Policy(Struct, frozen=True, eq=False):
    layers: list[Layer]
    managed: Layer | None = None
    problems: dict[str, str] = {}  # what is wrong with each broken file
    lifted: bool = False  # switched off, so that only the managed file is left

    @property
    def all_layers(self) -> list[Layer]:
        return [*self.layers, self.managed] if self.managed else self.layers

    @property
    def mode(self) -> str:
        modes = [layer.mode for layer in self.layers if layer.mode]
        return "enforce" if self.is_mandatory or not modes else modes[-1]

    @property
    def is_mandatory(self) -> bool:
        """Whether the managed file forbids audit mode for the other files too."""
        return self.managed is not None and self.managed.mode == "enforce"

    @property
    def agent_tables(self) -> list[str]:
        """The names and patterns of all `[agent.X]` tables, as written."""
        return list(dict.fromkeys(name for layer in self.all_layers for name in layer.agent_tables))

    @property
    def budgets(self) -> dict[str, Origin]:
        """The lowest of each, by key."""
        lowest: dict[str, Origin] = {}
        for layer in self.all_layers:
            for budget in layer.budget:
                if budget.key not in lowest or budget.value < lowest[budget.key].value:
                    lowest[budget.key] = budget
        return lowest

    @property
    def spawn_budgets(self) -> dict[str, Origin]:
        return {key: budget for key, budget in self.budgets.items() if key != _DOLLAR_BUDGET}

    @property
    def dollar_budget(self) -> Origin | None:
        return self.budgets.get(_DOLLAR_BUDGET)

    def switched_off(self) -> "Policy":
        return Policy([], self.managed, self.problems, lifted=True)

    def main_role(self, *, headless: bool = False, exempt: bool = False) -> Role:
        """`exempt` lifts main's access limits, as a `headless` run may."""
        role = self._role(None, lambda: True)
        if headless and role.headless == "exempt":
            return Role(None, brief=role.brief)
        return Role(None, brief=role.brief, bound=role.bound) if exempt else role

    def agent_role(
        self,
        agent_type: str,
        can_edit: Callable[[], bool],
        *,
        keeps_own_tier: bool = False,
        alias: str = "",
    ) -> Role:
        """`can_edit` looks up the agent's definition, and is called only for "declared".

        The host picks some agents' models for a reason. With `keeps_own_tier`, only the table that
        names the agent may say otherwise. The tables of its `alias` come just before its own.
        """
        return self._role(agent_type, can_edit, keeps_own_tier, alias)

    def _role(
        self,
        name: str | None,
        can_edit: Callable[[], bool],
        keeps_own_tier: bool = False,
        alias: str = "",
    ) -> Role:
        def resolve(layers: list[Layer], default_access: str) -> Role:
            role = Role(name, alias=alias, access=default_access)
            for layer in layers:
                _apply_file(role, layer.tables(name, keeps_own_tier, alias))
            _expand_access(role, can_edit)
            return role

        role = resolve(self.layers, "full" if name is None or self.lifted else "read-only")
        if self.managed:
            constrain(role, resolve([self.managed], "full"))
        return role


def _apply_file(role: Role, tables: list[Table]) -> None:
    ceilings = [role.origins[key] for key in _CEILINGS if key in role.origins]
    for table in tables:
        if any(setting.key == "access" for setting in table):
            for key in ACCESS_KEYS:  # they follow the new access, unless this table sets them too
                role.origins.pop(key, None)
        for setting in table:
            role.apply(setting)
    for earlier in ceilings:
        role.apply(cheaper(earlier, role.origins[earlier.key]))


def _expand_access(role: Role, can_edit: Callable[[], bool]) -> None:
    """Fill in what `access` stands for, wherever no table says otherwise."""
    if role.access == "declared":
        role.declared, role.access = True, "worker" if can_edit() else "read-only"
    defaults = ACCESS_DEFAULTS[role.access] | ({"spawn": ANY} if role.is_main else {})
    for key, value in defaults.items():
        if key not in role.origins:
            setattr(role, key, value)
    if role.access == "worker" and role.unproven == "run" and "remote" not in role.origins:
        role.remote = "local"  # any script that it runs could do as much
    if role.access != "full":
        role.secrets = [*SECRET_PATHS, *role.secrets]
    while "!**" in role.secrets:  # it clears all that comes before it
        del role.secrets[: role.secrets.index("!**") + 1]
