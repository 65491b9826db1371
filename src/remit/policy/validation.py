"""Checking a policy's text, and saying where it is wrong and how to mend it."""

import difflib
import json
import re
import shlex
import tomllib
import unicodedata
from typing import Any, NoReturn

import msgspec
from msgspec import inspect

from remit.base.errors import RemitError
from remit.base.files import decode
from remit.base.text import quoted
from remit.policy import schema

Place = tuple[str, ...]

_FORMAT = inspect.type_info(schema.Policy)
_CURLY_QUOTES = "\u2018-\u201f\u00ab\u00bb"
_SHELL_OPERATORS = {"&&", "||", "|", ";", "&", ">", ">>", "<"}
_HOMES: dict[str, type[msgspec.Struct]] = {
    "at the top, before any table": schema.Policy,
    "under [subagents] or [agent.TYPE]": schema.Agent,
    "under [main]": schema.Main,
    "under [budget]": schema.Budget,
    "under [models]": schema.Models,
}


class _Fault(Exception):
    """Its arguments are the place of a key, and what is wrong there."""


def validate(data: bytes) -> dict[str, Any]:
    """The policy as plain tables. Raises RemitError, naming the place and the likely fix."""
    try:
        text = decode(data)
        document = tomllib.loads(text)
        _check_version(document.get("version"))
        _check(document, _FORMAT, ())
    except UnicodeDecodeError:
        raise RemitError("it is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise RemitError(
            f"it is not valid TOML: {error}. {_likely_cause(text, str(error))}"
        ) from None
    except _Fault as fault:
        place, message = fault.args
        raise RemitError(_line_of(text, place) + message) from None
    return document


def _likely_cause(text: str, error: str) -> str:
    """First those that an editor does not show."""
    if "\r" in text and "\n" not in text:
        return "Its lines end in a carriage return alone: save it with LF or CRLF."
    if re.search("^[^\"'#\n]*\u00a0", text, re.MULTILINE):
        return "It has a no-break space where a plain one belongs."
    if text.lstrip().startswith("```"):
        return "Remove the lines of ``` that were copied with it."
    place = re.search(r"at line (\d+), column (\d+)", error)
    line = text.split("\n")[int(place[1]) - 1] if place else text
    if curly := re.search(f"^[^#\n]*?([{_CURLY_QUOTES}])", line, re.MULTILINE):
        return f"It has the curly quote {curly[1]}: type a straight one, and turn smart quotes off."
    if place and not (odd := line[int(place[2]) - 1 :][:1]).isascii():
        return f"It has U+{ord(odd):04X} {unicodedata.name(odd, '')} there: retype or remove that."
    return "Text, and a name with * or : in it, needs quotes."


def table_name(*place: str) -> str:
    """A table's header as people write it."""
    keys = (key if key.replace("-", "_").isidentifier() else json.dumps(key) for key in place)
    return f"[{'.'.join(keys)}]"


def _check_version(version: object) -> None:
    if isinstance(version, int) and version > schema.VERSION:
        message = f"version {version} is newer than this Remit reads. Upgrade Remit."
        raise _Fault(("version",), message)


def _check(value: object, expected: inspect.Type, place: Place) -> None:
    if isinstance(expected, inspect.Metadata):
        _check(value, expected.type, place)
    elif isinstance(expected, inspect.StructType) and isinstance(value, dict):
        fields = {field.name: field.type for field in expected.fields}
        for key, inner in value.items():
            if key not in fields:
                _refuse_key((*place, key), list(fields))
            _check(inner, fields[key], (*place, key))
    elif isinstance(expected, inspect.DictType) and isinstance(value, dict):
        for key, inner in value.items():
            _check(inner, expected.value_type, (*place, key))
    elif isinstance(expected, inspect.ListType) and isinstance(value, list):
        for item in value:
            _check_item(item, place)
            if isinstance(expected.item_type, inspect.LiteralType):
                _check(item, expected.item_type, place)
    elif not _fits(value, expected):
        raise _Fault(place, f"{_described(place)} {_wanted(value, expected, place)}")


