"""The one option parser, driven by a program's entry in the tables."""

from msgspec import Struct

from remit.programs.entries import Choices, Entry, Kind, OptionSpec, Order
from remit.programs.words import Word


class Option(Struct, eq=False):
    """One use of an option."""

    name: str  # its first spelling in the table
    word: Word
    kinds: tuple[Kind | Choices, ...]
    values: list[Word]


class Arguments(Struct, eq=False):
    """What one program or subcommand is given. Global options belong to the last subcommand."""

    name: str  # as in "git stash list"
    word: Word  # the one that gave the last part of the name
    entry: Entry
    parent: "Arguments | None" = None
    subcommand: "Arguments | None" = None
    options: list[Option] = []
    operands: list[Word] = []
    separator: int | None = None  # the number of operands before `--`, if that is there
    only_help: bool = False  # as for `--help` or `--version` alone; the entry is then empty
    faults: list[tuple[Word, str]] = []  # words that the entry does not account for, and why
    # For each option's value that may be no word at all, the number of words that follow it.
    vanishing: list[int] = []

    @property
    def innermost(self) -> "Arguments":
        """Those of the last subcommand, as of `list` in `git stash list`."""
        return self.subcommand.innermost if self.subcommand else self

    def find(self, *names: str) -> Option | None:
        """The last use of any of these options."""
        for option in reversed(self.options):
            if option.name in names:
                return option
        return None

    def has(self, *names: str) -> bool:
        return self.find(*names) is not None

    def values(self, *names: str) -> list[Word]:
        """The values of every use of these options, in order."""
        return [value for option in self.options if option.name in names for value in option.values]

    def last_text(self, *names: str) -> str:
        """The value of the last use of these options. Empty if there is none, or it is unknown."""
        return "".join(word.text for word in self.values(*names)[-1:])


def parse(entry: Entry, words: list[Word], *, options_first: bool = False) -> Arguments:
    """Parse a whole command line. `options_first` reads it as BSD's `getopt` does."""
    arguments = Arguments(entry.name, words[0], entry)
    _Parser(arguments, entry, words[:0:-1], options_first).run()
    return arguments


