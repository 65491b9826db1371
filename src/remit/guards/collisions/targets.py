"""The places that a call is known to change."""

from collections.abc import Iterator

from msgspec import Struct

from remit.base import globs, paths
from remit.guards.access.copies import landings
from remit.model.effects import Git, Manner, Step, Write


class Target(Struct):
    step: Step
    write: Write
    path: str  # where it really lands
    tree: bool

    @property
    def is_gits(self) -> bool:
        """Git then stays in the checkout, and leaves alone the worktrees inside it."""
        return self.write.manner in (Manner.REPLACES_TRACKED, Manner.REMOVES_UNTRACKED)

    def reaches(self, file: str) -> bool:
        names, glob = paths.names_below(self.path, file), self.write.only_named
        if not names or not self.tree:
            return names == []
        return not glob or any(globs.name_matches(glob, name) for name in names)


def targets(steps: list[Step]) -> Iterator[Target]:
    for step in steps:
        for effect in step.all_effects:
            if isinstance(effect, Write) and effect.path:
                for write in landings(effect, step, steps):
                    yield _target(step, write, write.path or "/")
            for tree in effect.stashed if isinstance(effect, Git) else ():
                yield _target(step, Write(tree, tree=True, manner=Manner.REPLACES_TRACKED), tree)


def _target(step: Step, write: Write, path: str) -> Target:
    is_whole = write.manner is Manner.REPLACES_TRACKED and path.endswith("/*")
    path = paths.resolve(path[:-2] if is_whole else path, follows_link=write.follows_link)
    return Target(step, write, path, write.tree or is_whole)
