"""What every check is given."""

from collections.abc import Mapping
from functools import cached_property

from msgspec import Struct

from remit.guards.context import Context
from remit.hosts.installation import Inspection
from remit.hosts.protocol import Host
from remit.policy.loading import load_policy


class Setup(Struct, dict=True):
    """The host's installation and the policy, as a session started from this shell finds them."""

    inspection: Inspection

    @cached_property
    def context(self) -> Context:
        return trial_context(self.inspection.host)

    @property
    def environment(self) -> Mapping[str, str]:
        return self.inspection.host.environment

    def shown(self, path: str) -> str:
        return self.inspection.host.locations.shown(path)


def trial_context(host: Host) -> Context:
    """For a check, or a made-up call or session, which must leave no last good policy behind."""
    where = host.locations
    return Context(host, load_policy(where.policy_files, where.managed_policy, remember=False))
