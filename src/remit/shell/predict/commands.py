"""The few commands of whose output something is known."""

import os
import re
from collections.abc import Callable

from remit.programs.handlers.searches import past_filters
from remit.programs.words import Word
from remit.shell.expand.values import COUNT, SOME_PATH, UNKNOWN, Trait, Value, exactly, value_of
from remit.shell.predict import git_output
from remit.shell.predict.printers import Printer, sole_call

_NAMES = Value(Trait.NO_DASH | Trait.NAMES)
# Their output is taken to have no wildcard, nor a dash after a blank.
_PRINT_INSTALL_FOLDERS = (
    ["brew", "--prefix"],
    ["go", "env", "GOMODCACHE"],
    ["go", "env", "GOPATH"],
    ["go", "env", "GOROOT"],
    ["npm", "prefix"],
    ["npm", "prefix", "-g"],
    ["npm", "root"],
    ["npm", "root", "-g"],
    ["rustc", "--print", "sysroot"],
)
_FIND_TESTS = "-iname -maxdepth -mindepth -name -not -o -path -print -prune -quit -type"
_TRIMMERS = (["awk", "{print $1}"], ["tr", "-d", " "], ["tr", "-d", "[:space:]"], ["xargs"])
_FIRST_FIELDS = (["awk", "{print $1}"], ["cut", "-d ", "-f1"], ["cut", "-d", " ", "-f1"])
_DATE_OPTIONS = ("-d", "-f", "-j", "-r", "-u")
_MAX_SEQUENCE = 200


def predict(command: Printer | None) -> Value:
    if command is None:
        return UNKNOWN
    command.run.spend(len(command.words))
    if [command.name, *command.texts] in _PRINT_INSTALL_FOLDERS:
        return _NAMES
    predictor = _PREDICTORS.get(command.name or "")
    return predictor(command) if predictor else UNKNOWN


def any_lines_of(outputs: list[Value]) -> Value:
    """The lines of any of these, in any order, as in `$(grep -c a b || echo 0)`."""
    traits = Trait.NO_DASH | Trait.NAMES | Trait.NUMBER
    for output in outputs:
        traits &= output.traits
    return Value(traits if Trait.NO_DASH in traits else traits & ~Trait.DIGITS)


def _input_of(command: Printer) -> Value:
    if not command.run.fed_by or command.run.world.functions:
        return UNKNOWN
    return any_lines_of([predict(printer) for printer in command.run.fed_by])


def _any_dashed(words: list[Word]) -> bool:
    return any(word.may_start_with_dash for word in words)


def _option_letters(command: Printer) -> str:
    return "".join(text[1:] for text in command.texts if text and text[0] == "-")


def _has_unknown_options(command: Printer) -> bool:
    return any(word.may_be_option for word in command.arguments)


def _cat(command: Printer) -> Value:
    if command.arguments or command.run.stdin is None:
        return UNKNOWN
    value = value_of(command.run.stdin)
    return exactly(value.text.rstrip("\n")) if value.known else Value(value.traits & Trait.NO_DASH)


def _pwd(command: Printer) -> Value:
    folder = command.run.world.folder
    return SOME_PATH if command.arguments or folder is None else exactly(folder)


def _echo(command: Printer) -> Value:
    match command.texts:
        case [str(text)] if not text.startswith("-") and "\\" not in text:
            return exactly(text.rstrip("\n"))
    return UNKNOWN


def _absolute_path(operands: list[Word]) -> Value:
    return UNKNOWN if _any_dashed(operands) else SOME_PATH


def _absolute_path_with(option: str, command: Printer) -> Value:
    return _absolute_path(command.arguments[1:]) if command.texts[:1] == [option] else UNKNOWN


def _dirname(command: Printer) -> Value:
    if len(command.arguments) != 1 or _any_dashed(command.arguments):
        return UNKNOWN
    [path] = command.texts
    if not path or "//" in path or "\n" in path or path.endswith("/"):
        return SOME_PATH
    return exactly(os.path.dirname(path) or ".")


def _basename(command: Printer) -> Value:
    if len(command.texts) not in (1, 2) or None in command.texts or _any_dashed(command.arguments):
        return UNKNOWN
    path, *suffix = (word.text for word in command.arguments)
    name = os.path.basename(path.rstrip("/"))
    name = name.removesuffix("".join(suffix)) or name
    return exactly(name) if name and "\n" not in name else UNKNOWN


