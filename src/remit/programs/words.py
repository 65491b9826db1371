"""A word as a program receives it, after the shell's expansions."""

import re
from functools import cached_property
from typing import Self

from msgspec import Struct, structs

from remit.model.effects import Span

PIPE = "/dev/fd/pipe"  # stands in for the path of a process substitution
UNKNOWN_PART = "\0"  # stands in for a part of a word that cannot be known


class Word(Struct, eq=False):
    """One argument. If its `value` cannot be known, the other fields say what can be.

    A glob has no value: `pattern` is its text, and `matches` the names that it finds just now.
    Without a `pattern`, `matches` are paths that stand in for the word, as for `$(mktemp)`.
    """

    value: str | None
    span: Span
    prefix: str = ""  # text that it surely starts with
    suffix: str = ""  # the end of a path that it surely ends with, from a slash on
    many: bool = False  # it may become no word, or several
    may_be_option: bool = False  # one of those may start with a dash
    pattern: str | None = None
    matches: tuple[str, ...] = ()
    numeric: bool = False  # it is a whole number, or empty
    only_names: bool = False  # plain names, as git prints them: no wildcard, no dash in front
    outline: str = ""  # its text, with UNKNOWN_PART for each part that cannot be known

    @property
    def text(self) -> str:
        """Its value, or empty if that cannot be known."""
        return self.value or ""

    @property
    def rough_text(self) -> str:
        """Enough to recognise the word by, but never to prove anything."""
        if self.value is not None:
            return self.value
        return self.pattern or self.outline or self.prefix + UNKNOWN_PART

    @property
    def known_start(self) -> str:
        return self.prefix if self.value is None else self.value

    @property
    def may_start_with_dash(self) -> bool:
        return self.may_be_option or self.text.startswith("-")

    @property
    def may_vanish(self) -> bool:
        """Whether it may be no word at all. One that may be an option is unproven already."""
        return self.many and self.pattern is None and not self.may_be_option


class Found(Word, dict=True):
    """What a search finds, such as a `{}`: any path below the roots, which are its `matches`."""

    names: list[str] = []  # globs, of which its name matches one; with none, it has any name
    escapes: bool = False  # it may lie outside the roots, as when links are followed

    @cached_property
    def one(self) -> Self:
        """Stands for each of its paths."""
        return structs.replace(self, many=False) if self.many else self

    def with_names(self, names: list[str], source: Word) -> "Found":
        """Other paths below the same roots."""
        return Found(
            None,
            source.span,
            many=self.many,
            matches=self.matches,
            names=names,
            escapes=self.escapes,
        )


class Template(Struct):
    """Text in which each `mark` is replaced by a path that needs no quotes."""

    text: str
    mark: str
    path: Word


class Supplied(Word):
    """A word that `xargs` or `find` fills in from its input or with a file's name."""

    template: Template | None = None


def literal(text: str, source: Word) -> Word:
    """A word made from another. A denial points at the source."""
    return Word(text, source.span)


def unknown(source: Word) -> Word:
    return Word(None, source.span)


def without_version(word: Word) -> Word:
    """The program that a runner starts for `vercel@latest`, `ruff==1` or `npm:@railway/cli`."""
    folder, slash, last = word.rough_text.removeprefix("npm:").rpartition("/")
    name = folder + slash + re.split(r"(?<=[\w-])(?:@|[=~>]=|\[)", last, maxsplit=1)[0]
    name = re.sub(r"\A@([^/]+)/cli\Z", r"\1", name)
    name = re.sub(r"\A(\w[\w-]*\.\w+/.+)/v\d+\Z", r"\1", name)  # a Go module's major version
    return word if UNKNOWN_PART in name or name == word.rough_text else literal(name, word)


def one_path(word: Word) -> str | None:
    """The word's value, or the one path that stands in for it, as for `$(mktemp -d)`."""
    stands_in = len(word.matches) == 1 and not word.many and not isinstance(word, Found)
    return word.matches[0] if word.value is None and stands_in else word.value


def with_ending(word: Word, ending: str) -> Word:
    """The path with something added to its name, such as `.bak`."""
    if isinstance(word, Found):
        return word.with_names([name + ending for name in word.names or ["*"]], word)
    text = one_path(word) or word.pattern
    return unknown(word) if text is None else literal(text + ending, word)


def expand_globs(words: list[Word]) -> list[Word]:
    """Each glob as the names that it finds, for where their number or order matters."""
    expanded = []
    for word in words:
        if word.pattern is not None and word.matches:
            expanded += [literal(match, word) for match in word.matches]
        else:
            expanded.append(word)
    return expanded
