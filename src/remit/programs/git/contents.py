"""The files whose contents a reading git command prints, so that secrets hold in history too."""

import os

from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.git.pathspecs import from_top, is_excluding, path_of
from remit.programs.words import Word, literal

_PATCH_OPTIONS = (
    "-p", "-U", "-c", "-L", "--binary", "--cc", "--color-words", "--dd", "--diff-merges",
    "--patch-with-raw", "--patch-with-stat", "--remerge-diff", "--word-diff",
)  # fmt: skip
_SUMMARY_OPTIONS = (
    "-s", "-X", "--check", "--compact-summary", "--name-only", "--name-status", "--numstat",
    "--quiet", "--raw", "--shortstat", "--stat", "--summary",
)  # fmt: skip


def shows_patch(name: str, command: Arguments) -> bool:
    if name == "format-patch" or command.has(*_PATCH_OPTIONS):
        return True
    if name == "show" and _names_only_files(command):
        return False
    return name in ("diff", "show") and not command.has(*_SUMMARY_OPTIONS)


def report_contents(call: Call, command: Arguments) -> None:
    name = command.name.removeprefix("git ")
    operands = command.operands
    first_path = len(operands) if command.separator is None else command.separator
    if name == "grep" and not command.has("-e", "-f"):
        operands, first_path = operands[1:], first_path - 1
    if name in ("annotate", "blame"):
        first_path = min(first_path, len(operands) - 1)
    if name == "cat-file" and command.has("-e", "-t", "-s"):
        return
    for word in command.values("-L") if name == "log" else ():
        call.reads(literal(word.text.rpartition(":")[2], word))
    prints = name in ("annotate", "archive", "blame", "grep") or shows_patch(name, command)
    on_disk = command.has("--no-index", "--untracked")
    for index, word in enumerate(operands):
        if is_excluding(word):
            continue
        if index < first_path and ":" in word.text:
            _report_stored_file(call, command, word)
        elif prints and (index >= first_path or _is_path(call, word)):
            call.reads(path_of(call, command, word), tree=on_disk)


def _names_only_files(command: Arguments) -> bool:
    texts = [word.known_start for word in command.operands]
    return bool(texts) and all(
        ":" in text and ":/" not in text and "{" not in text for text in texts
    )


def _is_path(call: Call, word: Word) -> bool:
    """Before `--`, git takes a word for a path only if it exists or holds a wildcard."""
    if word.value is None or "*" in word.value:
        return True
    return os.path.lexists(call.locate(word.value) or "/")


def _report_stored_file(call: Call, command: Arguments, word: Word) -> None:
    """As in `HEAD:src/a.py`, `:2:src/a.py` and `main@{1 hour ago}:./a.py`."""
    path = word.text.rpartition(":")[2]
    if path.startswith("("):
        call.reads(path_of(call, command, word))
    elif path.startswith(("./", "../")):
        call.reads(literal(path, word))
    else:
        call.reads(literal(from_top(call, command, path.lstrip("/")), word))