class _Parser(Struct):
    arguments: Arguments
    entry: Entry
    waiting: list[Word]  # last word first
    options_first: bool

    def run(self) -> None:
        arguments, entry, waiting = self.arguments, self.entry, self.waiting
        order = Order.FIRST if self.options_first else entry.order
        if len(waiting) == 1 and self._asks_for_help(waiting[0].value):
            arguments.only_help, arguments.entry = True, Entry(entry.name)
            return
        if entry.dashless and waiting and waiting[-1].text.isalpha():
            word = waiting.pop()
            self._cluster(word, f"-{word.value}", detached=True)
        while waiting and order is not Order.NONE:
            word = waiting.pop()
            text = word.known_start
            if word.value == "--":
                arguments.separator = len(arguments.operands)
                break
            if len(text) > 1 and (text[0] == "-" or (text[0] == "+" and self._look_up(text))):
                self._option(word, text)
            elif entry.commands and not arguments.operands and self._subcommand(word):
                return
            else:
                self._operand(word)
                if order is Order.FIRST:
                    break
        arguments.operands += reversed(waiting)

    def _asks_for_help(self, text: str | None) -> bool:
        is_program = self.arguments.parent is None
        return (is_program and text in ("--help", "--version")) or text in self.entry.alone

    def _subcommand(self, word: Word) -> bool:
        """Whether the word settles the rest of the line. If not, it is an operand."""
        parent = self.arguments
        entry = self.entry.command(word.value)
        if entry is None:
            takes_operands = self.entry.operands is not None
            if not takes_operands or word.value is None:
                self._fault(word, f"is not a known command of {parent.name}")
            return not takes_operands
        name = f"{parent.name} {word.value}"
        child = parent.subcommand = Arguments(name, word, entry, parent, vanishing=parent.vanishing)
        global_names = {spec.name for spec in self.entry.global_options.values()}
        child.options = [option for option in parent.options if option.name in global_names]
        parent.options = [option for option in parent.options if option.name not in global_names]
        _Parser(child, entry, self.waiting, self.options_first).run()
        return True

    def _operand(self, word: Word) -> None:
        if word.value is None and word.may_be_option:
            self._could_be_any_option(word)
        self.arguments.operands.append(word)

    def _option(self, word: Word, text: str) -> None:
        known = word.value is not None
        if not known and word.many and word.pattern is None:
            self._could_be_any_option(word)
        if known and text[1:].isdigit() and self._look_up("-NUM"):
            self.arguments.options.append(Option("-NUM", word, (Kind.TEXT,), [_after(word, 1)]))
        elif text[1] == "-" or self.entry.single_dash or (known and self._look_up(text)):
            self._long_option(word, text)
        else:
            self._cluster(word, text, detached=self.entry.detached and not text[2:].isdigit())

    def _long_option(self, word: Word, text: str) -> None:
        spelling, equals, _ = text.partition("=")
        if word.value is None and not equals:
            self._could_be_any_option(word)
        elif spec := self._look_up(spelling) or self._abbreviated(spelling):
            self._take(spec, word, _after(word, len(spelling) + 1) if equals else None)
        elif text[2:].isdigit() and (spec := self._look_up(text[:2])) and spec.kinds:
            self._take(spec, word, _after(word, 2))
        else:
            self._unlisted(word)

    def _cluster(self, word: Word, text: str, *, detached: bool) -> None:
        """With `detached`, each letter takes its values from the following words."""
        unlisted = False
        for end, letter in enumerate(text[1:], 2):
            spec = self._look_up("-" + letter) or (letter.isdigit() and self._look_up("-NUM"))
            if not spec:
                unlisted = True
            elif detached or not spec.kinds:
                self._take(spec, word, None)
            elif end < len(text):
                self._take(spec, word, _after(word, end))
                break
            elif word.value is not None:
                self._take(spec, word, None)
            else:  # with an empty ending, the option would take the next word instead
                self._take(spec, word, _after(word, end))
                self._could_be_any_option(word)
        else:
            if word.value is None:
                self._could_be_any_option(word)
        if unlisted:
            self._unlisted(word)

    def _take(self, spec: OptionSpec, word: Word, attached: Word | None) -> None:
        name, kinds = spec.name, spec.kinds
        if attached and not kinds and word.value not in (f"{name}=true", f"{name}=True"):
            self._unlisted(word)  # `--dry-run=false` must not count as `--dry-run`
            return
        if kinds == (Kind.WORDS,):
            self._take_words(name, word, attached)
            return
        values = [attached] if attached else []
        while len(values) < len(kinds) and not spec.optional and self.waiting:
            value = self.waiting.pop()
            values.append(value)
            if value.many and (value.pattern is None or len(value.matches) > 1):
                self._operand(value)
            if value.may_vanish and self.waiting and not self.entry.unknown_words:
                self.arguments.vanishing.append(len(self.waiting))
        self.arguments.options.append(Option(name, word, kinds, values[: len(kinds)]))

    def _take_words(self, name: str, word: Word, attached: Word | None) -> None:
        if attached:
            self._unlisted(word)
        values = []
        while self.waiting and (value := self.waiting.pop()).value != ";":
            if value.value is None and (value.may_be_option or not value.prefix):
                self._could_be_any_option(value)  # it may be the `;` that ends the words
            values.append(value)
        self.arguments.options.append(Option(name, word, (), values))

    def _look_up(self, spelling: str) -> OptionSpec | None:
        return self.entry.options.get(spelling) or self.entry.global_options.get(spelling)

    def _abbreviated(self, start: str) -> OptionSpec | None:
        if not self.entry.abbreviations or not start.startswith("--"):
            return None
        specs = self.entry.global_options | self.entry.options
        candidates = {spec for spelling, spec in specs.items() if spelling.startswith(start)}
        return candidates.pop() if len(candidates) == 1 else None

    def _unlisted(self, word: Word) -> None:
        risky = self.entry.any_option_but
        is_harmless = risky and not any(part in word.known_start for part in risky)
        if not self.entry.any_option and not is_harmless:
            self._fault(word, f"is not a known option of {self.arguments.name}")

    def _could_be_any_option(self, word: Word) -> None:
        if not self.entry.unknown_words:
            self._fault(word, f"cannot be known, and could be any option of {self.arguments.name}")

    def _fault(self, word: Word, reason: str) -> None:
        if self.arguments.faults[-1:] != [(word, reason)]:
            self.arguments.faults.append((word, reason))


def _after(word: Word, start: int) -> Word:
    """The value that is attached to an option."""
    if word.value is not None:
        return Word(word.value[start:], word.span)
    pattern = word.pattern and word.pattern[start:]
    matches = tuple(match[start:] for match in word.matches)
    return Word(None, word.span, prefix=word.prefix[start:], pattern=pattern, matches=matches)
