"""jq and yq: their filters cannot write, but can print the environment."""

import re
from collections.abc import Iterator

from remit.base import secrets
from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.entries import Kind
from remit.programs.value_kinds import report
from remit.programs.words import Word

_ENVIRONMENT = ("env", "$ENV", "strenv", "envsubst")
_TOKEN = re.compile(r"(?:[^\W\d]|\$)\w*|#.*|\S")
_REST_OF_STRING = re.compile(r'(?:[^"\\]|\\[^(])*(?:"|(?P<interpolation>\\\())')


def jq(call: Call, arguments: Arguments) -> None:
    files = list(arguments.operands)
    if files and not arguments.has("-f"):
        report_filter(call, files.pop(0))
    texts = arguments.find("--args", "--jsonargs")
    for file in files:
        if texts is None or file.span < texts.word.span:
            report(call, Kind.READ, file)


def yq(call: Call, arguments: Arguments) -> None:
    files = list(arguments.operands)
    if files and files[0].value in ("e", "eval", "ea", "eval-all"):
        del files[0]
    filters = arguments.values("--expression")
    if files and not filters and not files[0].matches and not call.is_file(files[0].value):
        filters = [files.pop(0)]
    for word in filters:
        report_filter(call, word)
    for file in files:
        report(call, Kind.EDIT if arguments.has("-i") else Kind.READ, file)


def report_filter(call: Call, word: Word) -> None:
    for variable in _variables_in(word.known_start):
        if variable is None or secrets.is_secret_variable(variable):
            call.prints_environment(word, variable)


def _variables_in(text: str) -> list[str | None]:
    """The environment variables that a filter uses; None for all of them."""
    tokens = ["", *_tokens(text), "", ""]
    variables: list[str | None] = []
    for index, token in enumerate(tokens):
        if token not in _ENVIRONMENT:
            continue
        if token != "$ENV" and (tokens[index - 1] in (".", "{") or tokens[index + 1] == ":"):
            continue
        mark, name = tokens[index + 1 : index + 3]
        variables.append(name if mark in (".", "(") and name.isidentifier() else None)
    return variables


def _tokens(text: str) -> Iterator[str]:
    """Names and marks outside strings, and inside their `\\(...)` parts."""
    is_interpolation: list[bool] = []  # for each open bracket
    at = 0
    while match := _TOKEN.search(text, at):
        token, at = match[0], match.end()
        if token[0] != "#":
            yield token
        elif token.endswith(("\\", "\\\r")):  # jq's versions differ on where this comment ends
            yield from _TOKEN.findall(text[at:].replace("#", " "))
            return
        if token == "(":
            is_interpolation.append(False)
        elif token == '"' or (token == ")" and is_interpolation and is_interpolation.pop()):
            if not (string := _REST_OF_STRING.match(text, at)):
                return
            at = string.end()
            if string["interpolation"]:
                is_interpolation.append(True)
