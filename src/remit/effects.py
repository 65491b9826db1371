"""The vocabulary that everything shares: what a call does, with no policy in it."""

from __future__ import annotations

READ = "read"  # target: an absolute path whose contents are read
WRITE = "write"  # target: an absolute path, or None when it cannot be known
GIT = "git"  # target: the lowest of GIT_LEVELS that covers it
REMOTE = "remote"  # target: "read" or "write"
SPAWN = "spawn"  # target: an agent type
ENVIRONMENT = "environment"  # prints the environment, or a secret-looking variable (the target)
SANDBOX = "sandbox"  # goes through `remit run`
UNPROVEN = "unproven"  # may do anything
FORBIDDEN = "forbidden"  # for no restricted role: shell that does not parse, `remit pause`

GIT_LEVELS = ("read", "commit", "push", "full")
REMOTE_LEVELS = ("none", "read", "write")

NOWHERE = (0, 0)


class Effect:
    """One fact about a call.

    `reason` finishes the sentence "<the offending part> ...", as in "is not a known option of
    sort". `advice` is a whole sentence, given only where a better spelling exists. `span` is the
    part of the command that the fact rests on. A `tree` effect reaches everything below its path.
    With `only_named`, a glob, it reaches just the entries of that name there, as `find -name` does.
    Unless it `follows_link`, it acts on a link itself, as `rm` does. A write that `makes_folder`
    does nothing else.
    """

    __slots__ = (
        "advice", "follows_link", "kind", "makes_folder", "only_named", "reason", "span", "target",
        "tree",
    )  # fmt: skip

    def __init__(
        self,
        kind: str,
        target: str | None = None,
        *,
        reason: str = "",
        advice: str = "",
        span: tuple[int, int] = NOWHERE,
        tree: bool = False,
        only_named: str | None = None,
        follows_link: bool = True,
        makes_folder: bool = False,
    ) -> None:
        self.kind = kind
        self.target = target
        self.reason = reason
        self.advice = advice
        self.span = span
        self.tree = tree
        self.only_named = only_named
        self.follows_link = follows_link
        self.makes_folder = makes_folder

    def __repr__(self) -> str:
        return f"Effect({self.kind!r}, {self.target!r}, reason={self.reason!r})"


class Step:
    """One simple command, or a whole call of a tool that is not a shell.

    A wrapper and the command that it wraps are a step each. `words` are the values that the
    program gets, with None for one that cannot be known. `effects` are the program's own, which
    `allow_commands` can waive; `shell_effects` come from redirections, assignments and expansions,
    which it cannot. A `sandboxed` step runs inside `remit run`.
    """

    __slots__ = ("effects", "sandboxed", "shell_effects", "span", "words")

    def __init__(
        self,
        words: list[str | None] | None = None,
        effects: list[Effect] | None = None,
        *,
        span: tuple[int, int] = NOWHERE,
        sandboxed: bool = False,
    ) -> None:
        self.words = words or []
        self.effects = effects or []
        self.shell_effects: list[Effect] = []
        self.span = span
        self.sandboxed = sandboxed

    def __repr__(self) -> str:
        return f"Step({self.words!r}, {self.effects + self.shell_effects!r})"