def _fits(value: object, expected: inspect.Type) -> bool:
    if isinstance(expected, inspect.LiteralType):
        return any(type(value) is type(choice) and value == choice for choice in expected.values)
    if isinstance(expected, inspect.IntType):
        return type(value) is int and value >= 0
    if isinstance(expected, inspect.FloatType):
        return isinstance(value, int | float) and type(value) is not bool and 0 <= value < 1e9
    return type(value) is {inspect.StrType: str, inspect.BoolType: bool}.get(type(expected))


def _wanted(value: object, expected: inspect.Type, place: Place) -> str:
    if isinstance(expected, inspect.LiteralType):
        choices = [json.dumps(choice) for choice in expected.values]
        found = json.dumps(value, default=str)
        return f"is {quoted(found)}, but must be {' or '.join(choices)}.{_nearest(found, choices)}"
    if isinstance(expected, inspect.ListType):
        example = json.dumps([value if isinstance(value, str) else "..."])
        return f"must be a list, as in {quoted(f'{place[-1]} = {example}')}."
    kinds = {
        inspect.IntType: "a whole number, 0 or more, without quotes",
        inspect.FloatType: "an amount such as 2.50, without quotes or a $",
        inspect.BoolType: "true or false, without quotes",
        inspect.StrType: "text in quotes",
    }
    table = "[agent.TYPE]" if place[0] == "agent" else table_name(*place)
    return f"must be {kinds.get(type(expected), f'a table, as in {table}')}."


def _refuse_key(place: Place, known: list[str]) -> NoReturn:
    homes = [home for home, struct in _HOMES.items() if place[-1] in struct.__struct_fields__]
    fix = _nearest(place[-1], known) or f" The keys here are {', '.join(sorted(known))}."
    fix = f" It belongs {homes[0]}." if homes else fix
    raise _Fault(place, f"{_described(place)} is not a known key.{fix}")


def _check_item(item: object, place: Place) -> None:
    if not isinstance(item, str) or not item.strip("! ") or "\0" in item:
        raise _Fault(place, f"each entry of {_described(place)} must be text, and not empty.")
    problem = None
    if place[-1].endswith("_commands"):
        problem = _command_problem(item)
    elif place[-1].endswith("_tools") and "(" in item:
        problem = "must be a tool's name alone."
    elif place[-1] in ("write", "secrets"):
        problem = _path_problem(item)
    if problem:
        raise _Fault(place, f"{quoted(item)} in {_described(place)} {problem}")


def _path_problem(pattern: str) -> str | None:
    if re.search(r"\{.*,.*\}", pattern):
        return "has braces, which paths do not expand. List each choice."
    if re.search(r"\\(\w|\*\*)", pattern):
        return "has a backslash between names. Use /."
    return None


def _command_problem(pattern: str) -> str | None:
    try:
        words = shlex.split(pattern)
    except ValueError:
        return "has a quote that is never closed."
    if not words or pattern.startswith("Bash("):
        return 'must be the command alone, as in "npm test *".'
    if _SHELL_OPERATORS.intersection(pattern.split()) and _SHELL_OPERATORS.intersection(words):
        return "can never match: a pattern is held against one simple command. List each one."
    return None


def _described(place: Place) -> str:
    return quoted(place[-1]) + (f" under {table_name(*place[:-1])}" if place[1:] else "")


def _nearest(found: str, known: list[str]) -> str:
    close = difflib.get_close_matches(found.lower(), known, n=1)
    return f" Did you mean {close[0]}?" if close else ""


def _line_of(text: str, place: Place) -> str:
    """tomllib keeps no positions, so find the first line by which the key exists."""
    lines = text.splitlines(keepends=True)
    mentions = [number for number, line in enumerate(lines, 1) if place[-1] in line]
    for number in mentions[:200]:
        for ending in ("", "]", '"""', "'''"):  # the value may go on for more lines
            if _holds("".join(lines[:number]) + ending, place):
                return f"line {number}: "
    return ""


def _holds(text: str, place: Place) -> bool:
    try:
        table = tomllib.loads(text)
        for key in place:
            table = table[key]
    except (tomllib.TOMLDecodeError, LookupError, TypeError):
        return False
    return True
