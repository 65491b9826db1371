"""A role, put in the sandbox's terms."""

import os
from collections.abc import Iterable

from remit.base import folders
from remit.base.paths import PathRules
from remit.guards.access.scratch import role_key, scratch_for
from remit.guards.changes.reach import checkout_of
from remit.guards.collisions import isolation
from remit.guards.context import Context
from remit.hosts.sandboxing import surroundings
from remit.model.effects import Step, Unproven
from remit.model.events import Event
from remit.model.roles import Role
from remit.sandbox.limits import Limits


def limits_for(
    role: Role,
    context: Context,
    folder: str,
    event: Event | None = None,
    steps: Iterable[Step] = (),
) -> Limits:
    """What the role's commands get. With the `event`, its session's scratchpad is kept too."""
    root, home = context.locations.root, context.locations.home
    held = role.limits or [role]
    write = [PathRules(one.write, root, home) for one in held]
    return Limits(
        surroundings=surroundings(context.environment, folder),
        write=isolation.narrowed(write, event, context) if event and role.can_write else write,
        secrets=[
            PathRules(one.secrets, root, home, forbidding=True) for one in held if one.has_secrets
        ],
        network=all(one.remote in ("local", "write") for one in held),
        scratch=scratch_for(role, context),
        caches=f"{folders.cache()}/confined/{role_key(role, context)}",
        scratchpad=context.host.scratchpad(event) if event else "",
        checkouts=_checkouts(steps) if role.can_write else [],
    )


def _checkouts(steps: Iterable[Step]) -> list[str]:
    found = (effect for step in steps for effect in step.all_effects)
    places = (one.folder for one in found if isinstance(one, Unproven) and one.folder)
    return sorted({checkout_of(os.path.realpath(place)) for place in places} - {""})
