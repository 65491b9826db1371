"""Roles, found as Codex finds them."""

import os
from collections.abc import Iterator

from remit.hosts.codex.settings import config_of, read_toml
from remit.hosts.common.links import files_below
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
            self.by_name |= self._in_folder(folder)

    def _in_folder(self, folder: str) -> dict[str, Definition]:
        """The first file of a name wins. A table that names none keeps the role's earlier file."""
        found: dict[str, Definition] = {}
        declared = dict(declared_roles(folder))
        for name, path in declared.items():
            if path:
                role = _definition(name, path, read_toml(path))
                found.setdefault(role.name, role)
            else:
                self.by_name.setdefault(name, Definition(name))
        for path in files_below(folder + "/agents", ".toml"):
            if path in declared.values():
                continue
            role = _definition("", path, values := read_toml(path))
            if fault := self._fault(values):
                self.dropped[path] = fault
            elif found.setdefault(role.name, role) is not role:
                self.dropped[path] = "another file has its `name`"
        return found

    def _fault(self, values: Json) -> str | None:
        if not values:
            return "it is empty, or is not TOML"
        earlier = self.by_name.get(text(values, "name").strip())
        needed = ["name", "developer_instructions"]
        needed += [] if earlier and not earlier.built_in else ["description"]
        return next((f"it has no `{key}`" for key in needed if not text(values, key).strip()), None)


def _definition(name: str, path: str, values: Json) -> Definition:
    is_reader = values.get("sandbox_mode") == "read-only"
    is_reader = is_reader or values.get("default_permissions") == ":read-only"
    model, effort = (text(values, key) or None for key in ("model", "model_reasoning_effort"))
    return Definition(text(values, "name").strip() or name, model, effort, not is_reader, path)


def declared_roles(folder: str) -> Iterator[tuple[str, str | None]]:
    """The `[agents.NAME]` tables of a folder's configuration, each with its file."""
    for name, role in table(config_of(folder), "agents").items():
        if isinstance(role, dict):
            file = os.path.expanduser(text(role, "config_file"))
            yield name, os.path.normpath(os.path.join(folder, file)) if file else None
