"""One run of one program: what it is given, and where its effects are reported."""

import os
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum, auto
from typing import Protocol

from msgspec import Struct

from remit.base.identity import Install
from remit.model import effects
from remit.model.effects import Manner, Span, Step
from remit.programs.platform import MAX_PATH
from remit.programs.words import PIPE, Found, Word, without_version


class RunMode(Enum):
    """How a wrapper runs its command."""

    PLAIN = auto()  # timeout, xargs: the command is judged like any other
    OPAQUE = auto()  # sudo, uv run: the wrapper is unproven, so only known effects are added
    SANDBOXED = auto()  # remit run


class Changes(Protocol):
    """What the earlier parts of the command line may have done to the disk."""

    @property
    def anything(self) -> bool: ...


class Disk(Protocol):
    """The command line's bounded view of the disk."""

    @property
    def trusted(self) -> dict[Span, set[str]]:
        """For each search, the roots whose names were relied on to be plain."""

    def walk(self, folder: str, roots: tuple[str, ...]) -> Iterator[str | None]:
        """The roots that exist and every path below them. None ends it if there are too many."""


class Shell(Protocol):
    """What a program's handler needs of the shell that runs it."""

    def run_words(self, words: list[Word], folder: str | None, mode: RunMode) -> None:
        """Judge a program that this one starts."""

    def run_script(self, script: Word, arguments: list[Word], folder: str | None) -> None:
        """Judge what `bash -c SCRIPT ARGUMENTS...` does. The first argument is `$0`."""

    def export(self, assignment: Word) -> None:
        """The program passes `NAME=value` on to what it starts, as `env` does."""

    def assigned(self) -> dict[str, str | None]:
        """The variables that the command line has set by now. None is an unknown value."""

    def may_have_changed(self, path: str) -> bool:
        """Whether an earlier part of the command line may have written this file."""

    def is_given_input(self) -> bool:
        """Whether a pipe or a redirection of its own feeds the program."""

    def feeder(self) -> "Call | None":
        """The one command whose output is all of this one's input."""

    def sources(self) -> "list[Call]":
        """Those that may supply its input or words: its pipeline's and the last `$(...)`'s."""

    def is_piped_hashes(self) -> bool:
        """Whether the program's input is nothing but hashes of commits, one to a line."""

    def registered_installs(self) -> Iterable[Install]:
        """Those of Remit that the host runs as its hook."""

    def changes(self) -> Changes: ...

    def disk(self) -> Disk: ...


class Call(Struct, eq=False):
    words: list[Word]  # the first names the program
    folder: str | None  # where it runs, if that is known
    environment: Mapping[str, str]
    step: Step
    shell: Shell
    stdin: Word | None = None  # the text of a here-document or here-string
    is_elsewhere: bool = False  # it may run in a container, where a name with no dot is another one

    def locate(self, path: str) -> str | None:
        """An absolute spelling of a path, with `..` and links left as they are."""
        if len(path) > MAX_PATH:
            return None
        if path.startswith("/"):
            return path
        return None if self.folder is None else os.path.join(self.folder, path)

    def is_file(self, path: str | None) -> bool:
        return path is not None and os.path.isfile(self.locate(path) or "")

    def is_folder(self, path: str | None) -> bool:
        return path is not None and os.path.isdir(self.locate(path) or "")

    def reads(self, word: Word, *, tree: bool = False) -> None:
        # With the folder unknown, a secret can still be told by its name.
        for path in _paths_of(word) or filter(None, [word.suffix]):
            self._add(effects.Read(self.locate(path) or "/" + path, tree=tree), word)

    def writes(
        self,
        word: Word,
        *,
        tree: bool = False,
        follows_link: bool = True,
        only_named: str | None = None,
        makes_folder: bool = False,
        manner: Manner = Manner.REPLACES,
        source: str | None = None,
        merges: bool = False,
        advice: str = "",
    ) -> None:
        if word.matches == (PIPE,):
            return
        paths, globs = _paths_of(word), [only_named]
        if isinstance(word, Found):
            paths = () if word.escapes else paths
            globs = [*word.names] or globs
            tree = True
        for path in [self.locate(path) for path in paths] or [None]:
            for glob in globs:
                write = effects.Write(path, tree, glob, follows_link, makes_folder, advice=advice)
                write.manner, write.merges = manner, merges
                write.source = self.locate(source) if source and word.value else None
                self._add(write, word)

    def changes_git(
        self, word: Word, level: str, advice: str = "", *, in_scratch: str = ""
    ) -> None:
        self._add(effects.Git(level, in_scratch, advice=advice), word)

    def reaches_remote(self, word: Word, level: str, advice: str = "") -> None:
        self._add(effects.Remote(level, advice=advice), word)

    def changes_source(self, word: Word, path: str | None) -> None:
        self._add(effects.ChangesSource(path), word)

    def destroys(self, word: Word, reason: str, advice: str = "") -> None:
        self._add(effects.Destructive(reason, advice=advice), word)

    def prints_environment(self, word: Word, variable: str | None = None) -> None:
        self._add(effects.ShowsEnvironment(variable), word)

    def enters_sandbox(self, word: Word, role: str | None = None) -> None:
        self._add(effects.EntersSandbox(role, self.folder), word)

    def unproven(self, word: Word, reason: str, advice: str = "") -> None:
        self._add(effects.Unproven(reason, self.folder, advice=advice), word)

    def forbidden(self, word: Word, reason: str, advice: str = "") -> None:
        self._add(effects.Forbidden(reason, advice=advice), word)

    def runs(self, words: list[Word], mode: RunMode = RunMode.PLAIN) -> None:
        if words and mode is RunMode.OPAQUE:
            words = [without_version(words[0]), *words[1:]]
        self.shell.run_words(words, self.folder, mode)

    def runs_script(self, script: Word, arguments: list[Word]) -> None:
        self.shell.run_script(script, arguments, self.folder)

    def _add(self, effect: effects.Effect, word: Word) -> None:
        effect.span = word.span
        self.step.effects.append(effect)


def _paths_of(word: Word) -> tuple[str, ...]:
    """A glob that finds nothing is passed on as it is written."""
    if word.value is not None:
        return (word.value,)
    return word.matches or (() if word.pattern is None else (word.pattern,))
