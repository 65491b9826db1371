"""The front matter of an agent definition: as much YAML as its few keys need.

Many definitions are not valid YAML. Claude Code then quotes each value that could be to blame and
tries once more, so a YAML library would disagree with it.
"""

import re

from msgspec import Struct

from remit.base.files import decode

Value = str | list[str] | None

_OPENING = re.compile(r"---[ \t]*\n")
_KEY = re.compile(r"""("[^"]*"|'[^']*'|[^\s"'\[{>|*&%@`][^:]*):(?:[ \t]+|$)""")
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'""", re.DOTALL)
_COMMENT = re.compile(r"(?:^|(?<=\s))#.*")
_BLOCK_HEADER = re.compile(r"[|>][-+0-9]{0,2}")
_ANCHOR_OR_TAG = re.compile(r"^(?:&|!!)\w+(?:\s+|$)")
_ITEM = re.compile(r"-(?:\s|$)")
_NOT_PLAIN = re.compile(r"^[*%@`,\]}|>]|^[-?](?:\s|$)|:(?:\s|$)")
_GETS_QUOTED = re.compile(r"[{}\[\]*&#!|>%@`]|: ")
_TOOL = re.compile(r"([^ ,(]+)(?:\([^)]*\)?)?")
_NULLS = ("", "~", "null", "Null", "NULL")


class FrontMatter(Struct):
    values: dict[str, Value] = {}
    is_sound: bool = True  # if not, Claude Code gives up on it, and the values are a best guess


class _InvalidYaml(Exception):
    pass


def read_front_matter(data: bytes, end: str = "---") -> FrontMatter:
    """For Claude Code, any three dashes end it, even in the middle of a line."""
    text = decode(data, "replace").replace("\r\n", "\n")
    opening = _OPENING.match(text)
    block, closing, _ = text[opening.end() :].partition(end) if opening else ("", "", "")
    if not closing:
        return FrontMatter()
    entries, is_sound = _entries(block)
    try:
        return FrontMatter({key: _value(lines) for key, lines in entries}, is_sound)
    except _InvalidYaml:
        pass
    repaired = FrontMatter(is_sound=is_sound)
    for key, lines in entries:
        try:
            repaired.values[key] = _value([_repaired(lines[0]), *lines[1:]])
        except _InvalidYaml:
            repaired.values[key], repaired.is_sound = lines[0], False
    return repaired


def tool_names(value: object) -> set[str]:
    """Names without their patterns: `Edit(docs/**)` grants, or takes away, all of Edit."""
    items = value if isinstance(value, list) else [value]
    texts = [item for item in items if isinstance(item, str)]
    return {name.strip() for text in texts for name in _TOOL.findall(text)}


def word(value: object) -> str | None:
    return value.strip() or None if isinstance(value, str) else None


def _entries(block: str) -> tuple[list[tuple[str, list[str]]], bool]:
    """Each top-level key with the lines of its value, and whether every line belongs to one."""
    entries: list[tuple[str, list[str]]] = []
    is_sound, margin, takes_items = True, None, False
    for line in block.split("\n"):
        content = line.strip()
        indent = len(line) - len(line.lstrip())
        is_comment = content.startswith("#") and (not entries or indent == margin)
        if is_comment or content in ("", "..."):
            continue
        margin = indent if margin is None else margin
        is_item = _ITEM.match(content)
        if entries and (indent > margin or (is_item and takes_items) or content in ("]", "}")):
            entries[-1][1].append(content)
        elif not is_item and (key := _KEY.match(content)):
            entries.append((key[1].strip().strip("\"'"), [content[key.end() :]]))
            takes_items = not _bare(content[key.end() :])
        else:
            is_sound = False
    return entries, is_sound


def _value(lines: list[str]) -> Value:
    lines = [_ANCHOR_OR_TAG.sub("", lines[0]), *lines[1:]]
    if _BLOCK_HEADER.fullmatch(_bare(lines[0])):
        return ("\n" if lines[0].startswith("|") else " ").join(lines[1:])
    bare = [content for line in lines if (content := _bare(line))]
    if bare and not _bare(lines[0]):
        if _ITEM.match(bare[0]):
            return [_unquoted(line[1:].strip()) for line in bare if _ITEM.match(line)]
        if _KEY.match(bare[0]):
            return None  # no key that Remit reads takes a mapping
    text = " ".join(bare)
    if text.startswith(("'", '"')):
        whole = " ".join(lines)
        quoted = _QUOTED.match(whole, whole.index(text[0]))
        if not quoted or _bare(whole[quoted.end() :]):
            raise _InvalidYaml
        return _unquoted(quoted[0])
    if text.startswith("[") and text.endswith("]"):
        return [_unquoted(item.strip()) for item in text[1:-1].split(",") if item.strip()]
    if text in _NULLS or (text.startswith("{") and text.endswith("}")):
        return None
    if text.startswith(("[", "{")) or _NOT_PLAIN.search(text):
        raise _InvalidYaml
    return text


def _repaired(line: str) -> str:
    is_enclosed = line[:1] + line[-1:] in ('""', "''", "[]")
    if is_enclosed or not _GETS_QUOTED.search(line):
        return line
    return "'" + line.replace("'", "''") + "'"


def _bare(line: str) -> str:
    return _COMMENT.sub("", line).strip()


def _unquoted(text: str) -> str:
    if not _QUOTED.fullmatch(text):
        return text
    if text.startswith("'"):
        return text[1:-1].replace("''", "'")
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nrt" else escape[1], text[1:-1])
