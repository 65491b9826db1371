"""A role: all that the policy says of one kind of caller."""

from typing import Any

from msgspec import Struct, field

from remit.model.tiers import EFFORTS, MODELS

ANYWHERE = ["//**"]
ANY = ["*"]
# What each `access` stands for, lowest first.
ACCESS_DEFAULTS: dict[str, dict[str, Any]] = {
    "read-only": {
        "write": [],
        "git": "read",
        "remote": "read",
        "unproven": "sandbox",
        "spawn": None,
    },
    "worker": {
        "write": ["**"],
        "git": "commit",
        "remote": "read",
        "unproven": "run",
        "spawn": None,
    },
    "full": {"write": ANYWHERE, "git": "full", "remote": "write", "unproven": "run", "spawn": ANY},
}
ACCESS_LEVELS = tuple(ACCESS_DEFAULTS)
ACCESS_KEYS = tuple(ACCESS_DEFAULTS["full"])
# These lists add up across tables and files, as `brief` does. For other keys the last setting wins.
LIST_KEYS = ("secrets", "allow_commands", "deny_commands", "allow_tools", "deny_tools")
TIER_KEYS = ("default_model", "default_effort", "max_model", "max_effort")
RUN_KEYS = ("max_calls", "max_dollars")


class Origin(Struct, frozen=True, eq=False):
    """A value, and where it was written."""

    file: str
    table: str
    key: str
    value: Any


class Role(Struct, eq=False):
    """Most fields are the policy's keys. Their defaults make a role that is free to do anything."""

    name: str | None  # the agent type: empty when it is unknown, and None for main
    alias: str = ""  # what a policy that was written for another host calls the type
    access: str = "full"
    declared: bool = False  # `access` came from the agent's definition
    write: list[str] = field(default_factory=ANYWHERE.copy)
    git: str = "full"
    remote: str = "write"
    unproven: str = "run"
    destructive: str = "allow"
    spawn: list[str] | None = field(default_factory=ANY.copy)  # None: those of no higher access
    ask: list[str] = []
    secrets: list[str] = []
    allow_commands: list[tuple[str, ...]] = []  # each pattern is split into words
    deny_commands: list[tuple[str, ...]] = []
    allow_tools: list[str] = []
    deny_tools: list[str] = []
    headless: str = "exempt"
    default_model: str = "inherit"
    default_effort: str = "inherit"
    max_model: str | None = None
    max_effort: str | None = None
    max_calls: int | None = None
    max_dollars: float | None = None
    hint: str = ""
    brief: list[str] = []
    check_reports: bool = False
    origins: dict[object, Origin] = {}  # by key, and by (key, entry) for the lists that add up
    bound: "Role | None" = None  # the same caller's managed role; a call must satisfy both

    def apply(self, setting: Origin) -> None:
        if setting.key in (*LIST_KEYS, "brief"):
            getattr(self, setting.key).append(setting.value)
            self.origins[setting.key, setting.value] = setting
        else:
            setattr(self, setting.key, setting.value)
            self.origins[setting.key] = setting

    @property
    def is_main(self) -> bool:
        return self.name is None

    @property
    def has_secrets(self) -> bool:
        return any(not pattern.startswith("!") for pattern in self.secrets)

    @property
    def has_write_paths(self) -> bool:
        return any(not pattern.startswith("!") for pattern in self.write)

    @property
    def writes_anywhere(self) -> bool:
        return self.write[-1:] == ANYWHERE

    @property
    def limits(self) -> list["Role"]:
        """Those of the managed role and this one that restrict anything."""
        return [role for role in (self.bound, self) if role and not role._is_free()]

    @property
    def is_restricted(self) -> bool:
        return bool(self.limits)

    @property
    def level(self) -> int:
        """Its place in ACCESS_LEVELS."""
        return min(ACCESS_LEVELS.index(role.access) for role in (self, self.bound or self))

    @property
    def can_write(self) -> bool:
        return all(role.has_write_paths for role in self.limits)

    def _is_free(self) -> bool:
        full = ACCESS_DEFAULTS["full"]
        has_all = all(getattr(self, key) == full[key] for key in ACCESS_KEYS if key != "write")
        has_lists = self.deny_commands or self.deny_tools or self.has_secrets
        return has_all and self.writes_anywhere and self.destructive == "allow" and not has_lists


def cheaper(one: Origin, other: Origin) -> Origin:
    """Of two settings of a tier or a limit, the lower, or else the second."""
    if one.key in RUN_KEYS:
        return min(other, one, key=lambda origin: origin.value)
    order = ("required", *MODELS, *EFFORTS, "inherit")
    return min(other, one, key=lambda origin: order.index(origin.value))
