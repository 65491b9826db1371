"""What the sandbox needs to know about the hosts, without loading all that the hook does."""

from collections.abc import Mapping

from remit.hosts.claude.sandboxing import enclosing_sandbox, scratchpads
from remit.hosts.common.locations import locate
from remit.hosts.protection import protected
from remit.sandbox.limits import Surroundings

__all__ = ["enclosing_sandbox", "surroundings"]


def surroundings(environment: Mapping[str, str], folder: str) -> Surroundings:
    locations = locate(environment, folder)
    return Surroundings(
        root=locations.root,
        home=locations.home,
        config=locations.config,
        protected=protected(locations, environment),
        scratchpads=scratchpads(environment),
    )
