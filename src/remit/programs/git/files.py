"""The git commands that change working files, with their levels and their targets."""

import os
import re

from remit.base.files import contents_of
from remit.model.effects import Manner, TakesBack
from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.entries import Kind
from remit.programs.git.pathspecs import covers_everything, is_excluding, path_of, reach_of
from remit.programs.git.repositories import in_linked_worktree, is_redirected, repository_of
from remit.programs.handlers import copies
from remit.programs.value_kinds import report
from remit.programs.words import Word, expand_globs, literal, unknown

_SHARED_TREE = (
    "Others may have work in this tree: restore by name only files that hold no change but yours, "
    "or undo your own changes by editing the files."
)
_OWN_FILES = "You may unstage, by name, files in which only your own changes are staged."
_SWITCHING = ("-b", "-B", "--orphan", "-t", "-d")  # with these, `checkout` leaves the branch
_HEAD = ("HEAD", "@")
_CONFIG_READS = (
    "--get", "--get-all", "--get-color", "--get-colorbool", "--get-regexp", "--get-urlmatch", "-l"
)  # fmt: skip
_CONFIG_WRITES = (
    "--add", "--remove-section", "--rename-section", "--replace-all", "--unset", "--unset-all", "-e"
)  # fmt: skip


def move(call: Call, command: Arguments) -> None:
    if command.has("-n"):
        return
    call.changes_git(command.word, "commit")
    if is_redirected(call, command):
        call.writes(unknown(command.word))
    else:
        copies.mv(call, command)


def remove(call: Call, command: Arguments) -> None:
    if not command.has("-n"):
        call.changes_git(command.word, "commit")
        if not command.has("--cached"):
            _write_pathspecs(call, command, command.operands, deletes=True)


def clean(call: Call, command: Arguments) -> None:
    if not command.has("-n"):
        call.changes_git(command.word, "full", "Remove your own files by name.")
        # Forced twice, it also removes the checkouts that lie inside this one.
        is_twice = sum(option.name == "-f" for option in command.options) > 1
        manner = Manner.REPLACES if is_twice else Manner.REMOVES_UNTRACKED
        _write_pathspecs(call, command, command.operands, deletes=True, manner=manner)


def restore(call: Call, command: Arguments) -> None:
    changes_files = command.has("-W") or not command.has("-S")
    from_head = all(word.value in _HEAD for word in command.values("-s"))
    undo = _undo(call, command, only_unstages=from_head and not changes_files)
    undo.paths = _named_files(call, command, command.operands) if from_head else ()
    undo.in_files, undo.in_index = changes_files, command.has("-S")
    undo.from_head = command.has("-S", "-s")
    if changes_files:
        _write_pathspecs(call, command, command.operands)


def reset(call: Call, command: Arguments) -> None:
    option = command.find("--hard", "--merge", "--keep")
    only_unstages = not option and _resets_to_head(call, command)
    undo = _undo(call, command, only_unstages=only_unstages)
    if only_unstages:
        words = command.operands
        names_head = bool(words) and words[0].value in _HEAD and command.separator != 0
        undo.paths = _named_files(call, command, words[names_head:])
        undo.in_index = undo.from_head = True
    if option:
        _write_pathspecs(call, command, [literal(":/", option.word)])


def switch(call: Call, command: Arguments) -> None:
    call.changes_git(command.word, "push")
    if option := command.find("-f", "--discard-changes", "-B", "-C"):
        call.changes_git(option.word, "full", "Switch without forcing.")
    if option := command.find("-f", "--discard-changes"):
        _write_pathspecs(call, command, [literal(":/", option.word)])


def checkout(call: Call, command: Arguments) -> None:
    """It is `restore` when given paths, and otherwise `switch`."""
    operands = command.operands
    if command.separator is not None:
        paths = operands[command.separator :]
    elif operands and (command.has("-2", "-3") or _is_file(call, command, operands[0])):
        paths = operands
    else:
        paths = operands[1:]
    if not paths and not command.has("-p", "--pathspec-from-file"):
        switch(call, command)
        return
    undo, sources = _undo(call, command), operands[: len(operands) - len(paths)]
    if all(word.value in _HEAD for word in sources):
        undo.paths, undo.in_files = _named_files(call, command, paths), True
        undo.in_index = undo.from_head = bool(sources)
    if command.has(*_SWITCHING):
        switch(call, command)
    _write_pathspecs(call, command, paths or [literal(":/", command.word)])


def clone(call: Call, command: Arguments) -> None:
    # Outside a `.git` folder, nothing guards the objects that a local clone shares by hard link.
    is_bare = command.has("--bare", "--mirror")
    is_exposed = is_bare or command.has("--separate-git-dir")
    call.changes_git(command.word, "full", in_scratch="" if is_exposed else "read")
    if len(command.operands) > 1:
        call.writes(command.operands[1], tree=True)
    elif command.operands:
        call.writes(copies.clone_folder(command.operands[0], is_bare), tree=True)


