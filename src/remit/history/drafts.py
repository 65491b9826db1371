"""Policy files with edits tried out on them, in memory."""

import copy
import shlex
import tomllib
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import tomli_w
from msgspec import Struct

from remit.base.errors import RemitError
from remit.base.files import read_text
from remit.model import effects, tiers
from remit.model.names import normal_name
from remit.policy.layers import parse_layer
from remit.policy.loading import read_layer
from remit.policy.resolution import Policy

Document = dict[str, Any]
Table = tuple[str, ...]

_LADDERS = {
    "git": effects.GIT_LEVELS,
    "remote": effects.REMOTE_LEVELS,
    "unproven": ("deny", "sandbox", "run"),
    "max_model": tiers.MODELS,
    "max_effort": tiers.EFFORTS,
}


class Edit(Struct, frozen=True):
    """Sets a key; or, given the list that it `extends` when the table has none, adds an entry.

    An edit to a deny list takes the entry out. `caution` says what else a wide edit lets through.
    """

    file: str
    table: Table
    key: str
    value: str
    extends: tuple[str, ...] | None = None
    caution: str = ""


class Draft:
    """`target` is the file that has the last word, where most edits belong."""

    def __init__(self, files: list[str], managed_file: str, target_if_none: str) -> None:
        layers = list(filter(None, map(read_layer, dict.fromkeys(files))))
        self.policy = Policy(layers, read_layer(managed_file))
        paths = [layer.path for layer in layers]
        self.target = paths[-1] if paths and paths[-1] != files[0] else target_if_none
        self._documents = {path: tomllib.loads(read_text(path)) for path in paths}
        self._documents.setdefault(self.target, {"version": 1})
        self.edited = lru_cache(maxsize=256)(self._edited)

    def lines(self, edits: Iterable[Edit]) -> dict[str, str]:
        """For each file, the TOML of the keys that change, with their whole new values."""
        changes = self._apply(edits)[1]
        return {file: _toml(document) for file, document in changes.items()}

    def _edited(self, edits: tuple[Edit, ...]) -> Policy | None:
        """The policy as it is read back after the edits. None if they would break it."""
        documents = self._apply(edits)[0]
        try:
            layers = [parse_layer(path, _toml(each).encode()) for path, each in documents.items()]
        except RemitError:
            return None
        return Policy(layers, self.policy.managed)

    def _apply(self, edits: Iterable[Edit]) -> tuple[dict[str, Document], dict[str, Document]]:
        documents = copy.deepcopy(self._documents)
        changes: dict[str, Document] = {}
        for edit in edits:
            table, changed = documents[edit.file], changes.setdefault(edit.file, {})
            for name in edit.table:
                name = next(
                    (each for each in table if normal_name(each) == normal_name(name)), name
                )
                table, changed = table.setdefault(name, {}), changed.setdefault(name, {})
            table[edit.key] = changed[edit.key] = _new_value(table.get(edit.key), edit)
        return documents, changes


def _new_value(old: Any, edit: Edit) -> str | list[str]:
    if edit.key == "deny_commands":
        return [entry for entry in old if shlex.split(entry) != shlex.split(edit.value)]
    if edit.key == "deny_tools":
        return [entry for entry in old if entry != edit.value]
    if edit.extends is not None:
        return _extended(list(edit.extends) if old is None else old, edit.value)
    ladder = _LADDERS.get(edit.key)
    return max(old, edit.value, key=ladder.index) if ladder and old else edit.value


def _extended(entries: list[str], new: str) -> list[str]:
    """Without what a wider entry covers, unless an exception makes the order count."""
    if any(entry.startswith("!") for entry in entries):
        return [*(entry for entry in entries if entry != new), new]
    if any(_covers(entry, new) for entry in entries):
        return entries
    return [*(entry for entry in entries if not _covers(new, entry)), new]


def _covers(wide: str, narrow: str) -> bool:
    is_prefix = wide.endswith(("/**", " *")) and narrow.startswith(wide.rstrip("*"))
    return wide == narrow or is_prefix


def _toml(document: Document) -> str:
    """Safe to print: the library leaves invisible characters as they are, inside its strings."""
    return "".join(
        char if char.isprintable() or char == "\n" else f"\\U{ord(char):08X}"
        for char in tomli_w.dumps(document)
    )
