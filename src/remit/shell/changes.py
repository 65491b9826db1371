"""Whether what is on disk now will still be there when a later command reads it."""

from __future__ import annotations

import os

from remit import effects
from remit.paths import is_within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from remit.effects import Step


def may_have_changed(steps: list[Step], path: str) -> bool:
    path = os.path.realpath(path)
    return any(
        effect.kind == effects.WRITE
        and (effect.target is None or is_within(os.path.realpath(effect.target), path))
        for step in steps
        for effect in step.effects + step.shell_effects
    )
