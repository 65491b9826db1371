"""What a copy brings along, where the disk already shows its source as it will be."""

import os
from itertools import takewhile

from msgspec.structs import replace

from remit.base import paths
from remit.model.effects import Git, Step, Unproven, Write

_MOST_ENTRIES = 1000  # a copy that meets more counts for its whole folder


def runs_as_seen(step: Step, steps: list[Step]) -> bool:
    """Whether no script or git command can change files first. In a loop, any script can."""
    earlier = takewhile(lambda other: other is not step, steps)
    return not any(other.has(Unproven) for other in steps) and not any(
        isinstance(effect, Git) and effect.level != "read"
        for other in earlier
        for effect in other.effects
    )


def known_source(write: Write, step: Step, steps: list[Step]) -> str | None:
    if not (write.source and runs_as_seen(step, steps)):
        return None
    source = os.path.realpath(write.source)
    written = (
        os.path.realpath((effect.path or "/").removesuffix("/*"))
        for other in steps
        for effect in (other.shell_effects if other is step else other.all_effects)
        if isinstance(effect, Write)
    )
    may_change = any(
        paths.is_within(source, path) or paths.is_within(path, source) for path in written
    )
    return None if may_change else write.source


def landings(write: Write, step: Step, steps: list[Step]) -> list[Write]:
    """A copy into a folder that exists, as one write for each entry. Any other write as it is."""
    if not (write.merges and write.path and (top := known_source(write, step, steps))):
        return [write]
    found, pairs = [], [(top, write.path)]
    for source, place in pairs:
        if _is_open(source) and _is_open(place):
            pairs += [(f"{source}/{name}", f"{place}/{name}") for name in os.listdir(source)]
        else:
            found.append(replace(write, path=place, source=source, merges=False))
        if len(pairs) > _MOST_ENTRIES:
            return [write]
    return found


def _is_open(path: str) -> bool:
    """A link or a git folder is judged as a whole."""
    is_whole = os.path.islink(path) or os.path.realpath(path).lower().endswith("/.git")
    return os.path.isdir(path) and os.access(path, os.R_OK) and not is_whole
