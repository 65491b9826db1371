"""dd, gofmt, mktemp, split and patch: what they write is worked out from their arguments."""

import os

from remit.model.effects import Manner
from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.entries import Kind
from remit.programs.value_kinds import report
from remit.programs.words import expand_globs, literal, unknown, with_ending

_DD_SIZES = ("bs", "cbs", "count", "ibs", "iseek", "obs", "oseek", "seek", "skip")
_DD_KEYS = ("if", "of", "conv", "iflag", "oflag", "status", *_DD_SIZES)


def dd(call: Call, arguments: Arguments) -> None:
    for word in arguments.operands:
        key, equals, path = word.known_start.partition("=")
        value = unknown(word) if word.value is None else literal(path, word)
        if key in ("if", "of") and equals:
            report(call, Kind.READ if key == "if" else Kind.WRITE, value)
        if not equals or word.many or key not in _DD_KEYS:
            call.unproven(word, "is not a known operand of dd")


def gofmt(call: Call, arguments: Arguments) -> None:
    """In a folder, it rewrites Go files only."""
    if not arguments.has("-w"):
        return
    for word in expand_globs(arguments.operands):
        if word.value and call.is_folder(word.value):
            call.writes(word, tree=True, only_named="*.go", manner=Manner.AMENDS)
        else:
            report(call, Kind.AMEND_TREE, word)


def mktemp(call: Call, arguments: Arguments) -> None:
    if arguments.has("-u"):
        return
    word = arguments.word
    name = arguments.operands[0] if arguments.operands else literal("tmp.XXXXXXXXXX", word)
    default = literal(call.environment.get("TMPDIR") or "/tmp", word)
    option = arguments.find("-p", "--tmpdir")
    folders = option.values if option else []
    if arguments.has("-t") or (not folders and (option or not arguments.operands)):
        folders = [*folders, default]
    ending = arguments.last_text("--suffix")
    for folder in folders or [literal(".", word)]:
        path = unknown(name)
        if folder.value is not None and name.value is not None:
            path = literal(os.path.join(folder.value, name.value + ending), name)
        report(call, Kind.NEW_FOLDER if arguments.has("-d") else Kind.WRITE, path)


def split(call: Call, arguments: Arguments) -> None:
    prefixes = arguments.values("-f") if arguments.name == "csplit" else arguments.operands[1:]
    prefix = prefixes[-1] if prefixes else literal("x", arguments.word)
    call.writes(with_ending(prefix, "*" + arguments.last_text("--additional-suffix")))


def patch(call: Call, arguments: Arguments) -> None:
    for file in arguments.values("-i") + arguments.operands[1:]:
        report(call, Kind.READ, file)
    for file in arguments.values("-o", "-r"):
        report(call, Kind.OUTPUT, file)
    if arguments.has("--dry-run", "-o"):
        for file in arguments.operands[:1]:
            report(call, Kind.READ, file)
    if arguments.has("--dry-run"):
        return
    if not arguments.operands:  # the patch names the files
        report(call, Kind.SOME_FILES, literal(".", arguments.word))
    elif not arguments.has("-o"):
        report(call, Kind.EDIT, arguments.operands[0])
    for file in arguments.values("-o") or arguments.operands[:1]:
        for ending in (".orig", ".rej"):  # left behind when a hunk does not fit
            call.writes(with_ending(file, ending))
