"""The table of the shell's own commands, and those of them that take only a few lines."""

from collections.abc import Callable

from remit.programs.call import RunMode
from remit.programs.words import Word
from remit.shell.expand.arithmetic import calculate, is_number
from remit.shell.expand.values import UNKNOWN, Value, exactly, value_of
from remit.shell.interpret import declarations
from remit.shell.interpret.analysis import Outcome
from remit.shell.interpret.conditions import check_test
from remit.shell.interpret.folders import change_folder
from remit.shell.interpret.functions import run_eval, set_trap
from remit.shell.interpret.invocation import Invocation
from remit.shell.interpret.printf import check_printf

_NULL_GLOB = ("NULL_GLOB", "null_glob", "nullglob")
# Builtins that only report, as long as they are given nothing but these words.
_REPORTING = {
    "alias": ("-p",),
    "dirs": ("-l", "-p", "-v"),
    "hash": ("-r",),
    "jobs": ("-l", "-p", "-r", "-s"),
    "setopt": _NULL_GLOB,
    "shopt": ("-s", "-u", "-p", "-q", "globstar", "nullglob"),
    "ulimit": ("-a", "-H", "-S", "-c", "-f", "-m", "-n", "-s", "-t", "-u", "-v"),
    "umask": ("-S",),
}


def run_builtin(run: Invocation, words: list[Word]) -> Outcome:
    return _BUILTINS[words[0].text](run, words) or run.outcome()


def _check_count(run: Invocation, words: list[Word]) -> None:
    """For a builtin that takes one number at most."""
    if len(words) > 2 or words[-1].many:
        run.analysis.aborted.append(run.world)
    for word in words[1:]:
        if not is_number(word):
            run.unproven(word, "is not known to be a number, and zsh evaluates it as code")


def _jump(run: Invocation, words: list[Word]) -> Outcome:
    """`exit`, `return`, `break` and `continue`. With a bad operand, the shell may carry on."""
    _check_count(run, words)
    analysis, name = run.analysis, words[0].value
    if name != "exit":
        analysis.jumps.append(run.world)
    has_target = name == "exit" or (analysis.frames if name == "return" else analysis.loop_depth)
    is_valid = len(words) == 1 or (len(words) == 2 and words[1].text.isdigit())
    return Outcome([], []) if has_target and is_valid else run.outcome()


def _shift(run: Invocation, words: list[Word]) -> None:
    _check_count(run, words)
    items = run.world.variables.get("@", UNKNOWN).items
    rest = Value(items=items[1:]) if items and len(words) == 1 and not items[0].many else UNKNOWN
    run.world = run.world.with_variables({"@": rest})


def _let(run: Invocation, words: list[Word]) -> None:
    for word in words[1:]:  # with "0," in front, no assignment in it counts as certain
        calculate(run, [exactly("0,"), value_of(word)], word.span)


def _exec(run: Invocation, words: list[Word]) -> None:
    operands = words[1:]
    while operands and operands[0].text.startswith("-"):
        if operands[0].value != "--":
            run.unproven(operands[0], "changes how the program is started")
        operands = operands[2 if operands[0].value == "-a" else 1 :]
    if operands and operands[0].value in run.world.functions:
        run.unproven(operands[0], "is a function to zsh and a program to bash")
    run.run_words(operands, run.world.folder, RunMode.PLAIN)


def _source(run: Invocation, words: list[Word]) -> None:
    run.unproven(words[0], "runs a file as shell code")
    if len(words) > 1:
        run.call(words).reads(words[1])


def _reporting(run: Invocation, words: list[Word]) -> None:
    name = words[0].text
    for word in words[1:]:
        shows_alias = name == "alias" and word.text.isalnum()
        if word.value not in _REPORTING[name] and not shows_alias:
            run.unproven(word, f"makes `{name}` change how later commands run")
        elif word.value in _NULL_GLOB:
            run.analysis.null_glob = True
            if run.analysis.loop_depth:
                run.unproven(word, "changes the globs of the next round", "Set it before the loop.")


def _type(run: Invocation, words: list[Word]) -> None:
    """No option of `type` does more than print."""


def _wait(run: Invocation, words: list[Word]) -> None:
    for word in words[1:]:
        if word.may_be_option or "p" in word.text:
            run.unproven(word, "may make `wait` assign a variable")


# One that returns no outcome may succeed or fail, in the world that it leaves in `run`.
_BUILTINS: dict[str, Callable[[Invocation, list[Word]], Outcome | None]] = {
    **dict.fromkeys(("break", "continue", "exit", "return"), _jump),
    **dict.fromkeys(("cd", "popd", "pushd"), change_folder),
    **dict.fromkeys(("declare", "export", "local", "readonly", "typeset"), declarations.declare),
    **dict.fromkeys(("mapfile", "read", "readarray"), declarations.read),
    **dict.fromkeys((".", "source"), _source),
    **dict.fromkeys(("[", "test"), check_test),
    **dict.fromkeys(_REPORTING, _reporting),
    "eval": run_eval,
    "exec": _exec,
    "let": _let,
    "printf": check_printf,
    "set": declarations.set_options,
    "shift": _shift,
    "trap": set_trap,
    "type": _type,
    "unset": declarations.unset,
    "wait": _wait,
}
NAMES = frozenset(_BUILTINS)
