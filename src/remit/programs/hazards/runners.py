"""Commands that another program starts by its own rules, or in a container or on another host."""

import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import suppress

from msgspec import Struct

from remit.model.effects import ChangesSource, Destructive, Effect, Remote, Span, Step
from remit.programs.call import Call, Changes, Disk, RunMode
from remit.programs.words import UNKNOWN_PART, Word, literal, without_version

_MOST_COMMANDS = 24
_OPERATORS = "();|&\n"


def look_through(call: Call, commands: list[list[Word]], judge: Callable[[Call], None]) -> None:
    """Of what the commands do, only destroying and changing a remote hold wherever they run."""
    shell = call.shell if isinstance(call.shell, _Elsewhere) else _Elsewhere(call, judge)
    for words in commands:
        if re.search(r"\s", words[0].rough_text):
            shell.run_script(words[0], [], None)
        else:
            shell.run_words([without_version(words[0]), *words[1:]], None, RunMode.OPAQUE)


class _Elsewhere(Struct):
    """A `Shell` that knows nothing of the files and variables where its commands run."""

    runner: Call
    judge: Callable[[Call], None]
    commands_left: int = _MOST_COMMANDS

    def run_words(self, words: list[Word], folder: str | None, mode: RunMode) -> None:
        if not words or not self.commands_left:
            return
        self.commands_left -= 1
        step = Step()
        words = list(map(_with_local_names, words))
        self.judge(Call(words, None, {}, step, self, self.runner.stdin, is_elsewhere=True))
        self.runner.step.effects += filter(_holds_anywhere, step.effects)
        self.runner.step.is_edit |= step.is_edit

    def run_script(self, script: Word, arguments: list[Word], folder: str | None) -> None:
        for words in _simple_commands(script.rough_text, script.span):
            self.run_words(words, folder, RunMode.OPAQUE)

    def export(self, assignment: Word) -> None:
        pass

    def assigned(self) -> dict[str, str | None]:
        return {}

    def may_have_changed(self, path: str) -> bool:
        return True

    def is_given_input(self) -> bool:
        return True

    def feeder(self) -> None:
        return None

    def sources(self) -> list[Call]:
        return self.runner.shell.sources()

    def is_piped_hashes(self) -> bool:
        return False

    def registered_installs(self) -> tuple[()]:
        return ()

    def changes(self) -> Changes:
        return self.runner.shell.changes()

    def disk(self) -> Disk:
        return self.runner.shell.disk()


def _with_local_names(word: Word) -> Word:
    """In a container, a host whose name has no dot is another container."""
    url, count = re.subn(r"\A(https?://)[a-z][\w-]*(?=[:/]|\Z)", r"\1localhost", word.text)
    return literal(url, word) if count else word


def _holds_anywhere(effect: Effect) -> bool:
    is_change = isinstance(effect, Remote) and effect.level == "write"
    return is_change or isinstance(effect, Destructive | ChangesSource)


def _simple_commands(script: str, span: Span) -> Iterator[list[Word]]:
    """A rough split, since the script may be for any shell, and must not be refused for that."""
    lexer = shlex.shlex(script, posix=True, punctuation_chars=_OPERATORS)
    lexer.whitespace, lexer.whitespace_split = " \t", True
    words: list[Word] = []
    with suppress(ValueError):
        for token in lexer:
            if token and not token.strip(_OPERATORS):
                yield words
                words = []
            elif words or not re.match(r"\w+=|(?:do|then|else|exec)\Z", token):
                words.append(Word(None if UNKNOWN_PART in token else token, span, outline=token))
    yield words
