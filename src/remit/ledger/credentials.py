"""Finding credentials in text: by the name before them, their place in a URL, or their shape."""

import re
from collections.abc import Iterator

from remit.base.secrets import is_secret_variable
from remit.model.effects import Span

_NAME_ENDINGS = (
    "authorization", "accesskey", "privatekey", "secretkey", "_pwd", "_pw", "_pat", "signature",
    "storepass", "accountkey",
)  # fmt: skip
_TOKEN_PREFIXES = (
    "AIza", "AKIA", "ASIA", "dckr_pat_", "dop_v1_", "eyJ", "gho_", "ghp_", "ghr_", "ghs_", "ghu_",
    "github_pat_", "glpat-", "gsk_", "hf_", "hvs.", "lin_api_", "npm_", "pypi-", "rk_live_", "SG.",
    "shpat_", "sk-", "sk_live_", "sk_test_", "whsec_", "xapp-", "xox", "ya29.",
)  # fmt: skip
_SHORTEST_TOKEN = 16
_COMMIT_LENGTH = 40


def _up_to(characters: str) -> str:
    """A pattern for all before the first of the characters that no backslash escapes."""
    return rf"(?s:\\.?|[^\\{characters}])*+"


_INSIDE = {quote: re.compile(_up_to(quote)) for quote in "'\""}
_QUOTED = "|".join(f"{quote}{inside.pattern}{quote}?" for quote, inside in _INSIDE.items())
_VALUE = re.compile(
    rf"""
    (?: (?i: basic | bearer | token ) [ ] | {_QUOTED} )?
    (?: \\[ ] | [^ \t\n&;|'"]
      | (?! . (?: [ ,)}}] | \Z ) ) (?: {_QUOTED} )  # but not a quote that closes an earlier one
      | (?!)  # or Python 3.11.2 keeps what a failed last round had matched
    )*+
    """,
    re.VERBOSE,
)
_ASSIGNMENT = re.compile(
    r"""
    (?P<quote> ['"] )? (?<! [\w-] ) (?P<name> [\w-]++ ) (?P<gap> [ \\'"\]]*+ )
    (?: : [ ]* | (?<= [ ] ) = [ ]* | = )
    """,
    re.VERBOSE | re.ASCII,
)
_MARKER = re.compile(
    r"(?:[Bb]earer |IDENTIFIED BY |identified by |PASSWORD |password (?='))"
    r"(?!in )"  # "sets PGPASSWORD in the environment"
)
_URL = re.compile("://(?=(" + _up_to(" \t\n'\"") + "))")
_TOKEN_RUN = re.compile(r"([\w.+/-]+)=*", re.ASCII)
_PATH_PART = re.compile(r"[^/]+")
# Names change to a capital or a digit between words; random text does so all the time.
_CHANGE = re.compile(r"(?<=\d)\D|(?<=\D)\d|(?<=[^A-Z])[A-Z]")


def find_credentials(text: str) -> Iterator[Span]:
    yield from _named_values(text)
    yield from _url_logins(text)
    yield from _tokens(text)
    for marker in _MARKER.finditer(text):
        yield from _value(text, marker.end())
    if (key := text.find("-----BEGIN")) >= 0:
        yield key, len(text)


def is_secret_name(name: str) -> bool:
    """Whether a variable, option, header or field of this name holds a credential."""
    name = name.rpartition(".")[2].replace("-", "_").lower()
    return is_secret_variable(name) or name.endswith(_NAME_ENDINGS) or name in ("pw", "pwd", "sig")


def is_variable(word: str) -> bool:
    """`$TOKEN` names a secret without showing it."""
    name = word.strip('"').removeprefix("$").strip("{}")
    return word.lstrip('"').startswith("$") and name.isidentifier() and name.isupper()


def _named_values(text: str) -> Iterator[Span]:
    """As in `TOKEN=x`, `?key=x`, `"password": "x"` and `Authorization: Basic x`."""
    for found in _ASSIGNMENT.finditer(text):
        if not is_secret_name(found["name"]):
            continue
        quote = found["quote"]
        if not quote or found["gap"].endswith(quote):
            yield from _value(text, found.end())
            continue
        value = _INSIDE[quote].match(text, found.end())  # the quotes hold both name and value
        if value and not is_variable(value[0].rpartition(" ")[2]):
            yield value.span()


def _value(text: str, start: int) -> Iterator[Span]:
    """One shell word, after the scheme if it is an HTTP credential."""
    value = _VALUE.match(text, start)
    if value and not is_variable(value[0]):
        yield value.span()


def _url_logins(text: str) -> Iterator[Span]:
    for url in _URL.finditer(text):
        start, rest = url.end(), url[1]
        host = rest.partition("/")[0]
        port = host.rpartition("]")[2].partition(":")[2]
        has_password = bool(port) and not port.isdigit()
        if "@" in host or ("@" in rest and has_password):
            yield start, start + (host if "@" in host else rest).rindex("@")
        elif has_password and rest.endswith("…"):  # clipped before its @
            yield url.span(1)


def _tokens(text: str) -> Iterator[Span]:
    for run in _TOKEN_RUN.finditer(text):
        if _is_base64(run[1].rstrip(".")):
            yield run.span()
        for word in _PATH_PART.finditer(text, *run.span(1)):
            if _is_token(word[0], is_clipped=text.startswith("…", word.end())):
                yield word.span()


def _is_token(word: str, is_clipped: bool) -> bool:
    if word.startswith(_TOKEN_PREFIXES) and (is_clipped or len(word) >= _SHORTEST_TOKEN):
        is_name = re.fullmatch(r"[a-z_-]{,32}", word)  # such as `npm_config_cache`
        return not is_name
    parts = re.split(r"[-_.]", word)
    return any(len(part) >= _SHORTEST_TOKEN and _looks_random(part) for part in parts)


def _is_base64(run: str) -> bool:
    """Unlike a path, it has about as many capitals as small letters."""
    if len(run) < 32 or run.startswith("/") or "." in run:
        return False
    capitals = sum(map(str.isupper, run))
    return len(run) * 0.3 <= capitals <= len(run) * 0.8 and len(_CHANGE.findall(run)) >= 4


def _looks_random(word: str) -> bool:
    if re.fullmatch(r"[0-9a-f]+", word):
        return len(word) >= 32 and len(word) != _COMMIT_LENGTH
    return len(_CHANGE.findall(word)) >= len(word) * 0.28