def _find(command: Printer) -> Value:
    options = {text for text in command.texts if text and text[0] == "-" and not text[1:].isdigit()}
    is_plain = options.issubset(_FIND_TESTS.split())
    return SOME_PATH if is_plain and not _has_unknown_options(command) else UNKNOWN


def _ls(command: Printer) -> Value:
    """Without -d, it prints bare names for a folder, and those may start with anything."""
    letters = _option_letters(command)
    is_plain = "d" in letters and not letters.strip("1dtr")
    return SOME_PATH if is_plain and not _has_unknown_options(command) else UNKNOWN


def _head(command: Printer) -> Value:
    return _input_of(command) if command.texts in (["-1"], ["-n1"], ["-n", "1"]) else UNKNOWN


def _trim(command: Printer) -> Value:
    """The usual ways to strip the blanks that BSD's `wc` puts before a count."""
    trims = command.run.step.words in _TRIMMERS
    return COUNT if trims and _input_of(command).has(Trait.DIGITS) else UNKNOWN


def _first_field(command: Printer) -> Value:
    """The hashes of `git log --oneline`, or a count without its blanks."""
    run = command.run
    source = past_filters(sole_call(run.fed_by)) if run.step.words in _FIRST_FIELDS else None
    if source is None or source.words[0].value != "git":
        return _trim(command)
    return _NAMES if git_output.starts_lines_with_hashes(source) else UNKNOWN


def _wc(command: Printer) -> Value:
    return COUNT if command.texts in (["-l"], ["-c"], ["-w"], ["-m"]) else UNKNOWN


def _grep(command: Printer) -> Value:
    """With -c and one file. Given a folder, ugrep puts a file's name before each count."""
    letters = _option_letters(command)
    operands = [word for word in command.arguments if not re.match(r"-.", word.text, re.S)]
    if "c" not in letters or letters.strip("cEFivwx") or len(operands) > 2:
        return UNKNOWN
    if any(word.many or word.may_be_option for word in operands):
        return UNKNOWN
    path = operands[1].value if len(operands) == 2 else None
    return UNKNOWN if path and command.run.call(command.words).is_folder(path) else COUNT


def _date(command: Printer) -> Value:
    match command.texts:
        case [str(form)] | ["-u", str(form)]:
            sample = re.sub(r"%[sYymdHMSj]", "0", form[1:].replace("%F", "0-0"))
            if form.startswith("+") and re.fullmatch(r"[^\W_][\w:-]*", sample):
                return Value(exactly(sample).traits, samples=(sample,))
        case [*_, previous, "+%s"] if previous not in ("-d", "-f", "-r"):
            if not _any_dashed([one for one in command.arguments if one.text not in _DATE_OPTIONS]):
                return Value(Trait.SAFE_IN_ARITHMETIC)  # negative, for a date before 1970
    return UNKNOWN


def _seq(command: Printer) -> Value:
    numbers = [int(text) for text in command.texts if text and text.isdecimal() and len(text) < 10]
    if list(map(str, numbers)) != command.texts or len(numbers) not in (1, 2):
        return UNKNOWN
    sequence = range(numbers[0] if len(numbers) == 2 else 1, numbers[-1] + 1)
    return exactly("\n".join(map(str, sequence))) if 0 < len(sequence) <= _MAX_SEQUENCE else COUNT


def _mktemp(command: Printer) -> Value:
    temp = command.run.look_up("TMPDIR")
    match [text for text in command.texts if text not in ("-d", "-q", "--directory")]:
        case [] if temp.known:
            sample = os.path.join(temp.text or "/tmp", "tmp.XXXXXXXXXX")
        case [str(template)] if not template.startswith("-") and "XXX" in template:
            sample = template
        case _:
            return UNKNOWN
    return Value(exactly(sample).traits, samples=(sample,))


_PREDICTORS: dict[str, Callable[[Printer], Value]] = {
    "awk": _first_field,
    "basename": _basename,
    "cat": _cat,
    "cd": lambda command: SOME_PATH,
    "command": lambda command: _absolute_path_with("-v", command),
    "cut": _first_field,
    "date": _date,
    "dirname": _dirname,
    "echo": _echo,
    "find": _find,
    "git": lambda command: git_output.predict(command.run.call(command.words)),
    "grep": _grep,
    "head": _head,
    "ls": _ls,
    "mktemp": _mktemp,
    "pwd": _pwd,
    "readlink": lambda command: _absolute_path_with("-f", command),
    "realpath": lambda command: _absolute_path(command.arguments),
    "seq": _seq,
    "tr": _trim,
    "wc": _wc,
    "which": lambda command: _absolute_path(command.arguments),
    "xargs": _trim,
}
