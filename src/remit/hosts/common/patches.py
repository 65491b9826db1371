"""The `*** Begin Patch` format: which files a patch changes, and what it makes of them.

The reading is lenient. A patch that the client refuses changes nothing, so all that matters is
that no file of one that it accepts is missed.
"""

import os
import re
from collections.abc import Callable

from msgspec import Struct

from remit.hosts.common.file_tools import spellings, with_line_ends_of
from remit.model.edits import Edit
from remit.model.effects import Effect, Manner, Read, Write

_HEADER = re.compile(r"\*\*\* (Add File|Update File|Delete File|Move to): (.+)")
_OTHER_MARKS = ("*** Begin Patch", "*** End Patch", "*** End of File", "*** Environment ID:")
# Unicode's white space, which the client trims. Python would trim four control characters too.
_SPACE = " \t\n\v\f\r\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)

_PLAIN_MARKS = str.maketrans(
    "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\u2018\u2019\u201c\u201d\xa0", "-------''\"\" "
)
# The ways in which a patch's line may match a file's, the strictest first.
_LIKENESSES: tuple[Callable[[str], str], ...] = (
    lambda line: line.rstrip("\r\n"),
    str.rstrip,
    str.strip,
    lambda line: line.strip().translate(_PLAIN_MARKS),
)


class _Section(Struct):
    action: str
    path: str
    moved_to: str = ""
    lines: list[str] = []

    def added(self, _: bytes) -> bytes:
        lines = (line[1:] + "\n" for line in self.lines if line.startswith("+"))
        return "".join(lines).encode(errors="replace")

    def updated(self, contents: bytes) -> bytes | None:
        ending = with_line_ends_of(contents, b"\n").decode()
        rows = re.findall(r"[^\n]*\n|[^\n]+", contents.decode(errors="surrogateescape"))
        rows = [row if row.endswith("\n") else row + ending for row in rows]
        result: list[str] = []
        appended: list[str] = []
        copied = start = 0
        for chunk in _chunks(self.lines):
            if chunk.after:
                if (at := _find([chunk.after], rows, start)) is None:
                    return None
                start = at + 1
            if all(line[0] == "+" for line in chunk.lines):
                appended += [line[1:] + ending for line in chunk.lines]
                continue
            if not (place := chunk.place(rows, start)):
                return None
            start, lines = place
            result += rows[copied:start]
            for line in lines:
                if line[0] != "-":
                    result.append(line[1:] + ending if line[0] == "+" else rows[start])
                start += line[0] != "+"
            copied = start
        return "".join(result + rows[copied:] + appended).encode(errors="surrogateescape")


class _Chunk(Struct):
    after: str = ""  # a line that comes somewhere before it
    lines: list[str] = []  # each starts with a space, a plus or a minus
    ends_file: bool = False

    def place(self, rows: list[str], start: int) -> tuple[int, list[str]] | None:
        """Where it fits, and as which lines. A blank last old one may stand for the file's end."""
        last = max(at for at, line in enumerate(self.lines) if line[0] != "+")
        added = self.lines[last + 1 :]
        shorter = self.lines[:last] + ["+"] * (self.lines[last] == " " and bool(added)) + added
        for lines in [self.lines] + [shorter] * (len(self.lines[last]) == 1):
            old = [line[1:] for line in lines if line[0] != "+"]
            first = max(start, len(rows) - len(old)) if self.ends_file and old else start
            if (at := _find(old, rows, first)) is not None:
                return at, lines
        return None


def effects_of(patch: str, folder: str | None) -> list[Effect]:
    found: list[Effect] = []
    for section in _sections(patch):
        paths = _spellings(section.path, folder)
        if section.moved_to:
            found += [Read(path) for path in paths if path]
            found += [Write(path) for path in _spellings(section.moved_to, folder)]
        is_removed = bool(section.moved_to) or section.action == "Delete File"
        amends = section.action == "Update File" and not is_removed
        manner = Manner.AMENDS if amends else Manner.REPLACES
        found += [Write(path, follows_link=not is_removed, manner=manner) for path in paths]
    return found or [Write(None, advice="The patch names no file.")]


def edits_of(patch: str, folder: str) -> list[Edit]:
    edits = []
    for section in _sections(patch):
        path = os.path.normpath(os.path.join(folder, section.path))
        if section.moved_to:
            target = os.path.normpath(os.path.join(folder, section.moved_to))
            edits += [Edit(target, section.updated, moved_from=path), Edit(path, None, True)]
        elif section.action == "Update File":
            edits.append(Edit(path, section.updated))
        elif section.path:
            edits.append(Edit(path, section.added if section.action == "Add File" else None, True))
    return edits


def files_of(patch: str) -> list[str]:
    """As the patch spells them."""
    return [path for one in _sections(patch) for path in (one.path, one.moved_to) if path]


def _sections(patch: str) -> list[_Section]:
    """A mark that is not known gives a section with no path, as it may change any file."""
    sections: list[_Section] = []
    for line in patch.strip(_SPACE).replace("\r\n", "\n").split("\n"):
        last, mark = sections[-1] if sections else _Section("", ""), line.strip(_SPACE)
        is_updating = last.action == "Update File"
        if not mark.startswith("***") or (is_updating and line.startswith(" ")):
            last.lines.append(line)
        elif mark.startswith(_OTHER_MARKS):
            last.lines.append(mark)
        elif not (header := _HEADER.fullmatch(mark)):
            sections.append(_Section("", ""))
        elif header[1] == "Move to" and is_updating and not last.moved_to:
            last.moved_to = header[2]
        else:
            sections.append(_Section(header[1], header[2]))
    return sections


def _spellings(path: str, folder: str | None) -> list[str | None]:
    if not path or "\0" in path or not (folder or path.startswith("/")):
        return [None]
    return [*spellings(path, folder or "/")]


def _chunks(lines: list[str]) -> list[_Chunk]:
    chunks = [_Chunk()]
    for line in lines:
        if line.startswith("@@"):
            chunks.append(_Chunk(line[3:]))
        elif line == "*** End of File":
            chunks[-1].ends_file = True
        elif line[:1] in " +-" and not chunks[-1].ends_file:
            chunks[-1].lines.append(line or " ")
    return chunks


def _find(wanted: list[str], rows: list[str], start: int) -> int | None:
    for trim in _LIKENESSES:
        needle, haystack = (
            "".join(f"\n{trim(line)}" for line in lines) + "\n" for lines in (wanted, rows[start:])
        )
        if (at := haystack.find(needle)) >= 0:
            return start + haystack.count("\n", 0, at)
    return None
