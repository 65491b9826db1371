"""What a run is held to. It is plain data, so the hook can leave it in a file for the sandbox."""

from msgspec import Struct

from remit.base.paths import PathRules
from remit.model.protected import Protected
from remit.sandbox.scratch import Scratch


class Surroundings(Struct, frozen=True):
    """What the agent's host knows, and the sandbox does not."""

    root: str  # of the project
    home: str
    config: str  # the host's own folder, where it may keep credentials
    protected: Protected
    scratchpads: list[str] = []  # temp folders in which the host tells agents to keep files


class Limits(Struct, frozen=True, kw_only=True):
    """A role, in the sandbox's terms. A managed role adds a second item to each list of rules."""

    surroundings: Surroundings
    write: list[PathRules]  # a change lasts if all of them match
    secrets: list[PathRules]  # a file is hidden if any of them matches
    network: bool
    scratch: Scratch | None
    caches: str  # the folder for the role's own copies of tools' caches
    scratchpad: str = ""  # the host's folder for this session's notes, where changes last too
    checkouts: list[str] = []  # those in which the command runs a program, as after a `cd`
