"""The hazard tables as they are written, and as they are looked up."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from remit.base.errors import RemitError
from remit.base.files import read_text
from remit.programs.hazards.patterns import Pattern, parse_pattern

Harm = Literal["destructive", "remote write", "secret", "removes hooks", "edit", "runs"]


class RuleTable(Struct, forbid_unknown_fields=True):
    effect: Harm
    commands: list[str]
    matches: list[str]
    misses: list[str]
    reason: str = ""
    advice: str = ""
    says: str = ""  # a regular expression that starts a statement in the arguments or input
    picked_by: list[str] = []  # one of these supplies the operands, by a pipe or $(...)
    flags: str = ""  # for "runs", whose next operand is a command: the options with no value


class HazardTable(Struct, forbid_unknown_fields=True):
    rule: list[RuleTable]
    names: dict[str, str] = {}
    takes_value: dict[str, str] = {}  # by program, options whose value is never a subcommand
    rehearses: dict[str, str] = {}  # by program, options that work as `--dry-run` does


class Rule(Struct, frozen=True, array_like=True):
    """One of a table's `commands`, with the rest of its keys."""

    effect: Harm
    pattern: Pattern
    reason: str
    advice: str
    says: str
    picked_by: tuple[Pattern, ...]
    flags: frozenset[str]
    with_value: frozenset[str]
    rehearsing: frozenset[str]


def read_hazards(path: Path) -> HazardTable:
    try:
        return msgspec.convert(tomllib.loads(read_text(path)), HazardTable)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise RemitError(f"{path}: {error}") from None


def compile_hazards(paths: Iterable[Path]) -> dict[str, list[Rule]]:
    """The rules for each name of a program. A name may hold a `*`."""
    tables = list(map(read_hazards, paths))
    names = {name: words for table in tables for name, words in table.names.items()}
    with_value = _options_by_program(table.takes_value for table in tables)
    rehearsing = _options_by_program(table.rehearses for table in tables)
    by_program = defaultdict(list)
    for table in tables:
        for written in table.rule:
            picked_by = tuple(_pattern(text, names) for text in written.picked_by)
            rest = written.reason, written.advice, written.says, picked_by
            for text in written.commands:
                pattern = _pattern(text, names)
                flags = frozenset(written.flags.split())
                for program in [*pattern.program.names, *pattern.program.globs]:
                    options = flags, with_value[program], rehearsing[program]
                    by_program[program].append(Rule(written.effect, pattern, *rest, *options))
    return dict(by_program)


def _options_by_program(tables: Iterable[dict[str, str]]) -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = defaultdict(frozenset)
    for programs, options in (entry for table in tables for entry in table.items()):
        for program in programs.split("|"):
            found[program] |= set(options.split())
    return found


def _pattern(text: str, names: dict[str, str]) -> Pattern:
    try:
        return parse_pattern(re.sub(r"@(\w+)", lambda at: "|".join(names[at[1]].split()), text))
    except KeyError as error:
        raise RemitError(f"{text!r} uses the name {error}, which no table defines") from None
