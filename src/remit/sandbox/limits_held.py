"""What a backend cannot hold. The hook asks before it confines a command, so this is light."""

import os
from collections.abc import Iterable

from remit.base.paths import is_within
from remit.base.text import printable
from remit.model.protected import Protected


def why_landlock_cannot_write(
    writes: Iterable[str], protected: Protected, git_folders: Iterable[str] = ()
) -> str | None:
    """A clause about the first of these real paths that cannot be kept. None if all can."""
    held = [*protected.paths, *map(os.path.realpath, protected.paths), *git_folders]
    for path in writes:
        holds_some = protected.has_place_below(path) or any(is_within(path, one) for one in held)
        if os.path.isdir(path) and holds_some:
            return (
                f"cannot write all of {printable(path)}: it holds protected files, which Landlock "
                "cannot keep out of a written folder. Name the folders below it instead"
            )
    return None
