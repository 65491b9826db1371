"""The builtins that set variables or list them."""

from remit.base.secrets import is_secret_variable
from remit.model.effects import ShowsEnvironment
from remit.programs.words import Word
from remit.shell.expand.arithmetic import is_number
from remit.shell.expand.values import EMPTY, UNKNOWN, Value
from remit.shell.interpret.invocation import Invocation, split_assignment
from remit.shell.syntax.nodes import is_name

_SAFE_SET_LETTERS = "euxvE"
_SAFE_SET_OPTIONS = ("errexit", "errtrace", "noclobber", "nounset", "pipefail", "verbose", "xtrace")
_NOT_A_NAME = "is not a plain variable name, and the shell may evaluate it as code"


def declare(run: Invocation, words: list[Word]) -> None:
    """`export`, `local`, `declare`, `typeset` and `readonly`."""
    command, operands, letters = words[0].text, words[1:], ""
    while operands and (option := operands[0].text).startswith(("-", "+")):
        letters += option.lstrip("-")
        if set(letters) - set("pxaF") and not (letters == "f" and len(operands) == 1):
            run.unproven(operands[0], "changes what later assignments do")
        operands = operands[1:]
    if command == "readonly" and operands:
        run.unproven(words[0], "changes what later assignments do", "Use a plain assignment.")
    if not operands and letters not in ("f", "F"):
        run.report(ShowsEnvironment(span=words[0].span))
    for word in operands:
        _declare_one(run, command, letters, word)


def _declare_one(run: Invocation, command: str, letters: str, word: Word) -> None:
    analysis = run.analysis
    name, value = run.declarations.get(word) or split_assignment(word)
    if name is None:
        run.doubt(word.span, _NOT_A_NAME)
        return
    exports = command == "export" or "x" in letters
    prints = "p" in letters or not (exports or analysis.frames)  # zsh does so even without -p
    if value is None and prints and name not in run.world.variables and is_secret_variable(name):
        run.report(ShowsEnvironment(name, span=word.span))
    if value is None and ("p" in letters or "F" in letters):
        return
    if "a" in letters:
        analysis.arrays.add(name)
    if value and name in analysis.arrays and _may_be_a_list(value):
        run.doubt(word.span, "may be evaluated as the elements of an array")
    if analysis.frames and command != "export":
        analysis.frames[-1].local_names.add(name)
    if command in ("export", "readonly"):
        value = value or run.look_up(name)
    elif analysis.posix or (command == "local" and not analysis.frames):
        value = None  # the command may fail
    if value is None or letters.strip("xar"):
        value = UNKNOWN
    run.assign(name, value, word.span, exports=exports)


def _may_be_a_list(value: Value) -> bool:
    """bash reads text such as `([i]=a)` as an array's elements, subscripts and all."""
    return value.items is None and (value.text[:1] == "(" or not (value.text or value.known))


def assign_each(run: Invocation, names: list[Word], value: Value = UNKNOWN) -> None:
    for word in names:
        if word.value is not None and is_name(word.value):
            run.assign(word.value, value, word.span)
        else:
            run.doubt(word.span, _NOT_A_NAME)


def read(run: Invocation, words: list[Word]) -> None:
    """`read` and `mapfile`, with the options that mean the same in both shells."""
    command, operands = words[0].value, words[1:]
    flags, fills_array = ("rsaA", False) if command == "read" else ("t", True)
    while operands and (option := operands[0].text).startswith("-"):
        fills_array |= "a" in option.lower()
        letter = option[1:].lstrip(flags)  # of an option that takes a value
        values = operands[1:2] if letter else []
        is_known = letter in ("", "d") or (letter in ("t", "u") and all(map(is_number, values)))
        if not is_known or any(word.many for word in values):
            run.unproven(operands[0], f"is not a known option of {command}")
        operands = operands[1 + len(values) :]
    if fills_array:
        run.analysis.arrays.update(word.text for word in operands)
    assign_each(run, operands)


def unset(run: Invocation, words: list[Word]) -> None:
    names = [word for word in words[1:] if word.value not in ("-v", "-f", "--")]
    # The function stays if a variable has the same name, so it may or may not be there.
    if functions := [word.value for word in names if word.value in run.world.functions]:
        run.world = run.world.with_functions(dict.fromkeys(filter(None, functions)))
    if not any(word.value == "-f" for word in words):
        assign_each(run, names, EMPTY)


def set_options(run: Invocation, words: list[Word]) -> None:
    """`set`, which also sets the positional parameters."""
    operands = words[1:]
    if not operands:
        run.report(ShowsEnvironment(span=words[0].span))
    while operands and (option := operands[0].text)[:1] in ("-", "+") and option != "--":
        named = operands[1:2] if option.endswith("o") else []
        if (
            len(option) == 1
            or option[1:].removesuffix("o").strip(_SAFE_SET_LETTERS)
            or any(word.value not in _SAFE_SET_OPTIONS for word in named)
        ):
            run.unproven((named or operands)[0], "changes how the shell reads later commands")
        operands = operands[1 + len(named) :]
    if not operands:
        return
    if operands[0].value is None:
        run.unproven(operands[0], "may be an option of the shell", "Put `--` before it.")
    items = operands[1:] if operands[0].value == "--" else operands
    had_options = len(operands) < len(words) - 1  # after a bad one, nothing is set
    value = UNKNOWN if had_options else Value(items=tuple(items))
    run.world = run.world.with_variables({"@": value})
