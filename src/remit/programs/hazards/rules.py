"""Holding one command against the hazard tables."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from remit.programs.call import Call
from remit.programs.git.hooks import KEEP_HOOKS
from remit.programs.hazards.catalog import hazards_of
from remit.programs.hazards.patterns import Choice, Line
from remit.programs.hazards.table_format import Rule
from remit.programs.statements import input_texts, sql_code
from remit.programs.words import Word

_MOST_LEADING_WORDS = 64
_REHEARSAL = Choice(frozenset({"--help", "-help", "--dry-run", "--dryrun", "--pretend"}), ())
# A client's own commands, such as `\c app`, end with their line.
_STATEMENT_END = r"(?im);|^(?:[\\.]\w+(?: [^;\n]*)?|use \S+|go)$"
_ATTACHED_OPTION = r"\A(?:--[\w-]+=|-[ceqQ])"


def report_hazards(call: Call, name: str) -> list[list[Word]]:
    """Reports what the program is known to do, and returns the commands that it may run."""
    rules = hazards_of(name)
    if not rules:
        return []
    line = Line(call.words, with_value=rules[0].with_value)
    commands: dict[int, list[Word]] = {}  # by where each starts
    is_rehearsal = _is_rehearsal(line) or line.has(Choice(rules[0].rehearsing, ()))
    reported = set()
    for rule in rules:
        if rule.effect == "runs":
            commands |= dict(_commands_run(rule, call.words))
        elif rule.effect not in reported and not is_rehearsal and _applies(rule, line, call):
            reported.add(rule.effect)
            _report(call, rule)
    return list(commands.values())


def destroying_statement(text: str) -> str | None:
    """What some SQL does, if that is to wipe data."""
    return next((rule.reason for rule in hazards_of("psql") if _says(rule, text)), None)


def _is_rehearsal(line: Line) -> bool:
    only_asks = line.texts[1:] == ["--version"] or line.texts[-1] == "-h"
    return only_asks or (line.has(_REHEARSAL) and "--no-dry-run" not in line.texts)


def _applies(rule: Rule, line: Line, call: Call) -> bool:
    if not line.matches(rule.pattern):
        return False
    if rule.says:
        return any(_says(rule, text) for text in _statements(call))
    return not rule.picked_by or _is_picked(rule, call)


def _report(call: Call, rule: Rule) -> None:
    program = call.words[0]
    match rule.effect:
        case "destructive":
            call.destroys(program, rule.reason, rule.advice)
        case "remote write":
            call.reaches_remote(program, "write")
        case "secret":
            call.prints_environment(program)
        case "removes hooks":
            call.changes_git(program, "full", KEEP_HOOKS)
        case "edit":
            call.step.is_edit = True


def _commands_run(rule: Rule, words: list[Word]) -> Iterator[tuple[int, list[Word]]]:
    line = Line(words[:_MOST_LEADING_WORDS], rule.flags)
    ends = line.ends(replace(rule.pattern, excluded=()))
    for start in sorted({start for end in ends for start in line.next_operands(end)}):
        is_excluded = any(map(Line(words[:start]).has, rule.pattern.excluded))  # by its own options
        if not is_excluded and not re.fullmatch(r"--|\w+=\S*", line.texts[start]):
            yield start, words[start:]


def _statements(call: Call) -> Iterator[str]:
    for word in call.words[1:]:
        yield re.sub(_ATTACHED_OPTION, "", word.rough_text).replace("\\n", "\n")
    yield from input_texts(call)


def _says(rule: Rule, text: str) -> bool:
    return bool(rule.says) and any(
        re.match(rule.says, " ".join(statement.split()), re.IGNORECASE | re.VERBOSE)
        for statement in re.split(_STATEMENT_END, sql_code(text))
    )


def _is_picked(rule: Rule, call: Call) -> bool:
    """Whether its operands come from one of the `picked_by` commands."""
    return any(word.value is None for word in call.words) and any(
        pattern.program.admits(source.words[0].text) and Line(source.words).matches(pattern)
        for source in call.shell.sources()
        for pattern in rule.picked_by
    )
