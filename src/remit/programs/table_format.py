"""The tables as they are written, and their translation into entries.

An option is written as its spellings, of which the first is its name in handlers:

    -r|--repeat          no value
    -n=  -o=write        a value, attached or in the next word: text, or of that `Kind`
    --color=?  -i=?write an optional value, which must be attached
    --rawfile=text+read  several values
    -NUM                 a number, as in -5
    @diff                those of `diff` in the file's [option_sets]; a later spelling wins

`operands` is a row of kinds, such as "text read...", where ? is optional and ... is any number.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

import msgspec

from remit.base.errors import RemitError
from remit.base.files import read_text
from remit.programs.entries import (
    Case,
    Choices,
    EffectName,
    Entry,
    Kind,
    OptionSpec,
    Order,
    Outcome,
    Repeat,
    Slot,
)

_OPTION = r"(?P<spellings>[-+][^=]+)(?:=(?P<optional>\?)?(?P<kinds>.*))?"
_OPERAND = r"(?P<kind>\S+?)(?P<repeat>\?|\.\.\.|)(?!\S)"

OptionSets = dict[str, str]


class _SharedKeys(msgspec.Struct, forbid_unknown_fields=True):
    """The keys that both a program and a case may have."""

    operands: str | None = None
    effect: EffectName | list[EffectName] | None = None  # void once a subcommand is chosen
    reason: str = ""  # ends the sentence "WORD ..."
    advice: str = ""  # a sentence on what to do instead


class CaseTable(_SharedKeys):
    """An exception. For the effect and for the operands, the first case that applies wins."""

    given: str = msgspec.field(default="", name="with")  # any of these options
    without: str = ""  # none of these
    count: str = "0+"  # of operands


class ProgramTable(_SharedKeys):
    aliases: list[str] = []
    gnu: bool = False  # also known with a g in front
    options: str = ""
    global_options: str = ""  # they hold for every subcommand too
    any_option: bool = False  # no argument makes it write, so list only options that take values
    any_option_but: str = ""  # unlisted options pass unless they hold one of these pieces
    unknown_words: bool = False  # words that cannot be known pass, but options must be listed
    clusters: bool | Literal["detached"] = True  # detached: each letter's value is a later word
    dashless: bool = False  # a first word such as `xf` is a detached cluster
    unlisted_advice: str = ""
    cases: list[CaseTable] = []
    commands: dict[str, "ProgramTable"] = {}
    handler: str = ""  # runs after the table's effects, and before a subcommand's
    last_handler: str = ""  # runs after the subcommand's
    passes: list[str] = []
    fails: list[str] = []
    # A subcommand that leaves one of these out has its parent's.
    abbreviations: bool | None = None  # then list every long option, the writing ones too
    order: Order | None = None
    alone: str | None = None  # harmless as the only argument, like --help and --version
    unlisted: Literal["unproven", "forbidden"] | None = None


def read_table(path: Path) -> tuple[dict[str, ProgramTable], OptionSets]:
    try:
        table = tomllib.loads(read_text(path))
        option_sets = msgspec.convert(table.pop("option_sets", {}), OptionSets)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise RemitError(f"{path}: {error}") from None
    programs = {}
    for name, fields in table.items():
        try:
            programs[name] = msgspec.convert(fields, ProgramTable)
        except msgspec.ValidationError as error:
            raise RemitError(f"{path}: {name}: {error}") from None
    return programs, option_sets


def compile_tables(paths: Iterable[Path]) -> Entry:
    """An entry whose commands are all the programs."""
    root = Entry("")
    for path in paths:
        programs, option_sets = read_table(path)
        try:
            _add_commands(root, programs, option_sets)
        except ValueError as error:
            raise RemitError(f"{path}: {error}") from None
    return root


def _add_commands(parent: Entry, programs: dict[str, ProgramTable], sets: OptionSets) -> None:
    for name, program in programs.items():
        try:
            parent.commands[name] = _entry(name, program, sets, parent)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        for spelling in [name, *program.aliases, *(["g" + name] if program.gnu else [])]:
            if spelling in parent.command_names:
                raise ValueError(f"{spelling} is listed twice")
            parent.command_names[spelling] = name


def _entry(name: str, table: ProgramTable, sets: OptionSets, parent: Entry) -> Entry:
    options = _options(table.options, sets)
    global_options = parent.global_options | _options(table.global_options, sets)
    entry = Entry(
        name,
        options=options,
        global_options=global_options,
        operands=_slots(table.operands),
        outcome=_outcome(table),
        cases=tuple(_case(case, global_options | options) for case in table.cases),
        handler=table.handler,
        last_handler=table.last_handler,
        any_option=table.any_option,
        any_option_but=tuple(table.any_option_but.split()),
        unknown_words=table.unknown_words or table.any_option,
        abbreviations=parent.abbreviations if table.abbreviations is None else table.abbreviations,
        single_dash=not table.clusters,
        detached=table.clusters == "detached",
        dashless=table.dashless,
        order=table.order or parent.order,
        alone=parent.alone if table.alone is None else tuple(table.alone.split()),
        unlisted=EffectName(table.unlisted or parent.unlisted),
        unlisted_advice=table.unlisted_advice,
    )
    _add_commands(entry, table.commands, sets)
    return entry


def _outcome(table: _SharedKeys) -> Outcome | None:
    if table.effect is not None:
        effects = table.effect if isinstance(table.effect, list) else [table.effect]
        return Outcome(tuple(effects), table.reason, table.advice)
    if table.reason or table.advice:
        raise ValueError("a reason or advice needs an effect")
    return None


def _case(table: CaseTable, options: dict[str, OptionSpec]) -> Case:
    count = re.fullmatch(r"(\d+)(\+?)", table.count)
    if not count:
        raise ValueError(f"{table.count!r} is not a count such as '1' or '2+'")
    for spelling in f"{table.given} {table.without}".split():
        if spelling not in options:
            raise ValueError(f"a case names {spelling}, which is not among the options")
    return Case(
        given=tuple(options[spelling].name for spelling in table.given.split()),
        without=tuple(options[spelling].name for spelling in table.without.split()),
        count=int(count[1]),
        or_more=bool(count[2]),
        operands=_slots(table.operands),
        outcome=_outcome(table),
    )


def _options(text: str, sets: OptionSets) -> dict[str, OptionSpec]:
    options = {}
    for item in _expand_sets(text, sets):
        match = re.fullmatch(_OPTION, item)
        if not match:
            raise ValueError(f"{item!r} is not an option")
        spellings = match["spellings"].split("|")
        kinds = [] if match["kinds"] is None else (match["kinds"] or Kind.TEXT).split("+")
        spec = OptionSpec(spellings[0], tuple(map(_kind, kinds)), bool(match["optional"]))
        options.update(dict.fromkeys(spellings, spec))
    return options


def _expand_sets(text: str, sets: OptionSets) -> Iterator[str]:
    for item in text.split():
        if not item.startswith("@"):
            yield item
        elif item[1:] in sets:
            yield from _expand_sets(sets[item[1:]], sets)
        else:
            raise ValueError(f"{item} is not among this file's option sets")


def _slots(text: str | None) -> tuple[Slot, ...] | None:
    if text is None:
        return None
    slots = tuple(Slot(_kind(kind), Repeat(repeat)) for kind, repeat in re.findall(_OPERAND, text))
    if sum(slot.repeat is Repeat.ANY for slot in slots) > 1:
        raise ValueError("only one operand may repeat")
    return slots


def _kind(text: str) -> Kind | Choices:
    if choices := re.fullmatch(r"\{([^{}]+)\}", text):
        return tuple(choices[1].split(","))
    try:
        return Kind(text)
    except ValueError:
        raise ValueError(f"{text!r} is not a kind of value") from None
