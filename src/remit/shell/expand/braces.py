"""Brace expansion: `a{b,c}` and `{1..3}`."""

import re
from itertools import pairwise

from remit.model.effects import Span
from remit.shell.expand.context import Context
from remit.shell.expand.pieces import Kind, Piece, bare
from remit.shell.expand.values import UNKNOWN, Trait
from remit.shell.syntax.limits import MAX_DEPTH, Refusal
from remit.shell.syntax.nodes import Parameter, Part, RawWord, Text

MAX_WORDS = 10_000

Token = str | Piece  # unquoted text is a string, with each brace and comma on its own

_ANY_WORDS = Piece(Kind.SPREAD, UNKNOWN)
_LETTER_RANGE = re.compile(r"[a-z]\.\.[a-z]|[A-Z]\.\.[A-Z]")
_NUMBER_RANGE = re.compile(r"([0-9]{1,17})\.\.([0-9]{1,17})(?:\.\.([1-9][0-9]{0,16}))?")


class _ShellsDiffer(Exception):
    """bash and zsh may not expand the word alike."""


def expand_braces(context: Context, raw: RawWord, pieces: list[Piece]) -> list[list[Piece]]:
    tokens = _tokens(pieces)
    context.spend(len(tokens), raw.span)
    check_rereading(context, raw)
    try:
        results = _expand(context, tokens, raw.span, depth=0)
    except _ShellsDiffer:
        lead = tokens[0] if isinstance(tokens[0], str) and tokens[0] != "{" else ""
        return [[bare(lead.partition("~")[0]), _ANY_WORDS]]
    if results == [tokens]:
        return [pieces]
    if context.analysis.posix:
        context.doubt(raw.span, "is not expanded by a plain sh", "Use `bash -c`.")
    if any(_may_form_a_name(*pair) for pair in pairwise(raw.parts)):
        context.doubt(raw.span, "joins a `$` to what the braces yield", "Write `${name}`.")
    inside = tokens[tokens.index("{") : len(tokens) - tokens[::-1].index("}")]
    splitting = [piece for piece in pieces if _may_split_in_zsh(piece)]
    if any(piece.value.known or piece in inside for piece in splitting):
        return [[_ANY_WORDS]]  # zsh splits before it expands braces, and bash after
    return [_pieces(result) for result in results]


def _may_split_in_zsh(piece: Piece) -> bool:
    is_loose_output = piece.kind is Kind.OUTPUT and not piece.value.has(Trait.PLAIN)
    return is_loose_output or piece.kind is Kind.SPREAD


def unquoted_text(raw: RawWord) -> str:
    """The word's text, with a NUL for each part that is quoted or an expansion."""
    return "".join(
        part.text if isinstance(part, Text) and not part.quoted else "\0" for part in raw.parts
    )


def check_rereading(context: Context, raw: RawWord) -> None:
    """bash reads what braces yield as source text, where it may start a new expansion."""
    text = unquoted_text(raw)
    if any(_spans_punctuation(each.partition("}")[0]) for each in text.split("{")[1:]):
        reason = "is a range with a backslash and a backquote in it, which bash acts on"
        context.doubt(raw.span, reason, "Write `{A..Z} {a..z}`.")
    elif "$," in text or "$}" in text:
        context.doubt(raw.span, "joins a `$` to what the braces yield", "Put it in single quotes.")


def _spans_punctuation(text: str) -> bool:
    """As `Z..a` does."""
    ends = text.split("..")[:2]
    are_letters = len(ends) == 2 and all(len(end) == 1 and end.isalpha() for end in ends)
    return are_letters and ends[0].islower() != ends[1].islower()


def _may_form_a_name(part: Part, following: Part) -> bool:
    """bash expands braces first, so that `$a{b,c}` is `$ab $ac`."""
    match part, following:
        case Text("$", quoted=False) | Parameter(has_braces=False, quoted=False), Text(text):
            return text.startswith(("{", ",", "}"))
    return False


