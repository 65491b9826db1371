"""What a command substitution yields, for the few commands whose output can be foreseen."""

from __future__ import annotations

import os

from remit.shell import values
from remit.shell.syntax import Simple
from remit.shell.values import COUNTABLE, DASHLESS, DIGITS, FILLED, SOLID, UNKNOWN, Value, exactly
from remit.shell.variables import look_up

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from remit.shell.invocation import Invocation
    from remit.shell.syntax import Script
    from remit.shell.words import Word

_PATH = Value(DASHLESS)
_HASH = Value(DASHLESS | SOLID)
_REF_NAME = Value(SOLID)
_COUNT = Value(DASHLESS | DIGITS | COUNTABLE)
_PATH_PRINTERS = (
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
_MAX_SEQUENCE = 200


def output_of(run: Invocation, script: Script) -> Value:
    analysis = run.analysis
    outside, analysis.printers = analysis.printers, []
    analysis.subshell(script, [run.world])
    printers, analysis.printers = analysis.printers, outside
    printed = [_printed(*printer) if printer else UNKNOWN for printer in printers]
    if len(printed) == 1 and _is_one_command(script) and not run.world.functions:
        return printed[0]
    counts = all(value.traits & DIGITS for value in printed)  # as in `grep -c a b || echo 0`
    return Value(DASHLESS * all(value.traits & DASHLESS for value in printed) | COUNTABLE * counts)


def _is_one_command(script: Script) -> bool:
    if len(script) != 1 or len(script[0][0]) != 1:
        return False
    return isinstance(script[0][0][0].commands[-1], Simple)


def _printed(words: list[Word], run: Invocation) -> Value:
    texts = [word.value for word in words]
    if texts in _PATH_PRINTERS:
        return _PATH
    foresee = _FORESEERS.get(texts[0] or "")
    return foresee(run, words[1:], texts[1:]) if foresee else UNKNOWN


def _cat(run: Invocation, words: list[Word], texts: list[str | None]) -> Value:
    if words or run.stdin is None:
        return UNKNOWN
    value = values.value_of(run.stdin)
    return exactly(value.text.rstrip("\n")) if value.known else Value(value.traits & DASHLESS)


def _pwd(run: Invocation, words: list[Word], texts: list[str | None]) -> Value:
    return _PATH if words or run.world.folder is None else exactly(run.world.folder)


def _cd(run: Invocation, words: list[Word], texts: list[str | None]) -> Value:
    return _PATH


def _echo(run: Invocation, words: list[Word], texts: list[str | None]) -> Value:
    text = texts[0] if len(texts) == 1 else None
    if text is None or text[:1] == "-" or "\\" in text:
        return UNKNOWN
    return exactly(text.rstrip("\n"))


def _absolute_path(run: Invocation, words: list[Word], texts: list[str | None]) -> Value:
    return UNKNOWN if any(map(_may_be_option, words)) else _PATH


def _may_be_option(word: Word) -> bool:
    return word.may_be_option or (word.value or "").startswith("-")


def _dirname(run: Invocation, words: list[Word], texts: list[str | None]) -> Value:
    if len(words) != 1 or _may_be_option(words[0]):
        return UNKNOWN
    if not texts[0] or "//" in texts[0] or "\n" in texts[0] or texts[0][-1] == "/":
        return _PATH
    return exactly(os.path.dirname(texts[0]) or ".")


def _basename(run: Invocation, words: list[Word], texts: list[str | None]) -> Value:
    if len(words) not in (1, 2) or None in texts or any(map(_may_be_option, words)):
        return UNKNOWN
    name = os.path.basename((texts[0] or "").rstrip("/"))
    name = name.removesuffix(texts[1] or "") or name if len(texts) == 2 else name
    return exactly(name) if name and "\n" not in name else UNKNOWN


def _wc(run: Invocation, words: list[Word], texts: list[str | None]) -> Value:
    return _COUNT if texts in (["-l"], ["-c"], ["-w"], ["-m"]) else UNKNOWN


def _grep(run: Invocation, words: list[Word], texts: list[str | None]) -> Value:
    flags = "".join(text[1:] for text in texts if text and text[0] == "-")
    operands = [word for word in words if not (word.value or "").startswith("-")]
    single = len(operands) <= 2 and not any(word.many or word.may_be_option for word in operands)
    return _COUNT if single and "c" in flags and not flags.strip("cEFivwx") else UNKNOWN


def _date(run: Invocation, words: list[Word], texts: list[str | None]) -> Value:
    form = texts[-1] if texts and texts[:-1] in ([], ["-u"]) else None
    if not form or form[0] != "+":
        return UNKNOWN
    sample = form[1:]
    for letter in "sYymdHMSjF":
        sample = sample.replace("%" + letter, "0-0" if letter == "F" else "0")
    if not sample[:1].isalnum() or not all(char.isalnum() or char in "-_:" for char in sample):
        return UNKNOWN
    return Value(exactly(sample).traits, samples=(sample,))


def _seq(run: Invocation, words: list[Word], texts: list[str | None]) -> Value:
    numbers = [int(text) for text in texts if text and text.isdecimal() and len(text) < 10]
    if list(map(str, numbers)) != texts or len(numbers) not in (1, 2):
        return UNKNOWN
    sequence = range(numbers[0] if len(numbers) == 2 else 1, numbers[-1] + 1)
    if not 0 < len(sequence) <= _MAX_SEQUENCE:
        return _COUNT
    return exactly("\n".join(map(str, sequence)))


def _mktemp(run: Invocation, words: list[Word], texts: list[str | None]) -> Value:
    operands = [text for text in texts if text not in ("-d", "-q", "--directory")]
    temp = look_up(run.analysis, run.world, "TMPDIR")
    if not operands and temp.known:
        sample = os.path.join(temp.text or "/tmp", "tmp.XXXXXXXXXX")
    elif len(operands) == 1 and operands[0] and operands[0][0] != "-" and "XXX" in operands[0]:
        sample = operands[0]
    else:
        return UNKNOWN
    return Value(exactly(sample).traits | FILLED, samples=(sample,))


def _git(run: Invocation, words: list[Word], texts: list[str | None]) -> Value:
    if texts == ["rev-parse", "--show-toplevel"]:
        return _top_level(run)
    if texts in (["branch", "--show-current"], ["rev-parse", "--abbrev-ref", "HEAD"]):
        return _REF_NAME
    options = {text for text in texts if text and text[0] == "-"}
    operands = [values.value_of(word) for word in words[1:] if word.value not in options]
    if any(word.many or word.may_be_option for word in words):
        return UNKNOWN
    if texts[:1] == ["merge-base"] and options <= {"--fork-point"}:
        return _HASH
    if texts[:1] == ["rev-list"] and options == {"--count"}:
        return _COUNT
    # rev-parse prints back what it cannot resolve, and two lines for a range.
    named = operands[0].text if len(operands) == 1 and operands[0].known else ".."
    plain = all(char.isalnum() or char in "/_-.~^@{}" for char in named) and ".." not in named
    if texts[:1] == ["rev-parse"] and options <= {"--short", "--verify", "-q"} and plain:
        return UNKNOWN if "^@" in named or "^-" in named else _HASH
    return UNKNOWN


def _top_level(run: Invocation) -> Value:
    from remit import repository

    folder = run.world.folder
    if folder is None or "GIT_DIR" in run.analysis.environment or not os.path.isdir(folder):
        return _PATH
    worktree = repository.worktree_of(os.path.realpath(folder))
    return exactly(worktree.top) if worktree else _PATH


_FORESEERS: dict[str, Callable[[Invocation, list[Word], list[str | None]], Value]] = {
    "basename": _basename,
    "cat": _cat,
    "cd": _cd,
    "date": _date,
    "dirname": _dirname,
    "echo": _echo,
    "git": _git,
    "grep": _grep,
    "mktemp": _mktemp,
    "pwd": _pwd,
    "realpath": _absolute_path,
    "seq": _seq,
    "wc": _wc,
    "which": _absolute_path,
}
