"""`git apply`, whose targets are named in the patch."""

import os
import re

from remit.base.files import contents_of
from remit.model.effects import Manner
from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.git.repositories import is_redirected, repository_of
from remit.programs.words import Word, expand_globs, literal, unknown

_LARGEST_PATCH = 8_000_000
# Either git's own header, which runs up to the first hunk, or a plain pair of lines.
# Without the `(?!)`, Python 3.11.2 keeps what a failed last round of `*+` had matched.
_HEADER = r"""(?mx) ^ (?: diff\ --git\ .* (?: \n (?! @@ | diff\ --git\ ) .* | (?!) )*+
                        | ---\ .* \n \+\+\+\ .* )"""
_NAMING_LINE = r"(?m)^(diff --git|---|\+\+\+|(?:rename|copy) (?:from|to|old|new)) (.*)"
_QUOTED = r'"((?:[^"\\]|\\[abtnvfr"\\]|\\[0-3][0-7]{2})*)"'
# git ends a name at these, or tidies them away, by rules that differ from line to line.
_UNSURE_NAME = r'\A["\s/]|[\0-\x1f]|//|\s\Z| \d{2,4}-\d\d-\d\d'


def apply(call: Call, command: Arguments) -> None:
    reports = command.has("--check", "--numstat", "--stat", "--summary")
    if reports and not command.has("--apply", "-3", "--reject"):
        if command.has("--check") and (option := command.find("--index")):
            advice = "Check with `--cached`, or with neither."
            call.unproven(option.word, "brings back deleted files, even in a check", advice)
        return
    call.changes_git(command.word, "commit")
    if command.has("--cached"):
        return
    for patch in expand_globs(command.operands) or [literal("-", command.word)]:
        targets = _targets(call, command, _text_of(call, patch))
        for target in targets:
            call.writes(literal(target, patch), follows_link=False, manner=Manner.AMENDS)
        if not targets:
            advice = "Save the patch to a file first, in a call of its own."
            call.writes(unknown(patch), advice=advice)


def _text_of(call: Call, patch: Word) -> str:
    """Empty if it cannot be known."""
    if patch.value == "-":
        return (call.stdin and call.stdin.value) or ""
    path = patch.value and call.locate(patch.value)
    if not path or not os.path.isfile(path) or call.shell.may_have_changed(path):
        return ""
    return os.fsdecode(contents_of(path)) if os.path.getsize(path) < _LARGEST_PATCH else ""


def _targets(call: Call, command: Arguments, text: str) -> list[str]:
    """Empty if they cannot all be known."""
    strip = [word.text for word in command.values("-p")] or ["1"]
    if not strip[-1].isdecimal() or command.has("--directory") or is_redirected(call, command):
        return []
    names = _names_in(text, int(strip[-1]))
    found = repository_of(call, command)
    top = found.top if found else call.folder
    if None in names or top is None or call.folder is None:
        return []
    # Git's own patches start at the top of the checkout, and others in the current folder.
    starts = {top} if "diff --git " in text else {call.folder}
    if text.count("\n+++ ") > text.count("diff --git "):
        starts.add(call.folder)
    return sorted({f"{start}/{name}" for start in starts for name in names})


def _names_in(text: str, strip: int) -> set[str | None]:
    names: set[str | None] = set()
    for header in re.findall(_HEADER, text.replace("\r\n", "\n")):
        lines = re.findall(_NAMING_LINE, header)
        for keyword, rest in lines:
            if keyword in ("---", "+++"):
                if (side := rest.partition("\t")[0]) != "/dev/null":
                    names.add(_name(side, strip))
            elif keyword == "diff --git":
                # The name is given twice, unless other lines say that the file is renamed.
                middle = len(rest) // 2
                old, new = _name(rest[:middle], strip), _name(rest[middle + 1 :], strip)
                if old == new or len(lines) < 3:
                    names.add(new if old == new else None)
            elif keyword != "copy from":
                names.add(_name(rest, max(strip - 1, 0)))
    return names


def _name(text: str, strip: int) -> str | None:
    """Without its first `strip` folders. Git quotes an unusual name as C does."""
    if quoted := re.fullmatch(_QUOTED, text):
        text = os.fsdecode(os.fsencode(quoted[1]).decode("unicode_escape").encode("latin-1"))
    return text.split("/", strip)[-1] if text and not re.search(_UNSURE_NAME, text) else None
