"""sed: its scripts, and editing in place in the GNU and BSD spellings."""

import os

from msgspec.structs import replace

from remit.programs.arguments import Arguments, Option
from remit.programs.call import Call
from remit.programs.engine import judge_entry
from remit.programs.entries import Kind
from remit.programs.handlers.findings import Action
from remit.programs.handlers.sed_script import scan
from remit.programs.value_kinds import report
from remit.programs.words import Word, expand_globs, literal, unknown, with_ending


def sed(call: Call, arguments: Arguments) -> None:
    files = list(arguments.operands)
    in_place = arguments.find("-i")
    suffix = _backup_suffix(call, in_place, files) if in_place else None
    if suffix and arguments.operands[:1] == [suffix] and _stopped_at_option(arguments, files):
        _judge_past_suffix(call, arguments, suffix)
        return
    scripts = arguments.values("-e")
    if not scripts and not arguments.has("-f") and files:
        scripts = [files.pop(0)]
    _report_scripts(call, scripts)
    for file in files:
        report(call, Kind.READ, file)
        if in_place:
            _report_edit(call, file, suffix)


def _backup_suffix(call: Call, in_place: Option, operands: list[Word]) -> Word | None:
    """BSD's sed takes the next word for the suffix. Such a word is removed from the operands."""
    if in_place.values:
        return in_place.values[0]
    following = next(iter(call.words[call.words.index(in_place.word) + 1 :]), None)
    if following is None or following.value is None or following not in operands:
        return None
    is_suffix = following.value == "" or (following.value[0] == "." and following is operands[0])
    if not is_suffix or call.is_file(following.value):
        return None
    operands.remove(following)
    if operands and call.is_file(operands[0].value):
        report(call, Kind.WRITE, operands[0])  # to GNU's sed it is a file, not the script
    return following


def _stopped_at_option(arguments: Arguments, operands: list[Word]) -> bool:
    """BSD's options end at the first operand, but the suffix of -i is none."""
    if not operands or arguments.separator is not None:
        return False
    return operands[0].known_start.startswith("-") and operands[0].value != "-"


def _judge_past_suffix(call: Call, arguments: Arguments, suffix: Word) -> None:
    at = call.words.index(suffix)
    option = literal(f"{call.words[at - 1].value}{suffix.value}", suffix)
    words = [*call.words[: at - 1], option, *call.words[at + 1 :]]
    judge_entry(replace(call, words=words), arguments.entry)


def _report_scripts(call: Call, scripts: list[Word]) -> None:
    for word in scripts:
        if word.value is None:
            call.unproven(word, "is a sed script that cannot be known")
    known = [word for word in scripts if word.value is not None]
    for action, text in scan("\n".join(word.text for word in known)):
        if action is Action.UNPROVEN:
            call.unproven(known[-1], text or "")
        else:
            report(call, Kind(action), Word(text, known[-1].span))


def _report_edit(call: Call, file: Word, suffix: Word | None) -> None:
    report(call, Kind.AMEND, file)
    for word in expand_globs([file]):
        if word.value is not None and os.path.islink(call.locate(word.value) or ""):
            report(call, Kind.REMOVE, word)  # the edited copy takes the link's place
        if suffix is not None and suffix.value != "":
            report(call, Kind.WRITE, _backup(word, suffix))


def _backup(file: Word, suffix: Word) -> Word:
    if suffix.value is None or "*" in suffix.value or "/" in suffix.value:
        return unknown(suffix)
    return with_ending(file, suffix.value)