def _tokens(pieces: list[Piece]) -> list[Token]:
    tokens: list[Token] = []
    for piece in pieces:
        is_bare = piece.kind is Kind.BARE
        tokens += re.findall(r"[{,}]|[^{,}]+", piece.value.text) if is_bare else [piece]
    return tokens


def _pieces(tokens: list[Token]) -> list[Piece]:
    pieces: list[Piece] = []
    text = ""
    for token in tokens:
        if isinstance(token, str):
            text += token
        else:
            pieces += [bare(text), token] if text else [token]
            text = ""
    return [*pieces, bare(text)] if text else pieces


def _expand(context: Context, tokens: list[Token], span: Span, depth: int) -> list[list[Token]]:
    if depth > MAX_DEPTH:
        raise Refusal(f"has braces nested more than {MAX_DEPTH} levels deep", span)
    results: list[list[Token]] = [[]]
    at = 0
    while at < len(tokens):
        choices, at = [[tokens[at]]], at + 1
        if choices[0][0] == "{":
            alternatives, at = _alternatives(tokens, at)
            choices = _choices(context, alternatives, span, depth)
        elif choices[0][0] == "}" and "," in tokens[:at] and "{" in tokens[:at]:
            raise _ShellsDiffer  # bash may pair it with an earlier brace, as in `{a},b}`
        if len(results) * len(choices) > MAX_WORDS:
            raise _too_many(span)
        if len(choices) == 1:
            for result in results:
                result += choices[0]
        else:
            results = [result + choice for result in results for choice in choices]
        size = len(results) * (1 if len(choices) == 1 else len(results[0]))
        context.spend(size // 16 + (at // 64 if choices == [["}"]] else 0), span)
    return results


def _alternatives(tokens: list[Token], start: int) -> tuple[list[list[Token]], int]:
    """What stands between the commas of a pair of braces, and the place after them."""
    alternatives: list[list[Token]] = [[]]
    depth = 0
    for at in range(start, len(tokens)):
        token = tokens[at]
        if token == "}" and not depth:
            return alternatives, at + 1
        depth += (token == "{") - (token == "}")
        if token == "," and not depth:
            alternatives.append([])
        else:
            alternatives[-1].append(token)
    raise _ShellsDiffer


def _choices(
    context: Context, alternatives: list[list[Token]], span: Span, depth: int
) -> list[list[Token]]:
    if len(alternatives) > 1:
        return [
            each for tokens in alternatives for each in _expand(context, tokens, span, depth + 1)
        ]
    [inside] = alternatives
    texts = [token if isinstance(token, str) else token.value.text for token in inside]
    if len(inside) == 1 and isinstance(inside[0], str) and ".." in inside[0]:
        return [[text] for text in _sequence(inside[0], span)]
    unknown = any(not isinstance(token, str) and not token.value.known for token in inside)
    if ".." in "".join(texts) or "," in inside or unknown:  # zsh expands `{1..$n}`
        raise _ShellsDiffer
    return [["{", *inside, "}"]]


def _sequence(text: str, span: Span) -> list[str]:
    if _LETTER_RANGE.fullmatch(text):
        return [chr(code) for code in _between(ord(text[0]), ord(text[-1]), 1)]
    found = _NUMBER_RANGE.fullmatch(text)
    if not found:
        raise _ShellsDiffer
    first, last, step = found.groups("1")
    numbers = _between(int(first), int(last), int(step))
    if len(numbers) > MAX_WORDS:
        raise _too_many(span)
    width = next((len(end) for end in (first, last) if len(end) > 1 and end[0] == "0"), 0)
    if 0 < width < max(len(first), len(last)):
        raise _ShellsDiffer
    return [str(number).zfill(width) for number in numbers]


def _between(first: int, last: int, step: int) -> range:
    return range(first, last + 1, step) if first <= last else range(first, last - 1, -step)


def _too_many(span: Span) -> Refusal:
    return Refusal(f"expands to more than {MAX_WORDS:,} words", span, "Use a smaller range.")
