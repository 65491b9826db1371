"""Compressors and archivers, in the forms that write."""

import os
from itertools import zip_longest

from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.entries import Kind
from remit.programs.value_kinds import report
from remit.programs.words import Found, Word, expand_globs, literal, one_path, unknown, with_ending

_ENDINGS = {"gzip": ".gz", "bzip2": ".bz2", "xz": ".xz", "zstd": ".zst"}
_SHORT_TAR_ENDINGS = (".tgz", ".taz", ".tbz", ".tbz2", ".txz", ".tzst")
_MAX_FOLDERS = 10


def compress(call: Call, arguments: Arguments) -> None:
    program = arguments.word.text.rpartition("/")[2]
    modes = [mode for mode in ("-t", "-l", "-d", "-z") if arguments.has(mode)]
    if len(modes) > 1 and arguments.name != "gzip":
        call.unproven(arguments.word, f"is given both {modes[0]} and {modes[1]}")
    removes = arguments.has("--rm") if arguments.name == "zstd" else not arguments.has("-k")
    prints = arguments.has("-c", "-l", "-t") or program.endswith("cat")
    only_reads = prints and not arguments.has("--rm")
    unpacks = "-d" in modes or ("un" in program and "-z" not in modes)
    names_output = arguments.has("-o")
    tree = arguments.has("-r")
    for file in expand_globs(arguments.operands):
        report(call, Kind.READ, file, tree=tree)
        if only_reads or file.value == "-":
            continue
        if tree or removes:
            report(call, Kind.REMOVE, file, tree=tree)
        if not names_output:
            packed = with_ending(file, _ENDINGS[arguments.name])
            report(call, Kind.WRITE, _unpacked(file) if unpacks else packed)


def _unpacked(file: Word) -> Word:
    if isinstance(file, Found):
        return file.with_names([], file)
    if file.value is None:
        return unknown(file)
    stem, ending = os.path.splitext(file.value)
    return literal(f"{stem}.tar" if ending in _SHORT_TAR_ENDINGS else stem, file)


def tar(call: Call, arguments: Arguments) -> None:
    packs = arguments.has("-c", "-r", "-u", "-A", "--delete")
    for archive in arguments.values("-f"):
        if ":" in archive.text.partition("/")[0] and not arguments.has("--force-local"):
            call.unproven(archive, "has tar reach another machine")
        report(call, Kind.OUTPUT if packs else Kind.READ, archive)
    extracts = arguments.has("-x") and not arguments.has("-O")
    members = expand_globs(arguments.operands) if packs else []
    for folder in _tar_folders(arguments):
        if extracts:
            report(call, Kind.SOME_FILES, folder)
        for member in members:
            if member.value is not None:
                member = literal(os.path.join(folder.text, member.value), member)
            report(call, Kind.READ_TREE, member)


def _tar_folders(arguments: Arguments) -> list[Word]:
    """Each -C starts from the one before, and holds for the members that follow it."""
    members, changes = arguments.operands, arguments.values("-C")
    if len(changes) > _MAX_FOLDERS:
        return [unknown(changes[-1])]
    folders = [literal(".", arguments.word)]
    for word in changes:
        base, step = folders[-1].value, one_path(word)
        if base is None or step is None:
            folders.append(unknown(word))
        else:
            folders.append(literal(os.path.join(base, step), word))
    if not members or not changes:
        return folders[-1:]
    return folders if members[0].span < changes[0].span else folders[1:]


def zip_archive(call: Call, arguments: Arguments) -> None:
    for archive in arguments.operands[:1]:
        name = os.path.basename(archive.value or ".")
        is_complete = "." in name or archive.value == "-"
        report(call, Kind.OUTPUT, archive if is_complete else with_ending(archive, ".zip"))


def unzip(call: Call, arguments: Arguments) -> None:
    if not arguments.operands:
        return
    archive, *members = arguments.operands
    report(call, Kind.READ, archive)
    if arguments.has("-l", "-v", "-t", "-p", "-c", "-z", "-Z"):
        return
    folders = arguments.values("-d")
    for word, following in zip_longest(members, members[1:]):
        if word.value == "-d" and following:  # the one option that may follow the archive
            folders.append(following)
        elif word.value is None and word.may_be_option:
            folders.append(word)
        elif word.value and word.value.startswith("-d"):
            folders.append(literal(word.value[2:], word))
    for folder in folders or [literal(".", arguments.word)]:
        report(call, Kind.SOME_FILES, folder)
