"""The level of the git commands that stage, commit, resume and push."""

from remit.programs.arguments import Arguments, Option
from remit.programs.call import Call
from remit.programs.git.pathspecs import covers_everything, is_excluding, path_of
from remit.programs.git.repositories import in_linked_worktree

_NAME_THE_FILES = "Stage your own files by name with `git add PATH`, since others share this tree."


def add(call: Call, command: Arguments) -> None:
    if command.has("-n"):
        if option := command.find("-N", "--refresh"):  # these write even in a dry run
            call.changes_git(option.word, "commit")
        return
    _report_staged(call, command)
    stages_all = None if command.operands else command.find("-A", "-u", "-p", "--renormalize")
    _stage(call, command, stages_all)


def commit(call: Call, command: Arguments) -> None:
    if amend := command.find("--amend"):
        call.changes_git(amend.word, "full", "Make a new commit instead.")
    _report_staged(call, command)
    _stage(call, command, stages_all=command.find("-a"))


def resume(call: Call, command: Arguments) -> None:
    """`rebase` and `am`. A role that may pull or merge must be able to get out of one."""
    is_alone = call.words[-2:-1] == [command.word]
    action = call.words[-1].value if is_alone else None
    if action in ("--continue", "--abort"):
        call.changes_git(command.word, "push")
    elif action != "--show-current-patch":
        call.changes_git(command.word, "full")


def push(call: Call, command: Arguments) -> None:
    call.changes_git(command.word, "push")
    if option := command.find("-f", "--force-with-lease", "--mirror", "-d", "--prune"):
        call.changes_git(option.word, "full", "Push without forcing or deleting.")
    for word in command.operands:
        # An unknown start may be empty, which makes `"$branch":main` a deletion.
        start = word.known_start
        if word.may_be_option or start.startswith(("+", ":")) or not (start or word.only_names):
            call.changes_git(word, "full", "Push a named branch, without `+` or `:` in front.")


def _stage(call: Call, command: Arguments, stages_all: Option | None) -> None:
    """Staging everything in a shared checkout takes in the work of others, so it needs more."""
    named = [word for word in command.operands if not is_excluding(word)]
    wide = [word for word in named if covers_everything(call, command, word)]
    if not named:
        wide += command.operands
    wide += command.values("--pathspec-from-file")
    if stages_all:
        wide.insert(0, stages_all.word)
    if wide and not in_linked_worktree(call, command):
        call.changes_git(wide[0], "push", _NAME_THE_FILES)
    else:
        call.changes_git(command.word, "commit")


def _report_staged(call: Call, command: Arguments) -> None:
    for word in command.operands:
        if not is_excluding(word):
            call.reads(path_of(call, command, word))
