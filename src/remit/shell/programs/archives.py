"""Compressors and archivers, in the forms that write."""

from __future__ import annotations

import os

from remit.shell.programs import kinds

TYPE_CHECKING = False
if TYPE_CHECKING:
    from remit.shell.call import Call
    from remit.shell.programs.arguments import Arguments
    from remit.shell.words import Word

_ENDINGS = {"gzip": ".gz", "bzip2": ".bz2", "xz": ".xz", "zstd": ".zst"}
_SHORT_TAR_ENDINGS = (".tgz", ".taz", ".tbz", ".tbz2", ".txz", ".tzst")


def compress(call: Call, arguments: Arguments) -> None:
    program = (arguments.word.value or "").rpartition("/")[2]
    prints = arguments.has("-c", "-l", "-t") or program.endswith("cat")
    keeps = not arguments.has("--rm") if arguments.name == "zstd" else arguments.has("-k")
    tree = "-tree" if arguments.has("-r") else ""
    for file in kinds.expand_globs(arguments.operands):
        kinds.report(call, "read" + tree, file)
        if file.value == "-" or (prints and not arguments.has("--rm")):
            continue
        if tree or not keeps:
            kinds.report(call, "remove" + tree, file)
        if arguments.has("-o"):
            continue
        if arguments.has("-d") or ("un" in program and not arguments.has("-z")):
            kinds.report(call, "write", _unpacked(file))
        else:
            kinds.report(call, "write", kinds.with_ending(file, _ENDINGS[arguments.name]))


def _unpacked(file: Word) -> Word:
    if isinstance(file, kinds.Found):
        return kinds.Found(file.matches, [], file, many=file.many, escapes=file.escapes)
    if file.value is None:
        return kinds.unknown(file)
    stem, ending = os.path.splitext(file.value)
    return kinds.literal(stem + ".tar" * (ending in _SHORT_TAR_ENDINGS), file)


def tar(call: Call, arguments: Arguments) -> None:
    packs = arguments.has("-c", "-r", "-u", "-A", "--delete")
    for archive in arguments.values("-f"):
        if ":" in (archive.value or "").partition("/")[0] and not arguments.has("--force-local"):
            call.unproven(archive, "has tar reach another machine")
        kinds.report(call, "output" if packs else "read", archive)
    # Each -C starts from the one before, and holds for the members that follow it.
    folders = [kinds.literal(".", arguments.word)]
    for word in arguments.values("-C"):
        base, step = folders[-1].value, kinds.one_path(word)
        known = base is not None and step is not None
        path = os.path.join(base or "", step or "")
        folders.append(kinds.literal(path, word) if known else kinds.unknown(word))
    for folder in _folders_in_use(arguments, folders):
        if packs:
            for member in kinds.expand_globs(arguments.operands):
                path = os.path.join(folder.value or "", member.value or "")
                kinds.report(
                    call, "read-tree", kinds.literal(path, member) if member.value else member
                )
        if arguments.has("-x") and not arguments.has("-O"):
            kinds.report(call, "some-files", folder)


def _folders_in_use(arguments: Arguments, folders: list[Word]) -> list[Word]:
    members, changes = arguments.operands, arguments.values("-C")
    if not members or not changes:
        return folders[-1:]
    return folders if members[0].span < changes[0].span else folders[1:]


def unzip(call: Call, arguments: Arguments) -> None:
    if not arguments.operands:
        return
    archive, *members = arguments.operands
    kinds.report(call, "read", archive)
    if arguments.has("-l", "-v", "-t", "-p", "-c", "-z", "-Z"):
        return
    folders = arguments.values("-d")
    for word, following in zip(members, [*members[1:], None], strict=False):
        if word.value == "-d" and following:  # the one option that may follow the archive
            folders.append(following)
        elif word.value is None and word.may_be_option:
            folders.append(word)
        elif (word.value or "").startswith("-d"):
            folders.append(kinds.literal((word.value or "")[2:], word))
    for folder in folders or [kinds.literal(".", arguments.word)]:
        kinds.report(call, "some-files", folder)
