"""One policy file, as the settings that it makes."""

import shlex
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from remit.base.globs import star_matches
from remit.model.names import normal_name
from remit.model.roles import LIST_KEYS, TIER_KEYS, Origin
from remit.policy.validation import table_name, validate

# A table's settings, in the order written. Each entry of a list that adds up is a setting.
Table = list[Origin]


class Layer(Struct, frozen=True, eq=False):
    path: str
    mode: str | None
    budget: Table
    main: Table
    subagents: Table
    models: Table
    agent_tables: list[str] = []  # the X of each [agent.X], as written
    patterns: list[tuple[str, Table]] = []  # those with a `*`, by normal name
    agents: dict[str, list[Table]] = {}  # the others; two spellings can have one normal name

    def tables(self, agent_type: str | None, keeps_own_tier: bool, alias: str) -> list[Table]:
        """Those that apply to an agent, or with None to main, weakest first."""
        if agent_type is None:
            return [self.main]
        name = normal_name(agent_type)
        shared = [self.subagents]
        shared += [table for glob, table in self.patterns if name and star_matches(glob, name)]
        if keeps_own_tier:
            shared = [[each for each in table if each.key not in TIER_KEYS] for table in shared]
        borrowed = self.agents.get(normal_name(alias), []) if alias else []
        return shared + borrowed + self.agents.get(name, [])


def parse_layer(path: str, data: bytes) -> Layer:
    """Raises RemitError if the data is not a valid policy."""
    document = validate(data)
    layer = Layer(
        path,
        mode=document.get("mode"),
        budget=_table(path, document.get("budget", {}), "budget"),
        main=_table(path, document.get("main", {}), "main"),
        subagents=_table(path, document.get("subagents", {}), "subagents"),
        models=_table(path, document.get("models", {}), "models"),
    )
    for name, keys in document.get("agent", {}).items():
        table = _table(path, keys, "agent", name)
        layer.agent_tables.append(name)
        if "*" in name:
            layer.patterns.append((normal_name(name), table))
        else:
            layer.agents.setdefault(normal_name(name), []).append(table)
    return layer


def _table(path: str, keys: dict[str, Any], *place: str) -> Table:
    header = table_name(*place)
    return [Origin(path, header, key, value) for key in keys for value in _values(key, keys[key])]


def _values(key: str, written: Any) -> list[Any]:
    if key in ("allow_commands", "deny_commands"):
        written = [words for pattern in written for words in _command_patterns(pattern)]
    elif key in ("write", "secrets"):
        written = [pattern.strip() for pattern in written]
    return list(written) if key in LIST_KEYS else [written]


def _command_patterns(pattern: str) -> Iterator[tuple[str, ...]]:
    """In a host's own permission rules "npm test:*" means "npm test *", so it does here too."""
    *first, last = shlex.split(pattern)
    yield (*first, last)
    if last.endswith(":*"):
        yield (*first, last.removesuffix(":*"), "*")
