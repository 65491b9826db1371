"""Reading the roots and the expression of a `find` command."""

from msgspec import Struct

from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.value_kinds import report
from remit.programs.words import Word, literal

DELETES = ("-delete", "-rm")
RUNS = ("-exec", "-execdir", "-ok", "-okdir")
WRITES = ("-fls", "-fprint", "-fprint0", "-fprintf")

_OPERATORS = ("(", ")", "!", ",")
_MAX_NAMES = 50


class Primary(Struct):
    """A test, an action or an operator."""

    word: Word
    values: list[Word] = []

    @property
    def name(self) -> str:
        return self.word.known_start


class _Group(Struct):
    """An open bracket."""

    outer_names: list[str]
    is_negated: bool
    alternatives: list[list[str]] = []  # the names of each


def parse_expression(call: Call, arguments: Arguments) -> tuple[list[Word], list[Primary]]:
    """The roots and the primaries, which bfs takes in any order. Reports the primaries' values."""
    roots: list[Word] = []
    primaries: list[Primary] = []
    waiting = arguments.operands[::-1]
    while waiting:
        word = waiting.pop()
        text = word.text
        if text in RUNS:
            primaries.append(Primary(word, _take_command(call, waiting)))
        elif spec := arguments.entry.options.get(_listed_spelling(text)):
            values = [waiting.pop() for _ in spec.kinds if waiting]
            for at, value in enumerate(reversed(values)):
                if value.may_vanish and waiting:
                    arguments.vanishing.append(len(waiting) + at)
            for kind, value in zip(spec.kinds, values, strict=False):
                report(call, kind, value)
                if value.many:
                    _doubt_if_option(call, value)
            primaries.append(Primary(word, values))
            if text == "-f":
                roots += values
        elif text in _OPERATORS or text.startswith("-"):
            # BSD's `-depth` may take a number, such as -2.
            is_depth = text[1:].isdigit() and primaries and primaries[-1].name == "-depth"
            if text not in _OPERATORS and not is_depth:
                call.unproven(word, "is not a known option of find")
            primaries.append(Primary(word))
        else:
            _doubt_if_option(call, word)
            roots.append(word)
    return roots, primaries


def limiting_names(primaries: list[Primary]) -> list[list[str]]:
    """For each primary, globs of which every file that reaches it matches one; or no globs."""
    if any(primary.name == "-exclude" for primary in primaries):
        return [[] for _ in primaries]
    limits = []
    names: list[str] = []  # of the alternative that is being read
    groups: list[_Group] = []
    is_negated = False
    for primary in primaries:
        limits.append(names or (groups[-1].outer_names if groups else []))
        match primary.name:
            case "(":
                groups.append(_Group(limits[-1], is_negated))
                names = []
            case ")" if groups:
                group = groups.pop()
                alternatives = [*group.alternatives, names]
                names = [name for each in alternatives for name in each]
                if group.is_negated or not all(alternatives) or len(names) >= _MAX_NAMES:
                    names = group.outer_names
            case "-o" | "-or" | ",":
                if groups:
                    groups[-1].alternatives.append([] if primary.name == "," else names)
                names = []
            case "-name" if not is_negated and primary.values and primary.values[0].value:
                names = [primary.values[0].value]
        is_negated = primary.name in ("!", "-not")
    return limits


def _listed_spelling(text: str) -> str:
    return "-newerXY" if text.startswith("-newer") and len(text) == len("-newerXY") else text


def _doubt_if_option(call: Call, word: Word) -> None:
    if word.value is None and word.may_be_option:
        advice = "Spell it out, or start the path with `./`."
        call.unproven(word, "cannot be known, and could be any action of find", advice)


def _take_command(call: Call, waiting: list[Word]) -> list[Word]:
    """The words of a command, and the `;` or `+` that ends them."""
    command: list[Word] = []
    may_have_ended = False
    while waiting:
        word = waiting.pop()
        after_braces = bool(command) and "{}" in command[-1].text
        command.append(word)
        if word.value == ";" or (word.value == "+" and after_braces):
            return command
        if word.value is None and word.may_be_option:
            if word.many or may_have_ended:
                _doubt_if_option(call, word)
            may_have_ended = True
        elif may_have_ended and word.value in DELETES + RUNS + WRITES:
            call.unproven(word, "is an action of find if an earlier word turns out to be `;`")
    # Without an end, find stops before it starts. The command is judged all the same.
    return [*command, literal(";", command[-1])] if command else []
