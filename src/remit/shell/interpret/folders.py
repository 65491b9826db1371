"""`cd`, `pushd` and `popd`."""

import os

from msgspec.structs import replace

from remit.programs.platform import MAX_PATH, differs_by_process
from remit.programs.words import Found, Word
from remit.shell.interpret.analysis import Outcome
from remit.shell.interpret.invocation import Invocation

_OPTIONS = ("-L", "-P", "--")
_MAX_STACK = 64


def change_folder(run: Invocation, words: list[Word]) -> Outcome:
    before, command, operands = run.world, words[0].value, words[1:]
    stack = before.folder_stack
    if command == "cd":
        folder = _destination(run, operands)
    elif command == "pushd":
        is_plain = len(operands) == 1 and operands[0].value not in _OPTIONS
        folder = _destination(run, operands) if is_plain else None
        stack = () if folder is None else (*stack[-_MAX_STACK:], before.folder)
    else:
        folder, stack = (stack[-1], stack[:-1]) if stack and not operands else (None, ())
    cannot_fail = (
        folder is not None
        and os.path.isdir(folder)
        and os.access(folder, os.X_OK)
        and not run.changes().anything
        and not any(".." in (word.value or "..").lstrip("./") for word in operands)
        and (command == "cd" or not run.analysis.posix)
    )
    after = replace(
        before,
        folder=folder,
        previous_folder=before.folder,
        folder_stack=stack,
        last_cd_failed=False,
    )
    stayed = replace(before, last_cd_failed=True)
    # After a failed `mktemp` the word is empty, and `cd ""` succeeds where it is.
    may_stay = not before.mktemp_succeeded and any(map(_is_from_mktemp, operands))
    return Outcome([after, stayed] if may_stay else [after], [] if cannot_fail else [stayed])


def _is_from_mktemp(word: Word) -> bool:
    is_bare = word.value is None and not (word.pattern or word.prefix or word.suffix)
    return is_bare and any("XXX" in os.path.basename(path) for path in word.matches)


def _destination(run: Invocation, operands: list[Word]) -> str | None:
    options = []
    while operands and operands[0].value in _OPTIONS and "--" not in options:
        options.append(operands[0].value)
        operands = operands[1:]
    path, folder = _named_path(run, operands), run.world.folder
    if path is None or len(path) > MAX_PATH or _is_on_search_path(run, path):
        return None
    if not path.startswith("/"):
        if folder is None or len(folder) > MAX_PATH:
            return None
        path = os.path.join(folder, path)
    if differs_by_process(path):
        return None
    logical = os.path.normpath(path)
    # The shell takes `..` off the name, and follows links only if that leads nowhere.
    if "-P" in options or (".." in path and not os.path.isdir(logical) and os.path.isdir(path)):
        return os.path.realpath(path) if path.isprintable() else None
    return logical


def _named_path(run: Invocation, operands: list[Word]) -> str | None:
    match operands:
        case [] | [Word(value="-")]:
            value = run.look_up("OLDPWD" if operands else "HOME")
            return value.text if value.known else None
        case [Word(value=str(path))]:
            return None if path.startswith(("-", "+")) else path
        case [Word(matches=[path], may_be_option=False) as word] if not isinstance(word, Found):
            # A glob with one match, or the stand-in for a new temporary folder.
            return path if word.pattern or "XXX" in path else None
    return None  # given two words, zsh replaces one with the other in the current path


def _is_on_search_path(run: Invocation, path: str) -> bool:
    if path.partition("/")[0] in ("", ".", ".."):
        return False
    if "CDPATH" in run.world.variables or "cdpath" in run.world.variables:
        return True
    places = run.analysis.environment.get("CDPATH", "").split(":")
    return any(
        os.path.isdir(os.path.join(run.world.folder or "/", place, path))
        for place in places
        if place not in ("", ".")
    )
