"""aws, gcloud and az, which have too many commands to list: the verb's place decides."""

from itertools import pairwise

from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.entries import Kind
from remit.programs.handlers.web import change_level
from remit.programs.value_kinds import report
from remit.programs.words import Word


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_LONGEST_PATH = 30
# A verb is known by its first part, as `list` in `list-instances`.
_READING = _words("describe get list lookup search show")
_DESTROYING = _words("delete destroy purge terminate")
_TRANSFERS = ("cp", "mv", "rsync", "sync")
_OUTPUT_OPTIONS = ("-f", "--destination", "--file", "--out-file", "--output-file", "--output-path")

_AWS_READING = _READING | _words(
    "estimate filter head help ls query scan simulate tail validate wait"
)
_AWS_QUERIES = ("logs start-query", "logs start-live-tail", "cloudformation detect-stack-drift")
_AWS_DESTROYING = _DESTROYING | {"rb", "rm"}
_AWS_LIST_OPTIONS = ("-arns", "-dimensions", "-ids", "-names", "-statistics")
_AWS_SMALL_DELETIONS = ("delete-item", "delete-message", "delete-message-batch", "delete-tags")

_AZ_READING = _READING | _words("check exists query tail version wait")
# Few commands of az take operands, so its verb comes last but for these.
_AZ_WITH_OPERANDS = ("acr build", "acr pack build", "acr run", "config set", "config unset")
_AZ_BICEP_LOCAL = _words("build decompile format generate install lint restore")

_GCLOUD_READING = _READING | _words(
    "analyze cat check du help info ls query read tail topic version wait"
)
# A resource may be named `list`, so the first verb decides, and these must be known too.
_GCLOUD_CHANGING = _words("""
    abandon abort accept ack acknowledge acquire activate add advance allow alter apply approve
    attach authorize bulk call cancel change clean cleanup clone commit complete configure connect
    convert copy cp create deauthorize delete demote deny deploy deprecate destroy detach disable
    dismiss dispatch download drain drop edit enable enforce enroll establish execute expand export
    extend failover generate grant ignore import inherit init initiate inject insert install
    instantiate invalidate kill lease link load lock login mark migrate modify move mutate mv patch
    pause perform promote provision publish pull purge reboot recreate redeploy reencrypt register
    reimage reinstall reject release relocate remove rename renew reorder repair replace replay
    replicate report rerun reschedule reset resize resolve restart restore resume retry reverse
    revert revoke rm rollback rotate rsync run save scp seed seek send set sign simulate snapshot
    ssh star start stop submit subscribe suspend switch switchover sync terminate train trigger
    undelete undeploy unenroll uninstall unlink unlock unmanage unregister unset unstar untag update
    upgrade upload upsert write
    browse buffer build compose deidentify discover encrypt extract fetch monitor open proxy render
""")
# These start the names of groups too, so only the whole word counts.
_GCLOUD_WHOLE_VERBS = ("backup", "config-ssh", "database-failover", "local-run", "scan")
# Groups of commands that are named like verbs. At the start, any word is taken for a group.
_GCLOUD_GROUPS = _words("""
    deploy-policies import-jobs patch-deployments patch-jobs release-channel-settings
    resize-requests restore-channels restore-plan-bindings restore-plans snapshot-settings ssh-keys
""")
_GCLOUD_TRACKS = ("alpha", "beta", "preview")


def aws(call: Call, arguments: Arguments) -> None:
    path = _command_path(call, arguments)
    service, action = [*path, "", ""][:2]
    verb = _head(action.removeprefix("admin-").removeprefix("batch-"))
    reads = verb in _AWS_READING or f"{service} {action}" in _AWS_QUERIES
    if service == "s3" and action in _TRANSFERS:
        _report_transfer(call, arguments, path[1:])
    elif reads or "help" in path[:1] or path[2:] == ["help"]:
        call.reaches_remote(arguments.word, "read")
    else:
        endpoints = arguments.values("--endpoint-url")
        call.reaches_remote(arguments.word, change_level(call, endpoints))
    if _aws_may_write_file(call, arguments, action):
        call.unproven(arguments.operands[-1], "may be a file to write")
    elif not reads and (service == "configure" or action in ("invoke", "update-kubeconfig")):
        call.unproven(arguments.word, "may read or write local files")
    destroys = verb in _AWS_DESTROYING or action == "schedule-key-deletion"
    if destroys and action not in _AWS_SMALL_DELETIONS and path[2:] != ["help"]:
        _report_deletion(call, arguments)


def gcloud(call: Call, arguments: Arguments) -> None:
    path = [word for word in _command_path(call, arguments) if word not in _GCLOUD_TRACKS]
    verbs = [at for at, word in enumerate(path) if _is_gcloud_verb(word, is_first=not at)]
    verb, *operands = path[verbs[0] :] if verbs else [""]
    if path[:1] == ["storage"] and verb in _TRANSFERS:
        _report_transfer(call, arguments, [verb, *operands])
    elif path[:1] == ["emulators"]:
        call.unproven(arguments.word, "runs a server on this machine")
    else:
        _report_verb(call, arguments, verb, _GCLOUD_READING)


