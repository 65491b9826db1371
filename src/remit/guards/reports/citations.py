"""The files and lines that a report says exist."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from remit.guards.reports.phrases import is_claimed, is_excused, is_proposal


class Citation(NamedTuple):
    """`first` and `last` are 0 without a line."""

    path: str
    first: int
    last: int


_LONGEST_LINE = 4000  # anything longer is data
MOST_MENTIONS = 1000
_NEAR = 200  # how far a word's influence reaches, in characters
_RANGE = r"(\d{1,9})(?:\s?[-\u2013]\s?L?(\d{1,9}))?(?!\w)"
_WORD = re.compile(r"[^\s`'\"\u2018\u2019\u201c\u201d|,;]+")
_PATH = re.compile(
    r"(?!\W*(?:[Ee]\.g|i\.e)\b)[(\[*]*(?:.*\]\()?@?"
    r"(?P<path>/?(?:(?:[\w.@+-]+|\[[\w.]+\]|\(\w+\))/)*"
    r"(?:(?:[\w.+-]*\w|\[[\w.]+\])\.[A-Za-z]\w{0,9}|Makefile|Dockerfile))"
    r"(?![\w/<{$-]|\.\w|\*[\w.]|\(\))"
)
_SPACED_PATH = re.compile(r"(?<=`)\.?[\w-]*/[\w./ -]*\w\.\w+(?=[`:#])")
_SPACE = "\u02cd"  # a letter that stands in for a space in a path
_LINE_AFTER = re.compile(rf"(?::L?|#L|[`*]*,? \(?(?:(?:at|on) )?(?:[Ll]ines? |L)){_RANGE}")
_LINE_BEFORE = re.compile(rf"\b[Ll]ines? {_RANGE} (?:of|in) [`*]*$")
_CLAUSE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?;][*)]*\s+")
_FENCE = re.compile(r"\s*(?:[-*] |\d+\. )?(```|~~~)(?!.*\1)")
# Quotations, commands, diff headers, and stack frames of Python, JavaScript, Ruby, C and Go.
_QUOTED = re.compile(
    r"\s*(?:>|\$ |(?:---|\+\+\+) [ab]/|File \"|at .*:\d+\)?$"
    r"|(?:from )?\S+:\d+:in |#\d+ +0x|\S+ \+0x)"
)
_HEADING = re.compile(r"#+ |\*\*[^*]+\*\*:?$")
_ITEM = re.compile(r"\s|[-*+|] ?|\d+[.)] ")

_LINE_COLUMN = re.compile(r"\|\W*(?:file|path|location)\W*\|\W*line(?:\(s\))?[ #*]*\|", re.I)
_LINE_CELL = re.compile(r"(?<=\w)([`*]*) *\| *L?(\d+(?:[-\u2013]\d+)?)(?= *\|)")

_SAMPLE = re.compile(r"path/to|\.\.\.|(?<![a-z])(?:foo|bar|baz|xxx+|your|nnn+|yyyy)(?![a-z])", re.I)


def citations(report: str, tops: list[str]) -> list[Citation]:
    """In order, each once. A path that is excused in one place is excused in all of them.

    A path may hold spaces within backticks, and in one of the project's `tops`.
    """
    for top in tops:
        report = report.replace(top + "/", top.replace(" ", _SPACE) + "/")
    cited: dict[Citation, None] = {}
    excused: set[str] = set()
    left = MOST_MENTIONS
    proposing = False  # until the next heading, a path without a line may be part of the proposal
    for line, lead_in in _prose(report.replace("\u2019", "'")):
        line = _SPACED_PATH.sub(lambda path: path[0].replace(" ", _SPACE), line)
        if left <= 0:
            break
        proposing = proposing and not _HEADING.match(line)
        clauses = _CLAUSE_END.split(line)
        for clause, following in zip(clauses, [*clauses[1:], ""], strict=True):
            for citation, before, after in _mentions(clause):
                left -= 1
                if is_excused(lead_in, before, after, following[:_NEAR], citation.first > 0):
                    excused.add(citation.path)
                elif citation.first or (not proposing and is_claimed(lead_in, before, after)):
                    cited[citation] = None
            proposing = proposing or is_proposal(clause)
    names = {path.rpartition("/")[2] for path in excused}
    return [citation for citation in cited if citation.path not in excused | names]


def _prose(report: str) -> Iterator[tuple[str, str]]:
    """Each line outside code blocks and quotations, with the headings and lead-in above it."""
    fence = lead_in = ""
    headings: dict[int, str] = {}
    for line in _joined_cells(report.splitlines()):
        if (found := _FENCE.match(line)) and fence in ("", found[1]):
            fence = "" if fence else found[1]
        elif fence or not line.strip() or len(line) > _LONGEST_LINE or _QUOTED.match(line):
            continue
        elif _HEADING.match(line):
            depth = len(line) - len(line.lstrip("#")) or 9
            headings = {at: text for at, text in headings.items() if at < depth} | {depth: line}
            lead_in = ""
            yield line, "\n".join(headings.values())
        else:
            is_item = bool(_ITEM.match(line))
            yield line, "\n".join([*headings.values(), lead_in if is_item else ""])
            if line.rstrip("* ").endswith(":"):
                lead_in = line[-_NEAR:]
            elif not is_item:
                lead_in = ""


def _joined_cells(lines: list[str]) -> Iterator[str]:
    """In a table with the columns File and Line, `a.py | 12` becomes `a.py:12`."""
    in_table = False
    for line in lines:
        is_row = "|" in line and len(line) <= _LONGEST_LINE
        in_table = is_row and (in_table or bool(_LINE_COLUMN.search(line)))
        yield _LINE_CELL.sub(r":\2\1", line) if in_table else line


def _mentions(clause: str) -> Iterator[tuple[Citation, str, str]]:
    """Each path, with the words before and after it. Other paths there are blanked out."""
    found = [
        path
        for word in _WORD.finditer(clause)
        if "." in word[0] or "file" in word[0]
        if "://" not in word[0] and len(word[0]) < 400
        if (path := _PATH.match(clause, word.start(), word.end()))
    ]
    words = clause
    for path in found:
        start, end = path.span("path")
        words = words[:start] + "_" * (end - start) + words[end:]
    for path in found:
        start, end = path.span("path")
        before, after = words[max(start - _NEAR, 0) : start], words[end : end + _NEAR]
        in_code = clause.count("`", 0, start) % 2 and not before.endswith("`")
        ending = "/".join(path["path"].split("/")[-3:])  # the project's own folder may be any name
        if in_code or _SAMPLE.search(ending):  # part of a command or a snippet
            continue
        lines = _LINE_AFTER.match(after) or _LINE_BEFORE.search(before)
        first, last = (int(lines[1]), int(lines[2] or lines[1])) if lines else (0, 0)
        if lines and lines.re is _LINE_AFTER:
            after = after[lines.end() :]
        yield Citation(path["path"].replace(_SPACE, " "), first, last), before, after
