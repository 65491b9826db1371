"""Roles, found as Codex finds them."""

import os
from collections.abc import Iterator
from pathlib import Path

from remit.hosts.codex.settings import config_of, read_toml
from remit.hosts.common.payloads import table, text
from remit.model.agents import Definition
from remit.model.events import Json

DEFAULT_ROLE = "default"
BUILT_IN = (
    Definition(DEFAULT_ROLE, built_in=True),
    Definition("explorer", can_edit=False, built_in=True),
    Definition("worker", built_in=True),
)


class Roles:
    """`folders` hold the configuration, the weakest first."""

    def __init__(self, folders: list[str]) -> None:
        self.by_name = {role.name: role for role in BUILT_IN}
        self.dropped: dict[str, str] = {}
        for folder in folders:
            declared = dict(declared_roles(folder))
            for name, path in declared.items():
                self._add(name, path, read_toml(path) if path else {})
            files = map(str, sorted(Path(folder, "agents").rglob("*.toml")))
            for path in (path for path in files if path not in declared.values()):
                self._discover(path, read_toml(path))

    def _discover(self, path: str, role: Json) -> None:
        earlier = self.by_name.get(text(role, "name").strip())
        needed = ["name", "developer_instructions"]
        needed += [] if earlier and not earlier.built_in else ["description"]
        if not role:
            self.dropped[path] = "it is empty, or is not TOML"
        elif missing := [key for key in needed if not text(role, key).strip()]:
            self.dropped[path] = f"it has no `{missing[0]}`"
        else:
            self._add("", path, role)

    def _add(self, name: str, path: str | None, role: Json) -> None:
        name = text(role, "name").strip() or name
        is_reader = role.get("sandbox_mode") == "read-only"
        is_reader = is_reader or role.get("default_permissions") == ":read-only"
        model, effort = (text(role, key) or None for key in ("model", "model_reasoning_effort"))
        self.by_name[name] = Definition(name, model, effort, not is_reader, path)


def declared_roles(folder: str) -> Iterator[tuple[str, str | None]]:
    """The `[agents.NAME]` tables of a folder's configuration, each with its file."""
    for name, role in table(config_of(folder), "agents").items():
        if isinstance(role, dict):
            file = os.path.expanduser(text(role, "config_file"))
            yield name, os.path.normpath(os.path.join(folder, file)) if file else None
