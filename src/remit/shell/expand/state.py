"""What one analysis keeps across all worlds, and how it keeps their number down."""

from collections.abc import Callable, Iterable, Mapping
from functools import reduce

from msgspec import Struct, field

from remit.base.identity import Install
from remit.model.effects import Step
from remit.programs.call import Call
from remit.shell.expand.disk import Changes, Disk
from remit.shell.expand.values import either
from remit.shell.expand.variables import look_up
from remit.shell.expand.world import World
from remit.shell.syntax.limits import Allowance

MAX_WORLDS = 12


class AnalysisState(Struct, eq=False):
    environment: Mapping[str, str]
    # Sees each program first, for what holds on one host only. True if it has judged the call.
    host_judge: Callable[[Call], bool] | None = None
    installs: Callable[[], Iterable[Install]] = tuple  # of Remit, that the host runs as its hook
    allowance: Allowance = field(default_factory=Allowance)
    steps: list[Step] = []
    disk: Disk = field(default_factory=Disk)
    changes: Changes = field(default_factory=Changes)
    posix: bool = False  # the shell may be a plain sh
    null_glob: bool = False  # a glob with no match may be no word at all
    arrays: set[str] = set()
    exported: set[str] = set()
    integers: set[str] = set()  # zsh evaluates whatever is assigned to these
    aborted: list[World] = []  # where an error may make bash drop the rest of the line

    def merge(self, *groups: list[World]) -> list[World]:
        """The worlds without repeats. If too many remain, one for each folder, or only one."""
        worlds = list(dict.fromkeys(world for group in groups for world in group))
        if len(worlds) < 2:
            return worlds
        limit = 1 if self.allowance.is_running_low else MAX_WORLDS
        by_folder: dict[str | None, list[World]] = {}
        for world in worlds:
            kept = by_folder.setdefault(world.folder, [])
            self.allowance.work += 1 + len(kept) * len(world.variables) // 8
            if len(kept) > limit or not any(map(world.is_like, kept)):
                kept.append(world)
            elif not world.mktemp_succeeded:
                # Of two that are alike, keep the one that claims less.
                kept[:] = [
                    world if one.mktemp_succeeded and world.is_like(one) else one for one in kept
                ]
        distinct = [world for kept in by_folder.values() for world in kept]
        if len(distinct) <= limit:
            return distinct
        if len(by_folder) <= limit:
            return [self.common_world(*kept) for kept in by_folder.values()]
        return [self.common_world(*worlds)]

    def common_world(self, *worlds: World) -> World:
        """One world that claims only what holds in all of these."""
        return reduce(self._join, worlds)

    def _join(self, one: World, other: World) -> World:
        variables = {
            name: either(
                look_up(name, one, self.environment), look_up(name, other, self.environment)
            )
            for name in one.variables | other.variables
        }
        functions = {
            name: body if one.functions.get(name) is other.functions.get(name) else None
            for name, body in (one.functions | other.functions).items()
        }
        self.allowance.work += (len(variables) + len(functions)) // 4
        return World(
            one.folder if one.folder == other.folder else None,
            one.previous_folder if one.previous_folder == other.previous_folder else None,
            one.folder_stack if one.folder_stack == other.folder_stack else (),
            variables,
            functions,
            one.has_unlisted_variables or other.has_unlisted_variables,
            one.last_cd_failed,
        )
