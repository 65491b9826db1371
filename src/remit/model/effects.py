"""The vocabulary that everything shares: what a call does, with no policy in it."""

from enum import Enum, auto
from typing import ClassVar

from msgspec import Struct

GIT_LEVELS = ("read", "commit", "push", "full")
REMOTE_LEVELS = ("none", "read", "local", "write")

Span = tuple[int, int]
NOWHERE: Span = (0, 0)


class Effect(Struct, kw_only=True, eq=False):
    """One fact about a call.

    `span` is the part of the command that the fact rests on. `advice` is a whole sentence, given
    only where a better spelling exists. `kind` is its name in the output of `remit check`.
    """

    kind: ClassVar[str]
    span: Span = NOWHERE
    advice: str = ""


class Read(Effect):
    """Reads the contents of an absolute path, and with `tree` all that is below it."""

    kind = "read"
    path: str
    tree: bool = False


class Manner(Enum):
    """What a write does to the contents that it finds."""

    REPLACES = auto()  # or removes them
    AMENDS = auto()  # builds on them, as an append or a targeted edit does
    REPLACES_TRACKED = auto()  # only the files that git tracks in that checkout
    REMOVES_UNTRACKED = auto()


class Write(Effect):
    """Changes an absolute path, which is None when it cannot be known."""

    kind = "write"
    path: str | None
    tree: bool = False  # reaches everything below the path
    only_named: str | None = None  # a glob: just those entries of the tree, as `find -name` does
    follows_link: bool = True  # if not, it acts on a link itself, as `rm` does
    makes_folder: bool = False  # and does nothing else
    is_worktree: bool = False  # git makes or removes one there, which answers to `git` instead
    manner: Manner = Manner.REPLACES
    source: str | None = None  # the path whose copy is put there
    merges: bool = False  # and what the source does not hold stays as it is


class Replays(Write, kw_only=True):
    """Undoes or applies an agent's changes. Only their record can fill in the path."""

    agent: str | None
    is_undo: bool
    named: tuple[str, ...]  # the paths that it is limited to, if any


class Git(Effect):
    """Uses git. `level` is the lowest of GIT_LEVELS that covers it."""

    kind = "git"
    level: str
    in_scratch: str = ""  # the level that is enough if all that its step writes is scratch
    checkout: str | None = ""  # the top of the one that it changes; None if that cannot be known
    is_private: bool = False  # "commit" is enough in a worktree that the caller has to itself
    stashed: tuple[str, ...] = ()  # the trees whose changes it takes away


class TakesBack(Git, kw_only=True):
    """Restores or unstages files. "commit" is enough if that undoes only the caller's changes."""

    shared_level: str  # what it needs in a checkout that others use
    paths: tuple[str, ...] = ()  # empty unless each is named and comes from the index or HEAD
    in_files: bool = False
    in_index: bool = False
    from_head: bool = False


class Remote(Effect):
    """Reaches a service. `level` is "read", "write", or "local" for a change on the loopback."""

    kind = "remote"
    level: str


class OpensPage(Remote):
    """Points a browser at a page. `is_local` is None for one that it has shown before."""

    browser: str
    is_local: bool | None


class UsesPage(Remote):
    """Acts on the page that a browser shows, which is taken to be local until more is known."""

    browser: str


class ChangesSource(Effect):
    """Commits through a forge. `path` starts at the repository's top, and None is any file."""

    kind = "source"
    path: str | None


class Destructive(Effect):
    """Wipes data, or kills by name. `reason` finishes the sentence "<the command> ..."."""

    kind = "destructive"
    reason: str


class StartsAgent(Effect):
    kind = "spawn"
    agent_type: str


class ShowsEnvironment(Effect):
    """Prints a variable whose name suggests a secret, or with None all of them."""

    kind = "environment"
    variable: str | None = None


class EntersSandbox(Effect):
    """Goes through `remit run`. With `--as`, it takes a `role` from the policy of a `folder`."""

    kind = "sandbox"
    role: str | None = None
    folder: str | None = None


class Unproven(Effect):
    """May do anything. `reason` finishes the sentence "<the offending part> ..."."""

    kind = "unproven"
    reason: str
    folder: str | None = None  # where it runs, if that is known


class Forbidden(Effect):
    """Is for no restricted role, such as `remit pause` or shell that does not parse."""

    kind = "forbidden"
    reason: str


class Step(Struct, eq=False):
    """One simple command, or a whole call of a tool that is not a shell.

    A wrapper and the command that it wraps are a step each. `words` are the values that the
    program gets, with None for one that cannot be known. `effects` are the program's own, which
    `allow_commands` can waive; `shell_effects` come from redirections, assignments and expansions,
    which it cannot. A `sandboxed` step runs inside `remit run`.
    """

    words: list[str | None] = []
    effects: list[Effect] = []
    shell_effects: list[Effect] = []
    span: Span = NOWHERE
    sandboxed: bool = False
    is_edit: bool = False  # its whole point is to change files, as a formatter's is

    @property
    def all_effects(self) -> list[Effect]:
        return self.effects + self.shell_effects

    def has(self, *kinds: type[Effect]) -> bool:
        return any(isinstance(effect, kinds) for effect in self.all_effects)
