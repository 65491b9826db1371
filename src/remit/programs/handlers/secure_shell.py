"""ssh, scp and rsync: what they do on this machine."""

import os

from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.entries import Kind
from remit.programs.value_kinds import report, report_copy
from remit.programs.words import Word, expand_globs, literal, unknown

# Others, such as ProxyCommand, can start a local program or name a file to write.
_PLAIN_SETTINGS = (
    "batchmode", "connectionattempts", "connecttimeout", "identitiesonly", "identityfile",
    "loglevel", "passwordauthentication", "port", "preferredauthentications", "serveralive",
    "stricthostkeychecking", "user=", "userknownhostsfile=/dev/null",
)  # fmt: skip


def ssh(call: Call, arguments: Arguments) -> None:
    _judge_settings(call, arguments)
    for word in arguments.operands[1:2]:
        if word.may_start_with_dash:
            call.unproven(word, "may be an option of ssh", "Put the options before the host.")


def copy(call: Call, arguments: Arguments) -> None:
    _judge_settings(call, arguments)
    operands = expand_globs(arguments.operands)
    only_lists = arguments.has("-n", "--list-only") or len(operands) < 2
    for word in filter(_is_remote, operands):
        is_changed = word is operands[-1] and not only_lists
        call.reaches_remote(word, "write" if is_changed else "read")
    if only_lists:
        return
    *sources, destination = operands
    for source in sources:
        if not _is_remote(source):
            report(call, Kind.READ_TREE, source)
        if not _is_remote(destination):
            target = _target(call, source, destination)
            # Under a new name, or from elsewhere, it is not known what the target will hold.
            is_placed = target is not destination or source.text.endswith(("/", "/."))
            is_known = is_placed and arguments.name == "rsync" and not _is_remote(source)
            merges = not arguments.has("--delete", "--delete-after", "--delete-excluded")
            copied = source if is_known else unknown(source)
            report_copy(call, Kind.WRITE, copied, target, tree=True, merges=merges)


def _judge_settings(call: Call, arguments: Arguments) -> None:
    for word in arguments.values("-o"):
        if not word.known_start.lower().startswith(_PLAIN_SETTINGS):
            call.unproven(word, "is not a setting that is known to be harmless")


def _is_remote(word: Word) -> bool:
    return ":" in word.known_start.partition("/")[0]


def _target(call: Call, source: Word, destination: Word) -> Word:
    """A source goes below an existing folder under its own name, unless it ends in a slash."""
    name = os.path.basename(source.text.rpartition(":")[2])
    if call.is_folder(destination.value) and name not in ("", ".", "..") and "*" not in name:
        return literal(f"{destination.value}/{name}", destination)
    return destination
