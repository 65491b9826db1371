"""Agent types, and the model and effort that a new agent gets."""

from enum import Enum, auto

from msgspec import Struct


class Definition(Struct, frozen=True):
    """`model` and `effort` are as written, `inherit` included. `path` is its file, if any."""

    name: str
    model: str | None = None
    effort: str | None = None
    can_edit: bool = True
    path: str | None = None
    built_in: bool = False


class Source(Enum):
    CALL = auto()
    DEFINITION = auto()
    INHERITED = auto()  # from the parent, or from a default in the environment
    FORK = auto()  # always the parent's; only another agent type gets something else
    FORCED = auto()  # the environment beats the call
    UNSUPPORTED = auto()  # this client gives a call no way to choose


class Choice(Struct, frozen=True):
    """The model or effort that a spawn gets, and why. `value` is empty if it cannot be known."""

    value: str
    source: Source
    tier: str = ""  # where its name alone does not tell
    obstacle: str = ""  # the host's setting that overrules the call, as a clause

    @property
    def is_fixed(self) -> bool:
        """Whether it is the same whatever the call says."""
        return self.source in (Source.FORCED, Source.UNSUPPORTED)


class Placement(Struct, frozen=True):
    """Where the host has put an agent that it started."""

    parent: str | None = None  # None for main
    worktree: str = ""  # the top of the one in which the host isolated it, or its parent


class HostWorktree(Struct, frozen=True):
    """One that the host made for an agent. Its paths are real ones."""

    top: str
    git_folder: str
    owner: str
    is_in_use: bool  # its owner has not finished
