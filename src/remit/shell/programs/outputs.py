"""Writers whose targets are worked out from their arguments."""

from __future__ import annotations

import os

from remit.shell.programs import kinds

TYPE_CHECKING = False
if TYPE_CHECKING:
    from remit.shell.call import Call
    from remit.shell.programs.arguments import Arguments
    from remit.shell.words import Word

_DD_SIZES = ("bs", "cbs", "count", "ibs", "iseek", "obs", "oseek", "seek", "skip")
_DD_KEYS = ("if", "of", "conv", "iflag", "oflag", "status", *_DD_SIZES)


def dd(call: Call, arguments: Arguments) -> None:
    for word in arguments.operands:
        key, equals, path = (word.value or word.prefix).partition("=")
        value = kinds.unknown(word) if word.value is None else kinds.literal(path, word)
        if key in ("if", "of") and equals:
            kinds.report(call, "read" if key == "if" else "write", value)
        if not equals or word.many or key not in _DD_KEYS:
            call.unproven(word, "is not a known operand of dd")


def mktemp(call: Call, arguments: Arguments) -> None:
    if arguments.has("-u"):
        return
    word = arguments.word
    name = arguments.operands[0] if arguments.operands else kinds.literal("tmp.XXXXXXXXXX", word)
    folder: Word | None = None
    if arguments.has("-t", "-p", "--tmpdir") or not arguments.operands:
        default = kinds.literal(call.environment.get("TMPDIR") or "/tmp", word)
        folder = [default, *arguments.values("-p", "--tmpdir")][-1]
    if name.value is None or (folder and folder.value is None):
        call.writes(kinds.unknown(name))
        return
    ending = "".join(suffix.value or "" for suffix in arguments.values("--suffix")[-1:])
    path = os.path.join(folder.value or "" if folder else "", name.value + ending)
    kinds.report(call, "new-folder" if arguments.has("-d") else "write", kinds.literal(path, name))


def split(call: Call, arguments: Arguments) -> None:
    prefixes = arguments.values("-f") if arguments.name == "csplit" else arguments.operands[1:]
    prefix = prefixes[-1] if prefixes else kinds.literal("x", arguments.word)
    ending = "".join(word.value or "" for word in arguments.values("--additional-suffix")[-1:])
    call.writes(kinds.with_ending(prefix, "*" + ending))


def patch(call: Call, arguments: Arguments) -> None:
    for file in arguments.values("-i") + arguments.operands[1:]:
        kinds.report(call, "read", file)
    for file in arguments.values("-o", "-r"):
        kinds.report(call, "output", file)
    if arguments.has("--dry-run", "-o"):
        for file in arguments.operands[:1]:
            kinds.report(call, "read", file)
    if arguments.has("--dry-run"):
        return
    if not arguments.operands:  # the patch names the files
        kinds.report(call, "some-files", kinds.literal(".", arguments.word))
    elif not arguments.has("-o"):
        kinds.report(call, "edit", arguments.operands[0])
