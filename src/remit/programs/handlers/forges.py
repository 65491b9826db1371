"""gh and glab: which API calls only read, and what their other commands do on this machine."""

from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.entries import Kind
from remit.programs.forge_api import report_request
from remit.programs.handlers.jq import report_filter
from remit.programs.value_kinds import report
from remit.programs.words import Word, literal


def api(call: Call, arguments: Arguments) -> None:
    _report_field_files(call, arguments.values("-F"))
    if word := _word_that_writes(arguments):
        call.reaches_remote(word, "write")
        _report_change(call, arguments)
    else:
        call.reaches_remote(arguments.word, "read")


def gh(call: Call, arguments: Arguments) -> None:
    """The jq that is built into it can print the environment."""
    for word in arguments.innermost.values("-q", "--jq"):
        report_filter(call, word)


def post(call: Call, arguments: Arguments) -> None:
    name = arguments.name
    if name in ("gh gist create", "gh gist new", "gh gpg-key add", "gh ssh-key add"):
        for file in arguments.operands:
            report(call, Kind.READ, file)
    if name == "gh workflow run":
        _report_field_files(call, arguments.values("-F"))
    leaves_branch = name in ("gh pr close", "gh pr merge") and arguments.has("-d")
    if leaves_branch or (name == "gh issue develop" and arguments.has("-c")):
        call.changes_git(arguments.word, "push")
    if name == "gh pr update-branch" and any(word.value == "--rebase" for word in call.words):
        call.changes_git(arguments.word, "full")


def download(call: Call, arguments: Arguments) -> None:
    if not arguments.has("-O"):
        folders = arguments.values("-D") or [literal(".", arguments.word)]
        report(call, Kind.SOME_FILES, folders[-1])


def clone(call: Call, arguments: Arguments) -> None:
    own = arguments.operands[: arguments.separator]
    git, verb, end = (literal(text, arguments.word) for text in ("git", "clone", "--"))
    call.runs([git, verb, *arguments.operands[len(own) :], end, *own])


def _report_field_files(call: Call, fields: list[Word]) -> None:
    for field in fields:
        value = field.text.partition("=")[2]
        if value.startswith("@"):
            report(call, Kind.READ, literal(value[1:], field))


def _report_change(call: Call, arguments: Arguments) -> None:
    method = "".join(word.rough_text.upper() for word in arguments.values("-X")[-1:])
    fields = [word.rough_text for word in arguments.values("-f", "-F")]
    body = [*fields, call.stdin.rough_text if call.stdin else ""]
    for endpoint in arguments.operands:
        report_request(call, endpoint, method, body)


def _word_that_writes(arguments: Arguments) -> Word | None:
    """The word that makes an API call more than a read."""
    for header in arguments.values("-H"):
        if "method" in header.known_start.partition(":")[0].lower():
            return header
    if body := arguments.find("--input"):
        return body.word
    fields = arguments.values("-f", "-F")
    methods = arguments.values("-X")
    method = (methods[-1].value or "?").upper() if methods else "POST" if fields else "GET"
    endpoints = [word.text.lstrip("/") for word in arguments.operands]
    if endpoints == ["graphql"] and method in ("GET", "POST"):
        return next((field for field in fields if _may_mutate(field)), None)
    return None if method in ("GET", "HEAD") else (methods or fields)[-1]


def _may_mutate(field: Word) -> bool:
    """A document that starts with a query can run nothing else, unless an operation is named."""
    key, equals, text = field.known_start.partition("=")
    if not equals or key == "operationName":
        return True
    if key != "query" or text.lstrip().startswith(("query", "{")):
        return False
    return field.value is None or text.startswith("@") or "mutation" in text
