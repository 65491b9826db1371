"""Which checkout a git command changes, and what that means to others who work there."""

from remit.model.effects import Git
from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.git.pathspecs import from_top, path_of, reach_of
from remit.programs.git.repositories import is_redirected, is_repository_unknown, repository_of
from remit.programs.words import expand_globs


def report_checkout(call: Call, arguments: Arguments) -> None:
    """Completes the effects that the command has reported."""
    command = arguments.innermost
    changes = [one for one in call.step.effects if isinstance(one, Git) and one.level != "read"]
    if not changes or command.name == "git clone":
        return
    top: str | None = None
    if not (is_redirected(call, command) or is_repository_unknown(call, command)):
        top = found.top if (found := repository_of(call, command)) else ""
    for change in changes:
        change.checkout = top
        change.is_private = (change.level == "push" and _makes_branch(command)) or (
            command.name == "git clean" and change.span == command.word.span
        )
    if command.name == "git stash" or (
        command.name == "git stash push" and command.word.value in ("push", "save")
    ):
        changes[0].stashed = _stashed(call, command)


def _makes_branch(command: Arguments) -> bool:
    if command.name == "git branch":
        return not command.has("-d")
    return (command.name == "git switch" and command.has("-c")) or (
        command.name == "git checkout" and command.has("-b")
    )


def _stashed(call: Call, command: Arguments) -> tuple[str, ...]:
    """Its options are not all listed, so only what follows `--` is surely a path."""
    named = [] if command.separator is None else command.operands[command.separator :]
    trees = [reach_of(call, path_of(call, command, word))[0].value for word in expand_globs(named)]
    known = trees if trees and None not in trees else [from_top(call, command, "")]
    return tuple(filter(None, (call.locate(tree or ".") for tree in known)))
