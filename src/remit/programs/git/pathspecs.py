"""The paths that git's pathspecs stand for."""

import os
import re

from remit.base.paths import is_within
from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.git.repositories import repository_of
from remit.programs.words import Word, literal

_EXCLUDING = (":!", ":^", ":/!", ":(exclude")


def is_excluding(word: Word) -> bool:
    return word.text.startswith(_EXCLUDING)


def path_of(call: Call, command: Arguments, word: Word) -> Word:
    """A pathspec without its magic, such as `:/` and `:(glob)`. Letter case is left as it is."""
    text = word.value
    if text is None or not text.startswith(":"):
        return word
    magic, _, path = text.partition(")") if text.startswith(":(") else ("", "", text[1:])
    if "top" in magic or path.startswith("/"):
        return literal(from_top(call, command, path.lstrip("/")), word)
    return literal(path or ".", word)


def covers_everything(call: Call, command: Arguments, word: Word) -> bool:
    """Whether a pathspec may stand for the whole checkout, as `.`, `:/` and `*` do at its top."""
    path = path_of(call, command, word)
    text = path.value if path.value is not None else path.pattern or path.prefix
    folder, name = os.path.split(text)
    if not name.strip("*?") or name == ".*":
        text = folder
    if os.path.normpath(text).strip("./") and not text.startswith(("/", "..")):
        return False
    located = call.locate(text)
    if located is None or call.folder is None:
        return True
    found = repository_of(call, command)
    return is_within(
        os.path.realpath(located), os.path.realpath(found.top if found else call.folder)
    )


def reach_of(call: Call, path: Word) -> tuple[Word, str | None]:
    """The tree that a pathspec lies in, and a glob for the names that it can match there."""
    text = path.value or path.pattern or ""
    fixed, *wild = re.split(r"[][*?]", text)
    if not wild or os.path.lexists(call.locate(text) or ""):  # `[id].tsx` may be a plain name
        return path, None
    # Git's `*` also matches a slash, so only the ending limits the names.
    ending = wild[-1].rpartition("/")[2]
    return literal(os.path.dirname(fixed) or ".", path), "*" + ending if ending else None


def from_top(call: Call, command: Arguments, path: str) -> str:
    found = repository_of(call, command)
    top = found.top if found else "."
    return os.path.join(top, path) if path else top
