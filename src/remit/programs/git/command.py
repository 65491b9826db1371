"""What holds for every git command: `-c`, hooks, unknown words, files, configured programs."""

from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.entries import EffectName
from remit.programs.git.configured_programs import judge_configured_programs
from remit.programs.git.contents import report_contents
from remit.programs.git.hooks import judge_skipping, runs_hooks
from remit.programs.git.overrides import judge_overrides

_SHOWS_FILES = frozenset(
    {"annotate", "archive", "blame", "cat-file", "diff", "diff-files", "diff-index", "diff-tree"}
    | {"format-patch", "grep", "log", "show", "whatchanged"}
)
_REACHES_REMOTE = ("clone", "fetch", "ls-remote", "pull", "push")
_LISTED_FORMS = "Spell out a standard git command and its options in full, with no alias."


def git(call: Call, arguments: Arguments) -> None:
    command = arguments
    while command.subcommand is not None:
        command = command.subcommand
        _report_faults(call, command)
    judge_overrides(call, arguments, runs_hooks(command))
    if arguments.subcommand is None:
        return
    if runs_hooks(command):
        judge_skipping(call, arguments, command)
    name = arguments.subcommand.word.value
    if name in _SHOWS_FILES:
        report_contents(call, command)
    if name in _REACHES_REMOTE and command.operands and "::" in command.operands[0].text:
        call.unproven(command.operands[0], "names a helper program as its transport")
    judge_configured_programs(call, arguments, command)


def _report_faults(call: Call, command: Arguments) -> None:
    """An unknown word counts as the worst that it could be. Anything else unlisted is forbidden."""
    outcome = command.entry.outcome
    only_reads = outcome is not None and EffectName.GIT_READ in outcome.effects
    end = command.find("--end-of-options")
    for word, reason in command.faults:
        if word.value is not None:
            call.forbidden(word, reason, _LISTED_FORMS)
        elif only_reads and not (end and word.span > end.word.span):
            call.unproven(word, reason, _advice_on_unknown(command))
        elif not only_reads:
            call.changes_git(word, "full", "Write the value out, or put paths after `--`.")
            call.unproven(word, reason)
    command.faults.clear()  # so that the engine does not report them again


def _advice_on_unknown(command: Arguments) -> str:
    if "--end-of-options" in command.entry.options:
        return "Put `--end-of-options` before a revision, or `--` before a path."
    return "Put `-e` before a pattern." if command.name == "git grep" else "Put `--` before it."
