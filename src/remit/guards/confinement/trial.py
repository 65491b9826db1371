"""Trying `remit run` lines against a role, so that only one which passes is suggested."""

import os

from msgspec import Struct
from msgspec.structs import replace

from remit.base import folders, globs, paths
from remit.base.identity import spelling
from remit.guards import access
from remit.guards.confinement import lines
from remit.guards.context import Context
from remit.hosts.sandboxing import enclosing_sandbox, surroundings
from remit.model.effects import Step
from remit.model.events import ToolCall
from remit.model.roles import Role
from remit.sandbox import status

_MOST_WRITES = 12
_MOST_TRIES = 60


class Trial(Struct):
    """Each line is tried in place of the call's own command."""

    role: Role
    call: ToolCall
    context: Context

    def steps(self, line: str) -> list[Step]:
        return self.context.host.steps(replace(self.call, command=line))

    def passes(self, line: str) -> bool:
        return access.permits(self.role, self.call, self.steps(line), self.context)

    def prefix(self, *, may_move: bool = False, network: bool = False) -> str:
        """If the command `may_move` to another folder, the paths in it are absolute."""
        return lines.prefix(
            spelling(self.context.environment), self._writes(may_move), network=network
        )

    def _writes(self, may_move: bool) -> list[str]:
        """A worker's `write` as paths, as far as whole files and folders can express it."""
        if self.role.access == "read-only" or not self.role.can_write:
            return []
        where = self.context.locations
        folder = os.path.realpath(self.call.folder or where.launch)
        root = paths.root_holding(where.root, folder)
        patterns = [text for limit in self.role.limits for text in limit.write]
        waiting = [path for text in patterns if (path := _place(text, root, where.home))]
        protected = surroundings(self.context.environment, folder).protected
        enclosing = enclosing_sandbox(self.context.environment)
        found: list[str] = []
        for tries, path in enumerate(waiting):
            if tries == _MOST_TRIES or len(found) == _MOST_WRITES:
                break
            if any(paths.is_within(other, path.rstrip("/")) for other in found):
                continue
            if status.cannot_hold([os.path.realpath(path)], protected, enclosing):
                waiting += sorted(_entries(path), key=os.path.isfile)  # folders matter most
            elif self.passes(f"{lines.prefix(spelling(self.context.environment), [path])} true"):
                found.append(path)
            else:  # a `!` takes something out
                waiting += _entries(path)
        if may_move or folder != root:
            return found
        return ["." if path == root else path.removeprefix(root + "/") for path in found]


def _entries(path: str) -> list[str]:
    return sorted(entry.path for entry in folders.entries(path) if entry.name[0] != ".")


def _place(pattern: str, root: str, home: str) -> str | None:
    """The one path that a pattern names. A missing folder ends in `/`; a missing file is None."""
    is_folder = pattern.endswith(("/", "/**"))
    name = "" if pattern in ("**", "//**") else pattern.removesuffix("/**")
    if name.startswith("!") or globs.has_wildcard(name):
        return None
    if name.partition("/")[0] == "~":
        name = "/" + home + name[1:]
    path = os.path.realpath(name[1:] if name.startswith("//") else f"{root}/{name}")
    if os.path.exists(path):
        return path
    return path + "/" if is_folder else None