def gsutil_copy(call: Call, arguments: Arguments) -> None:
    places = [] if arguments.faults else [word.text for word in arguments.operands]
    _report_transfer(call, arguments, [arguments.word.rough_text, *places])


def az(call: Call, arguments: Arguments) -> None:
    path = _command_path(call, arguments)
    takes_operands = " ".join(path).startswith(tuple(f"{each} " for each in _AZ_WITH_OPERANDS))
    has_verb = path not in ([], ["search"]) and not takes_operands  # `az search` is a group
    if path[:1] == ["bicep"] and has_verb and _head(path[-1]) in _AZ_BICEP_LOCAL:
        call.unproven(arguments.word, "may read or write local files")
    elif path[:1] == ["deployment"] and path[-1] in ("validate", "what-if"):
        call.reaches_remote(arguments.word, "read")
    else:
        _report_verb(call, arguments, path[-1] if has_verb else "", _AZ_READING)


def _head(word: str) -> str:
    return word.partition("-")[0]


def _is_gcloud_verb(word: str, *, is_first: bool) -> bool:
    changes = _head(word) in _GCLOUD_CHANGING or word in _GCLOUD_WHOLE_VERBS
    return _head(word) in _GCLOUD_READING or (
        changes and not is_first and word not in _GCLOUD_GROUPS
    )


def _command_path(call: Call, arguments: Arguments) -> list[str]:
    """The operands before the first unlisted option, after which any may be an option's value."""
    listed = {word.span for option in arguments.options for word in (option.word, *option.values)}
    path = []
    for word in call.words[1:_LONGEST_PATH]:
        if word in arguments.operands and word.value is not None:
            path.append(word.value)
        elif word.span not in listed:
            break
    return path


def _report_verb(call: Call, arguments: Arguments, verb: str, reading: frozenset[str]) -> None:
    # `get-credentials` also picks the cluster that later commands change.
    reads = (_head(verb) in reading and verb != "get-credentials") or arguments.has("--help")
    call.reaches_remote(arguments.word, "read" if reads else "write")
    if verb == "get-credentials" or _head(verb) == "download":
        call.unproven(arguments.word, "writes a local file")
    for word in call.words if reads else ():
        if word.known_start.partition("=")[0] in _OUTPUT_OPTIONS:
            call.unproven(word, "may name a file to write")
    if _head(verb.removeprefix("bulk-")) in _DESTROYING or verb == "rm":
        _report_deletion(call, arguments)


def _report_deletion(call: Call, arguments: Arguments) -> None:
    if not arguments.has("--help", "--dry-run"):
        call.destroys(arguments.word, "deletes a remote resource")


def _report_transfer(call: Call, arguments: Arguments, command: list[str]) -> None:
    """A copy to or from a bucket. `command` starts at its verb."""
    verb, *places = command
    words = [word for word in arguments.operands if word.value in places]
    later = arguments.operands[arguments.operands.index(words[-1]) + 1 :] if words else []
    if len(words) < max(2, len(places)) or any(
        word.value is None or "://" in word.value for word in later
    ):
        call.reaches_remote(arguments.word, "write")
        call.unproven(arguments.word, "may read or write local files")
        return
    if arguments.name == "aws" and arguments.has("--dry-run"):
        call.reaches_remote(arguments.word, "read")
        return
    *sources, destination = words
    for source in sources:
        if not _is_bucket(source):
            report(call, Kind.READ_TREE, source)
            if verb == "mv":
                report(call, Kind.REMOVE_TREE, source)
    uploads = _is_bucket(destination)
    change = change_level(call, arguments.values("--endpoint-url"))
    call.reaches_remote(arguments.word, change if uploads or verb == "mv" else "read")
    if not uploads and destination.value != "-":
        is_folder = call.is_folder(destination.value) and not arguments.has("--delete", "-d")
        report(call, Kind.SOME_FILES if is_folder else Kind.WRITE_TREE, destination)
    if uploads and arguments.has("--delete", "-d"):
        _report_deletion(call, arguments)


def _is_bucket(word: Word) -> bool:
    return word.known_start.startswith(("s3://", "gs://"))


def _aws_may_write_file(call: Call, arguments: Arguments, action: str) -> bool:
    """Whether a word follows neither an option nor the action, as the last of `get-object` does."""
    if action in ("get-object", "describe-input-device-thumbnail", "select-object-content"):
        return True
    if not action.startswith("get-"):
        return False
    texts = [word.known_start for word in call.words]
    after, option = texts[call.words.index(arguments.operands[1]) :], ""
    for before, text in pairwise(after):
        option = before if before.startswith("--") else option
        is_value = (before == option and "=" not in option) or option.endswith(_AWS_LIST_OPTIONS)
        is_operand = not is_value or option.startswith("--no-")
        if is_operand and not text.startswith("--") and text != "help":
            return True
    return False