def init(call: Call, command: Arguments) -> None:
    report(call, Kind.SOME_FILES, (command.operands or [literal(".", command.word)])[0])


def format_patch(call: Call, command: Arguments) -> None:
    folders = command.values("-o")
    if folders or not command.has("--stdout", "--output"):
        report(call, Kind.SOME_FILES, folders[-1] if folders else literal(".", command.word))


def config(call: Call, command: Arguments) -> None:
    operands = command.operands
    has_value = len(operands) > 1 or any(word.many for word in operands)
    sets = command.has(*_CONFIG_WRITES) or (has_value and not command.has(*_CONFIG_READS))
    if not sets and command.name == "git config":
        return
    word, files = command.word, command.values("-f")
    if files:
        call.writes(files[-1])
        return
    names_user = any(operand.text.startswith("user.") for operand in operands[:1])
    call.changes_git(word, "full", "Pass it with `git -c KEY=VALUE commit`." if names_user else "")
    found = repository_of(call, command)
    if command.has("--global"):
        home = call.environment.get("HOME")
        call.writes(literal(f"{home}/.gitconfig", word) if home else unknown(word))
    elif command.has("--system"):
        call.writes(literal("/etc/gitconfig", word))
    else:
        call.writes(literal(f"{found.common_folder if found else '.git'}/config", word))


def _resets_to_head(call: Call, command: Arguments) -> bool:
    """From any other commit, `reset` moves the branch or stages that commit's files."""
    if not command.operands or command.separator == 0:
        return True
    first = command.operands[0]
    if first.value in _HEAD:
        return True
    may_be_commit = command.separator is not None or re.search(r"[~^]|@\{|^:/.", first.text)
    return not may_be_commit and _is_file(call, command, first)


def _undo(call: Call, command: Arguments, *, only_unstages: bool = False) -> TakesBack:
    shared_level, advice = ("push", _OWN_FILES) if only_unstages else ("full", _SHARED_TREE)
    level = "commit" if in_linked_worktree(call, command) else shared_level
    undo = TakesBack(level, shared_level=shared_level, advice=advice, span=command.word.span)
    call.step.effects.append(undo)
    return undo


def _named_files(call: Call, command: Arguments, words: list[Word]) -> tuple[str, ...]:
    """Empty unless each word is one plain path."""
    if command.has("-p", "-m", "-2", "-3", "--conflict", "--pathspec-from-file"):
        return ()
    found = []
    for word in expand_globs(words):
        path, _ = reach_of(call, word)
        located = word.value and not word.value.startswith(":") and call.locate(word.value)
        if not located or path is not word:
            return ()
        found.append(located)
    return tuple(found)


def _write_pathspecs(
    call: Call,
    command: Arguments,
    words: list[Word],
    *,
    deletes: bool = False,
    manner: Manner = Manner.REPLACES_TRACKED,
) -> None:
    if is_redirected(call, command) or command.has("--pathspec-from-file"):
        call.writes(unknown(command.word))
        return
    named = [word for word in expand_globs(words) if not is_excluding(word)]
    for word in named or [literal(".", command.word)]:
        path, only_named = reach_of(call, path_of(call, command, word))
        is_whole = path.value and not only_named and covers_everything(call, command, path)
        if is_whole and not deletes and not in_linked_worktree(call, command):
            # Only tracked files are put back, so the git folder below is not at stake.
            call.writes(literal(f"{path.value}/*", path), manner=manner)
        else:
            call.writes(path, tree=True, follows_link=False, only_named=only_named, manner=manner)


def _is_file(call: Call, command: Arguments, word: Word) -> bool:
    """Whether `git checkout WORD` means a path. A branch of the same name wins."""
    name = word.value
    if name is None:
        return word.pattern is not None
    if command.has(*_SWITCHING):
        return False
    if name.startswith((":", ".", "/")) or "*" in name or "?" in name or "[" in name:
        return True
    found = repository_of(call, command)
    if found is None or call.folder is None:
        return call.folder is None or os.path.lexists(f"{call.folder}/{name}")
    branch = f"refs/heads/{name}"
    if os.path.isfile(f"{found.common_folder}/{branch}"):
        return False
    if os.fsencode(f" {branch}\n") in contents_of(found.common_folder + "/packed-refs"):
        return False
    path = os.path.join(os.path.realpath(call.folder), name)
    return os.path.lexists(path) or _is_in_index(os.path.relpath(path, found.top), found.git_folder)


def _is_in_index(path: str, git_folder: str) -> bool:
    """A deleted file is still there. Each name follows a byte that holds its length."""
    index, name = contents_of(git_folder + "/index"), os.fsencode(path)
    as_file = bytes([len(name) % 256]) + name + b"\0"
    as_folder = (b"\0" + bytes([length]) + name + b"/" for length in range(len(name), 256))
    return as_file in index or (name + b"/" in index and any(part in index for part in as_folder))
