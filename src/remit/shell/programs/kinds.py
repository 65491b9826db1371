"""The kinds of value that a table can give an option or operand, and what each reports."""

from __future__ import annotations

from remit.shell.call import OPAQUELY, PLAINLY
from remit.shell.words import Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from remit.shell.call import Call

# These take all the remaining operands.
COMMANDS = {"command": PLAINLY, "opaque-command": OPAQUELY}

# Whether the kind reads, writes, reaches below a folder and follows a link.
_PATHS = {
    "read": (True, False, False, True),
    "read-tree": (True, False, True, True),
    "write": (False, True, False, True),
    "output": (False, True, False, True),
    "write-tree": (False, True, True, True),
    "edit": (True, True, False, True),
    "remove": (False, True, False, False),
    "remove-tree": (False, True, True, False),
}
KINDS = (*COMMANDS, *_PATHS, "text", "folder", "name-glob", "code")

_STREAMS = ("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2")


def report(call: Call, kind: str, word: Word) -> None:
    """Report what a program does with one value."""
    if kind in _PATHS:
        _report_path(call, kind, word)
    elif kind == "folder":
        call.folder = None if word.value is None else call.locate(word.value)
    elif kind == "code":
        call.unproven(word, "is run as code")
    elif kind == "name-glob":
        _report_name_glob(call, word)
    elif kind in COMMANDS:
        call.runs([word], COMMANDS[kind])


def literal(text: str, source: Word) -> Word:
    """A word made from another, which a denial points at."""
    return Word(text, source.span)


def unknown(source: Word) -> Word:
    return Word(None, source.span)


def expand_globs(words: list[Word]) -> list[Word]:
    """Each glob as the names that it finds, for where their number or order matters."""
    expanded = []
    for word in words:
        if word.value is None and word.matches:
            expanded += [literal(match, word) for match in word.matches]
        else:
            expanded.append(word)
    return expanded


def _report_path(call: Call, kind: str, word: Word) -> None:
    reads, writes, tree, follows_link = _PATHS[kind]
    if word.value == "-" and (kind == "output" or not writes):
        return
    if word.value in _STREAMS and kind in ("write", "output"):
        return
    if reads:
        call.reads(word, tree=tree)
    if writes:
        call.writes(word, tree=tree, follows_link=follows_link)


def _report_name_glob(call: Call, word: Word) -> None:
    """A filter that asks for secrets by name, as `--include=.env*` does, is a read of them."""
    pattern = word.value or word.pattern
    if pattern and not pattern.startswith("!"):
        name = pattern.rpartition("/")[2]
        if name.strip("*"):
            call.reads(literal(name, word))
