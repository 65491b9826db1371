"""Which of git's configurable programs a reading command would start.

tests/programs/test_git_programs.py holds this against real git.
"""

import os
from collections.abc import Callable
from enum import Enum, auto

from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.git.contents import shows_patch

# Gives the values that the config has for the keys that match a pattern.
ConfigValues = Callable[[str], list[str]]


class Feature(Enum):
    INDEX = auto()  # reads the index, which asks the file-system monitor
    REFRESH = auto()  # writes the index back, which runs a hook
    CLEAN = auto()  # converts a working file
    SMUDGE = auto()  # converts a stored file
    EXTERNAL_DIFF = auto()
    TEXTCONV = auto()
    SIGNATURE = auto()
    MERGE = auto()
    TRANSPORT = auto()
    ARCHIVE = auto()
    MANUAL = auto()


_WORKING_FILES = {Feature.INDEX, Feature.CLEAN, Feature.REFRESH}
_ALWAYS = {
    "archive": {Feature.SMUDGE, Feature.ARCHIVE},
    "check-attr": {Feature.INDEX},
    "check-ignore": {Feature.INDEX},
    "diff-files": {Feature.INDEX, Feature.CLEAN},
    "diff-index": {Feature.INDEX, Feature.CLEAN},
    "diff-tree": {Feature.INDEX},
    "fsck": {Feature.INDEX},
    "grep": {Feature.INDEX},
    "help": {Feature.MANUAL},
    "lfs ls-files": {Feature.INDEX},
    "lfs status": _WORKING_FILES,
    "ls-files": {Feature.INDEX},
    "ls-remote": {Feature.TRANSPORT},
    "range-diff": {Feature.TEXTCONV},
    "status": _WORKING_FILES,
    "submodule": {Feature.INDEX},
    "submodule status": {Feature.INDEX},
    "submodule summary": {Feature.INDEX, Feature.CLEAN},
    "verify-commit": {Feature.SIGNATURE},
    "verify-tag": {Feature.SIGNATURE},
}
# What a command adds when it has one of some options, or a word that could be one.
_WITH_OPTION = {
    "add": [("-n", _WORKING_FILES)],
    "apply": [("--check", {Feature.INDEX, Feature.CLEAN})],
    "cat-file": [("--textconv", {Feature.TEXTCONV}), ("--filters", {Feature.SMUDGE})],
    "clean": [("-n", {Feature.INDEX})],
    "describe": [("--dirty --broken", _WORKING_FILES)],
    "grep": [("--textconv", {Feature.TEXTCONV, Feature.CLEAN})],
    "ls-files": [("-m -d", {Feature.CLEAN})],
    "mv": [("-n", {Feature.INDEX, Feature.REFRESH})],
    "rm": [("-n", {Feature.INDEX, Feature.CLEAN})],
    "status": [("-v", {Feature.TEXTCONV})],
    "tag": [("-v", {Feature.SIGNATURE})],
}
_LOGS = ("log", "reflog", "reflog show", "show", "stash list", "whatchanged")
_CONVERTING = (*_LOGS, "diff", "format-patch", "stash show")
_PLUMBING = ("diff-files", "diff-index", "diff-tree", "range-diff")


def features_used(call: Call, command: Arguments, config: ConfigValues) -> set[Feature]:
    name = command.name.removeprefix("git ")
    if command.only_help:
        return {Feature.MANUAL} if call.words[-1].value == "--help" else set()
    used = set(_ALWAYS.get(name, ()))
    may_have_any = command.entry.unknown_words and any(word.may_be_option for word in call.words)
    for options, features in _WITH_OPTION.get(name, ()):
        if may_have_any or command.has(*options.split()):
            used |= features
    used |= _by_operands(call, name, command)
    if name in _CONVERTING or name in _PLUMBING:
        used |= _of_patch(name, command)
    if _checks_signatures(call, name, command, config):
        used.add(Feature.SIGNATURE)
    if _merges_again(command, config):
        used.add(Feature.MERGE)
    if name != "range-diff" and _last(command, "--textconv", "--no-textconv") == "--no-textconv":
        used.discard(Feature.TEXTCONV)
    return used


def _by_operands(call: Call, name: str, command: Arguments) -> set[Feature]:
    operands = command.operands
    if name == "diff" and command.has("--no-index"):
        return {Feature.CLEAN}
    if name == "diff" and not _compares_commits(call, command):
        return {Feature.INDEX} if command.has("--cached") else _WORKING_FILES
    if name in ("blame", "annotate"):
        from_commit = len(operands) > 1 and not command.has("--contents")
        return {Feature.TEXTCONV} | (set() if from_commit else {Feature.INDEX, Feature.CLEAN})
    if name == "hash-object" and not command.has("--no-filters"):
        return {Feature.CLEAN}
    if name == "merge-tree" and len(operands) == 3:
        return {Feature.MERGE}
    if name == "remote show" and operands and not command.has("-n"):
        return {Feature.TRANSPORT}
    # `:path` names a file in the index.
    is_revision = name in _LOGS or name in ("cat-file", "rev-parse", "rev-list")
    revisions = operands[: command.separator] if is_revision else []
    return {Feature.INDEX} if any(word.text.startswith(":") for word in revisions) else set()


def _compares_commits(call: Call, command: Arguments) -> bool:
    """Whether `git diff` is surely given two commits, and so leaves the working files alone."""
    ends = 0
    for word in command.operands[: command.separator]:
        if word.pattern or any(char in word.text for char in "*?[:"):
            return False
        if word.value is not None and os.path.lexists(call.locate(word.value) or "/"):
            break
        ends += 2 if ".." in word.known_start else 1
    return ends >= 2


def _of_patch(name: str, command: Arguments) -> set[Feature]:
    patch = shows_patch(name, command)
    used = set()
    converts = patch or command.has("-S", "-G")
    if command.has("--textconv") or (converts and name in _CONVERTING):
        used.add(Feature.TEXTCONV)
    default = "--ext-diff" if name in ("diff", "stash show") else "--no-ext-diff"
    wanted = (_last(command, "--ext-diff", "--no-ext-diff") or default) == "--ext-diff"
    if wanted and (patch or command.has("--exit-code", "--quiet")):
        used.add(Feature.EXTERNAL_DIFF)
    return used


def _checks_signatures(call: Call, name: str, command: Arguments, config: ConfigValues) -> bool:
    texts = [word.text for word in call.words]
    if name in _LOGS or name in ("rev-list", "shortlog", "diff-tree"):
        texts += config("format.pretty") + config("pretty.*")
    if any("%G" in text or "signature" in text.partition("%(")[2] for text in texts):
        return True
    if flag := _last(command, "--show-signature", "--no-show-signature"):
        return flag == "--show-signature"
    return name in (*_LOGS, "range-diff") and bool(config("log.showsignature"))


def _merges_again(command: Arguments, config: ConfigValues) -> bool:
    styles = [word.value or "r" for word in command.values("--diff-merges")]
    if "--diff-merges" in command.entry.options and (styles or command.has("-m")):
        styles += config("log.diffmerges")
    return command.has("--remerge-diff") or any(style in ("r", "remerge") for style in styles)


def _last(command: Arguments, *names: str) -> str | None:
    option = command.find(*names)
    return option.name if option else None
