"""Changing the hooks in a JSON file without losing anything in it."""

import json
import os
from collections.abc import Callable
from typing import Any, NoReturn

from remit.base.edits import Edit
from remit.base.errors import RemitError
from remit.base.files import read_text
from remit.base.json_text import with_value
from remit.hosts.common.entries import Entry, with_entries
from remit.model.events import Json


class HooksFile:
    """Reads the file at once, and refuses one that could not be written back faithfully."""

    def __init__(self, path: str) -> None:
        self.path = path
        if os.path.exists(path) and not os.path.isfile(path):
            self._refuse("it is not a file")
        try:
            self.text = read_text(path) if os.path.exists(path) else ""
            self.settings: Json = json.loads(
                self.text if self.text.strip() else "{}", object_pairs_hook=self._table
            )
            json.dumps(self.settings, allow_nan=False)
        except UnicodeDecodeError:
            self._refuse("it is not saved as UTF-8")
        except (ValueError, RecursionError) as error:
            self._refuse(f"it is not valid JSON ({error})")
        self._check_shape()

    def registering(
        self, entries: list[Entry], place: Callable[[Json, list[Entry]], Json] = with_entries
    ) -> Edit:
        """Makes these Remit's only entries. All that does not change stays as it is written."""
        settings = place(self.settings, entries)
        if settings == self.settings:
            return Edit(self.path, self.text, self.text)
        text = self.text if self.text.strip() else "{}\n"
        return Edit(self.path, self.text, with_value(text, settings))

    def _table(self, pairs: list[tuple[str, Any]]) -> Json:
        table: Json = {}
        for key, value in pairs:
            if key in table:
                self._refuse(f'it has the key "{key}" twice, and one would be lost')
            table[key] = value
        return table

    def _check_shape(self) -> None:
        if not isinstance(self.settings, dict):
            self._refuse("it is not a JSON object")
        hooks = self.settings.get("hooks", {})
        if not isinstance(hooks, dict):
            self._refuse('"hooks" is not an object')
        for event, groups in hooks.items():
            if not isinstance(groups, list):
                self._refuse(f'"hooks.{event}" is not a list')

    def _refuse(self, cause: str) -> NoReturn:
        raise RemitError(
            f"Cannot change {self.path}: {cause}. It is left as it was; mend it first."
        )
