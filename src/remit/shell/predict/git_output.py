"""What can be said of the text that a git command prints, for `$(git merge-base a b)`."""

import os
import re

from remit.base.files import contents_of
from remit.base.repository import Worktree
from remit.programs.arguments import Arguments, parse
from remit.programs.call import Call
from remit.programs.catalog import entry_of
from remit.programs.entries import Kind
from remit.programs.git.repositories import repository_of
from remit.programs.handlers.searches import past_filters
from remit.programs.value_kinds import report
from remit.programs.words import Word
from remit.shell.expand.values import COUNT, SOME_PATH, UNKNOWN, Trait, Value, exactly

# With no options but these, a command prints only the names of objects or refs.
_SELECTING = """
    -NUM -n -S -G --all --ancestry-path --author --diff-filter --first-parent --follow --grep
    --max-parents --merges --no-merges --reverse --since --skip --tags --until
"""
_PLAIN_OPTIONS = {
    "git branch": "--format --merged --no-merged --show-current --sort -a -r",
    "git describe": "--abbrev --always --exact-match --match --tags",
    "git log": "--format" + _SELECTING,
    "git merge-base": "--fork-point",
    "git rev-list": "--count" + _SELECTING,
    "git rev-parse": "--abbrev-ref --quiet --short --show-toplevel --verify -q",
    "git symbolic-ref": "-q --short",
    "git tag": "-l --contains --merged --points-at --sort",
}
_PLACES = ("-C", "--git-dir", "--work-tree")
_QUIET = ("-P", "--literal-pathspecs", "--no-optional-locks", "--no-pager", "--no-replace-objects")
_PRINTS_HASHES = ("git log", "git merge-base", "git rev-list")
_REF_FORMATS = ("%(refname)", "%(refname:short)")
_HASH_FORMATS = ("%H", "%h", "format:%H", "format:%h", "tformat:%H", "tformat:%h")


def predict(call: Call) -> Value:
    git = parse(entry_of("git"), call.words)
    command = _usual_subcommand(git)
    if command is None or not _is_plain(call, command):
        return UNKNOWN
    for folder in git.values("-C"):
        report(call, Kind.FOLDER, folder)
    worktree = repository_of(call, command)
    texts = [word.value for word in _words_of(call, command)]
    if "--show-toplevel" in texts:
        is_elsewhere = "GIT_DIR" in call.environment or git.has("--git-dir", "--work-tree")
        is_known = not is_elsewhere and len(texts) == 1 and os.path.isdir(call.folder or "")
        if is_known and worktree and worktree.top != worktree.git_folder:
            return exactly(worktree.top)
        return SOME_PATH
    if command.has("--count"):
        return COUNT
    prints_refs = command.name not in (*_PRINTS_HASHES, "git rev-parse") or "--abbrev-ref" in texts
    if prints_refs and (worktree is None or _has_odd_ref(worktree)):
        return UNKNOWN
    return Value(Trait.NO_DASH | Trait.NAMES | Trait.PLAIN.when(_prints_one(command)))


def starts_lines_with_hashes(call: Call) -> bool:
    """As `git log --oneline` does."""
    log = _usual_subcommand(parse(entry_of("git"), call.words))
    if log is None or log.name != "git log" or log.faults:
        return False
    permitted = ["--oneline", "-i", *_SELECTING.split()]
    return log.has("--oneline") and all(option.name in permitted for option in log.options)


def are_hashes(printer: Call | None) -> bool:
    """Whether it prints nothing but the hashes of commits, one to a line."""
    call = past_filters(printer)
    if call is None or call.words[0].value != "git":
        return False
    command = _usual_subcommand(parse(entry_of("git"), call.words))
    return command is not None and command.name in _PRINTS_HASHES and _is_plain(call, command)


def _usual_subcommand(git: Arguments) -> Arguments | None:
    """None if an option before it, such as --help, may make git print something else."""
    is_usual = all(option.word.value in _QUIET or option.name in _PLACES for option in git.options)
    return git.subcommand if is_usual and not git.faults else None


def _words_of(call: Call, command: Arguments) -> list[Word]:
    return call.words[call.words.index(command.word) + 1 :]


def _is_plain(call: Call, command: Arguments) -> bool:
    if command.name not in _PLAIN_OPTIONS or command.faults or command.only_help:
        return False
    permitted = _PLAIN_OPTIONS[command.name].split()
    if command.entry.any_option:  # rev-parse prints back what it cannot resolve
        return all(_is_name(word, permitted) for word in _words_of(call, command))
    formats = [word.value for word in command.values("--format")]
    if command.name == "git log" and not (formats and set(formats).issubset(_HASH_FORMATS)):
        return False
    lists_refs = command.name == "git branch" and not command.has("--show-current")
    if lists_refs and not (formats and set(formats).issubset(_REF_FORMATS)):
        return False
    if any(word.may_be_option for word in command.operands):
        return False
    return all(option.name in permitted for option in command.options)


def _is_name(word: Word, options: list[str]) -> bool:
    if word.value is None:
        return word.only_names
    if word.value.startswith("-"):
        return word.value in options or word.value.startswith("--short=")
    return bool(re.fullmatch(r"[\w@^~{}./-]*", word.value))


def _prints_one(command: Arguments) -> bool:
    if command.name in ("git log", "git rev-list"):
        return [word.value for word in command.values("-NUM", "-n")][-1:] == ["1"]
    if command.name in ("git describe", "git rev-parse"):
        texts = [word.value or ".." for word in command.operands]
        return len(texts) < 2 and not any(mark in "".join(texts) for mark in ("..", "^@", "^-"))
    return command.name not in ("git branch", "git tag") or command.has("--show-current")


def _has_odd_ref(worktree: Worktree) -> bool:
    """Git makes no branch or tag that looks like an option, but it can fetch one."""
    names = []
    for path in (worktree.git_folder + "/HEAD", worktree.common_folder + "/packed-refs"):
        if os.path.isfile(path):
            names.append(os.fsdecode(contents_of(path)))
    for _, folders, files in os.walk(worktree.common_folder + "/refs"):
        names += ["/" + name for name in folders + files]
    return any("/-" in text or "/+" in text for text in names)
