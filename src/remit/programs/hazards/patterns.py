"""Patterns over the words of a command, such as `docker compose down -v|--volumes`.

compose down    the first operands; options, NAME=value and +toolchain are passed over
a|b  db:*       either word; any text for the *
@docker  $      a word of that entry in [names]; a word that cannot be known
...             any operands
-v  --down=all  an option anywhere, also in a cluster or with its value in the next word
!--sql          only if this option or operand is absent
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec import Struct

from remit.base.globs import star_matches
from remit.programs.words import UNKNOWN_PART, Word

_SWITCHED_OFF = ("false", "0", "no", "none")


class Choice(Struct, frozen=True, array_like=True):
    """One word of a pattern, with its alternatives."""

    names: frozenset[str]
    globs: tuple[str, ...]
    after_gap: bool = False  # any operands may come before it

    def admits(self, text: str) -> bool:
        return text in self.names or any(star_matches(glob, text) for glob in self.globs)


class Pattern(Struct, frozen=True, array_like=True):
    program: Choice
    path: tuple[Choice, ...]  # the first operands
    required: tuple[Choice, ...]  # options
    excluded: tuple[Choice, ...]  # options or operands


def parse_pattern(text: str) -> Pattern:
    program, *tokens = text.split()
    path, required, excluded = [], [], []
    for before, token in zip(["", *tokens], tokens, strict=False):
        if token.startswith("!"):
            excluded.append(_choice(token[1:]))
        elif token.startswith("-") and token != "--":
            required.append(_choice(token))
        elif token != "...":
            path.append(_choice(token, after_gap=before == "..."))
    return Pattern(_choice(program), tuple(path), tuple(required), tuple(excluded))


def _choice(token: str, *, after_gap: bool = False) -> Choice:
    names = {"*" + UNKNOWN_PART if name == "$" else name for name in token.split("|")}
    globs = {name for name in names if "*" in name}
    return Choice(frozenset(names - globs), tuple(sorted(globs)), after_gap)


class Line(Struct, dict=True):
    """A command's words. Any option but the `flags` may or may not take the next as its value."""

    words: list[Word]
    flags: frozenset[str] = frozenset()
    with_value: frozenset[str] = frozenset()  # these surely take it

    @cached_property
    def texts(self) -> list[str]:
        return [word.rough_text for word in self.words]

    def matches(self, pattern: Pattern) -> bool:
        return next(self.ends(pattern), None) is not None

    def ends(self, pattern: Pattern) -> Iterator[int]:
        """For each way in which the pattern matches, the place of the word after its path."""
        for end in self._path_ends(pattern.path):
            if not all(map(self.has, pattern.required)) or any(map(self.has, pattern.excluded)):
                return
            yield end

    def has(self, choice: Choice) -> bool:
        return any(map(choice.admits, self._spellings))

    def next_operands(self, start: int) -> Iterator[int]:
        """The places of the words that may be the first operand from `start` on."""
        for at, may_skip in self._operands(start):
            yield at
            if not may_skip:
                return

    def _path_ends(self, path: tuple[Choice, ...]) -> Iterator[int]:
        if not path:
            yield 1
            return
        reached = {0}  # how much of the path has been seen, in each reading
        for at, may_skip in self._operands(1):
            advanced = {done + 1 for done in reached if path[done].admits(self.texts[at])}
            if len(path) in advanced:
                yield at + 1
            reached = {done for done in reached if may_skip or path[done].after_gap}
            reached |= advanced - {len(path)}
            if not reached:
                return

    def _operands(self, start: int) -> Iterator[tuple[int, bool]]:
        """Each with whether it may be something else: a value, a setting, or `+toolchain`."""
        for at in range(start, len(self.texts)):
            text = self.texts[at]
            if text == "--" or re.match(r"\+|\w+=", text):
                yield at, True
            elif not text.startswith("-") and self.texts[at - 1] not in self.with_value:
                yield at, self._may_take_value(self.texts[at - 1])

    def _may_take_value(self, text: str) -> bool:
        is_flag = text in self.flags or (_is_cluster(text) and f"-{text[-1]}" in self.flags)
        return text.startswith("-") and text != "--" and "=" not in text and not is_flag

    @cached_property
    def _spellings(self) -> set[str]:
        texts = self.texts[1:]
        pairs = zip(texts, [*texts[1:], ""], strict=False)
        return {spelling for pair in pairs for spelling in _spellings_of(*pair)}


def _spellings_of(text: str, following: str) -> Iterable[str]:
    """`-af` is also `-a` and `-f`, `--to 0` is also `--to=0`, and `--all=false` is not `--all`."""
    if not text.startswith("-"):
        return [text]
    name, equals, value = text.partition("=")
    if equals:
        return [text] if value.lower() in _SWITCHED_OFF else [text, name]
    if following == "false":
        return [f"{text}=false"]
    letters = [f"-{letter}" for letter in text[1:]] if _is_cluster(text) else []
    return [text, f"{text}={following}", *letters]


def _is_cluster(text: str) -> bool:
    """Longer words are options with one dash, and those in capitals are signals."""
    return bool(re.fullmatch(r"-[A-Za-z]{2,3}", text)) and not text.isupper()
