"""Every host's files are protected on every host, since the next session may be another's."""

from collections.abc import Mapping

from remit.hosts.claude import protected as claude
from remit.hosts.codex import protected as codex
from remit.hosts.copilot import protected as copilot
from remit.model.locations import Locations
from remit.model.protected import Protected


def protected(locations: Locations, environment: Mapping[str, str]) -> Protected:
    each = [
        claude.protected(locations),
        codex.protected(locations, environment),
        copilot.protected(locations, environment),
    ]
    return Protected(
        [path for one in each for path in one.paths],
        {folder: names for one in each for folder, names in one.by_name.items()},
    )
