"""The builtins that set variables or list them."""

from __future__ import annotations

from remit import secrets
from remit.shell.builtins import is_number
from remit.shell.parse_words import is_name
from remit.shell.values import UNKNOWN, Value, exactly
from remit.shell.variables import assign, look_up, split_assignment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from remit.shell.invocation import Invocation
    from remit.shell.words import Word

_SAFE_SET_LETTERS = "euxvE"
_SAFE_SET_OPTIONS = ("errexit", "errtrace", "noclobber", "nounset", "pipefail", "verbose", "xtrace")
_NOT_A_NAME = "is not a plain variable name, and the shell may evaluate it as code"


def _declare(run: Invocation, words: list[Word]) -> None:
    """`export`, `local`, `declare`, `typeset` and `readonly`."""
    command, operands, letters = words[0].value, words[1:], ""
    while operands and (operands[0].value or "").startswith(("-", "+")):
        letters += (operands[0].value or "").lstrip("-")
        if set(letters) - set("pxaF") and not (letters == "f" and len(operands) == 1):
            run.unproven(
                operands[0], "gives a variable an attribute that changes later assignments"
            )
        operands = operands[1:]
    if command == "readonly" and operands:
        run.unproven(words[0], "changes what later assignments do", "Use a plain assignment.")
    if not operands and letters not in ("f", "F"):
        _prints(run, words[0], None)
    for word in operands:
        _declare_one(run, command or "", letters, word)


def _declare_one(run: Invocation, command: str, letters: str, word: Word) -> None:
    name, value = run.declared.get(word) or split_assignment(word)
    exports = command == "export" or "x" in letters
    if name is None:
        run.doubt(word.span, _NOT_A_NAME)
        return
    old = look_up(run.analysis, run.world, name)
    if value is None and not exports and name not in run.world.variables:
        if secrets.is_secret_variable(name) and command != "local":
            _prints(run, word, name)  # zsh prints it even without -p
    if value is None and ("p" in letters or "F" in letters):
        return
    if value is not None and value.items is None and (value.text[:1] == "(" or not value.text):
        # bash reads such text as an array's elements, subscripts and all.
        if (value.text or not value.known) and ("a" in letters or name in run.analysis.arrays):
            run.doubt(word.span, "may be evaluated as the elements of an array")
    if "a" in letters:
        run.analysis.arrays.add(name)
    if run.analysis.calls and command != "export":
        run.analysis.calls[-1][1].add(name)
    works = command in ("export", "readonly") or not run.analysis.posix
    works = works and (command != "local" or bool(run.analysis.calls))
    if value is None:
        value = old if command in ("export", "readonly") else UNKNOWN
    assign(
        run,
        name,
        value if works and set(letters) <= set("xar") else UNKNOWN,
        word.span,
        exports=exports,
    )


def _prints(run: Invocation, word: Word, name: str | None) -> None:
    run.note("environment", name, word.span)


def read_into(run: Invocation, names: list[Word], value: Value = UNKNOWN) -> None:
    for word in names:
        if word.value is not None and is_name(word.value):
            assign(run, word.value, value, word.span)
        else:
            run.doubt(word.span, _NOT_A_NAME)


def _read(run: Invocation, words: list[Word]) -> None:
    """`read` and `mapfile`, with the options that mean the same in both shells."""
    operands = words[1:]
    flags = "rsaA" if words[0].value == "read" else "t"
    while operands and (option := operands[0].value or "").startswith("-"):
        valued = option[1:].lstrip(flags)
        taken = operands[1:2] if valued else []
        known = valued == "d" or (valued in ("t", "u") and all(map(is_number, taken)))
        if (valued and not known) or any(word.many for word in taken):
            run.unproven(operands[0], f"is not a known option of {words[0].value}")
        operands = operands[1 + len(taken) :]
    if words[0].value != "read" or any(
        "a" in (w.value or "").lower() for w in words if w not in operands[:9] and w is not words[0]
    ):
        run.analysis.arrays.update(word.value or "" for word in operands)
    read_into(run, operands)


def _unset(run: Invocation, words: list[Word]) -> None:
    names = [word for word in words[1:] if word.value not in ("-v", "-f", "--")]
    if any(word.value in run.world.functions for word in names):
        run.unproven(words[0], "removes a function")
    if not any(word.value == "-f" for word in words):
        read_into(run, names, exactly(""))


def _set(run: Invocation, words: list[Word]) -> None:
    operands = words[1:]
    if not operands:
        _prints(run, words[0], None)
    while operands and (option := operands[0].value or "")[:1] in ("-", "+") and option != "--":
        named = operands[1:2] if option.endswith("o") else []
        letters = option[1:].removesuffix("o")
        if (
            option[1:] == ""
            or letters.strip(_SAFE_SET_LETTERS)
            or any(word.value not in _SAFE_SET_OPTIONS for word in named)
        ):
            run.unproven((named or operands)[0], "changes how the shell reads later commands")
        operands = operands[1 + len(named) :]
    if operands and operands[0].value is None:
        run.unproven(operands[0], "may be an option of the shell", "Put `--` before it.")
    if operands:
        items = operands[1:] if operands[0].value == "--" else operands
        sure = len(operands) == len(words) - 1  # after a bad option, nothing is set
        run.world = run.world.having({"@": Value(items=tuple(items)) if sure else UNKNOWN})


def _shift(run: Invocation, words: list[Word]) -> None:
    for word in words[1:]:
        if not is_number(word):
            run.unproven(word, "is not known to be a number, and zsh evaluates it as code")
    items = run.world.variables.get("@", UNKNOWN).items
    plain = items and len(words) == 1 and not items[0].many
    run.world = run.world.having({"@": Value(items=items[1:]) if items and plain else UNKNOWN})


def _let(run: Invocation, words: list[Word]) -> None:
    from remit.shell.arithmetic import calculate_values
    from remit.shell.values import value_of

    for word in words[1:]:
        calculate_values(run, [exactly("0,"), value_of(word)], word.span)


DECLARERS: dict[str, Callable[[Invocation, list[Word]], None]] = {
    **dict.fromkeys(("declare", "export", "local", "readonly", "typeset"), _declare),
    **dict.fromkeys(("mapfile", "read", "readarray"), _read),
    "let": _let,
    "set": _set,
    "shift": _shift,
    "unset": _unset,
}
