"""cp, mv, ln and install: which paths they write depends on whether the last is a folder."""

import os

from remit.programs import platform
from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.entries import Kind
from remit.programs.value_kinds import report, report_copy
from remit.programs.words import Found, Word, expand_globs, literal, unknown


def cp(call: Call, arguments: Arguments) -> None:
    recursive = arguments.has("-r", "-a")
    merges = recursive and platform.ON_BSD
    for source, targets in _sources_and_targets(call, arguments, merges=merges):
        tree = recursive and not call.is_file(source.value)
        report(call, Kind.READ, source, tree=tree)
        if arguments.has("-l"):
            _report_hard_link(call, source, tree=tree)
        for target in targets:
            report_copy(call, Kind.WRITE, source, target, tree=tree, merges=tree)


def mv(call: Call, arguments: Arguments) -> None:
    for source, targets in _sources_and_targets(call, arguments):
        tree = not call.is_file(source.value)
        # It counts as a read, since a secret is no longer known by its new name.
        report(call, Kind.READ, source, tree=tree)
        for path in (source, *targets):
            report_copy(call, Kind.REMOVE, source, path, tree=tree)


def ln(call: Call, arguments: Arguments) -> None:
    if len(arguments.operands) == 1 and not arguments.has("-t"):
        arguments.operands.append(literal(".", arguments.word))
    for source, targets in _sources_and_targets(call, arguments):
        if not arguments.has("-s"):  # a hard link
            report(call, Kind.READ, source)
            _report_hard_link(call, source)
        for target in targets:
            report(call, Kind.REMOVE, target)


def install(call: Call, arguments: Arguments) -> None:
    if arguments.has("-d"):
        kind = Kind.WRITE if arguments.has("-m", "-o", "-g") else Kind.NEW_FOLDER
        for folder in arguments.operands:
            report(call, kind, folder)
        return
    for source, targets in _sources_and_targets(call, arguments):
        report(call, Kind.READ, source)
        for target in targets:
            report(call, Kind.WRITE, target)


def clone_folder(source: Word, bare: bool = False) -> Word:
    """Where a clone of a repository goes if no folder is named."""
    if source.value is None:
        return unknown(source)
    path = source.value.rstrip("/").removesuffix(".git").rstrip("/")
    name = path.replace(":", "/").rpartition("/")[2]
    return literal(f"{name}.git" if bare else name, source)


def _report_hard_link(call: Call, source: Word, *, tree: bool = False) -> None:
    """A write to the new name changes the source, and no later check could tell."""
    report(call, Kind.WRITE, source, tree=tree)


def _sources_and_targets(
    call: Call, arguments: Arguments, *, merges: bool = False
) -> list[tuple[Word, list[Word]]]:
    """Each source with where it may end up. If it `merges`, `folder/` means its contents."""
    sources = expand_globs(arguments.operands)
    folders = arguments.values("-t")
    if not folders and len(sources) < 2:
        return [(word, [unknown(word)]) for word in sources if word.value is None]
    destination = folders[-1] if folders else sources.pop()
    text = destination.value
    path = call.locate(destination.text) or ""
    replaces_link = arguments.has("--no-dereference") and os.path.islink(path)
    if text is None or arguments.has("-T") or replaces_link:
        return [(source, [destination]) for source in sources]
    is_folder = bool(folders) or len(sources) > 1 or text.endswith("/") or os.path.isdir(path)
    whole_path = arguments.has("--parents")
    pairs = []
    for source in sources:
        inside = _inside(destination, source, merges, whole_path=whole_path)
        if is_folder or source.many:
            pairs.append((source, [inside]))
        elif os.path.lexists(path) or "." in os.path.basename(text)[1:]:
            pairs.append((source, [destination]))
        else:  # an earlier command of the same call may make the folder
            pairs.append((source, [destination, inside]))
    return pairs


def _inside(folder: Word, source: Word, merges: bool, *, whole_path: bool) -> Word:
    start = folder.text.rstrip("/")
    text = source.value or source.pattern
    if text is None:
        names = source.names if isinstance(source, Found) else []
        return Found(None, folder.span, matches=(folder.text,), names=names, escapes=whole_path)
    name = text if whole_path else os.path.basename(text.rstrip("/"))
    if name in (".", "..") or (merges and text.endswith("/")):
        return folder
    return literal(f"{start}/{name}", folder)
