"""The values of parameters and substitutions."""

import re

from remit.base import globs, secrets
from remit.model.effects import ShowsEnvironment, Span
from remit.programs.words import PIPE
from remit.shell.expand.arithmetic import calculate
from remit.shell.expand.context import Context
from remit.shell.expand.pieces import Kind, Piece, joined
from remit.shell.expand.values import (
    EMPTY,
    INTEGER,
    NATURAL,
    UNKNOWN,
    Trait,
    Value,
    any_of,
    either,
    exactly,
    value_of,
)
from remit.shell.syntax.nodes import (
    EACH_ITEM,
    JOINED_ITEMS,
    ArithmeticExpansion,
    CommandSubstitution,
    Expansion,
    OpaqueExpansion,
    Parameter,
    Part,
    ProcessSubstitution,
    Text,
    is_name,
)

_PIPE = Value(Trait.NO_DASH | Trait.PLAIN | Trait.NON_EMPTY, "/", samples=(PIPE,))
_MAX_EDITED = 512  # characters, in `${a#b}` and `${a/b/c}`


def evaluate(context: Context, parts: list[Part], span: Span) -> list[Piece]:
    pieces = []
    for part in parts:
        if isinstance(part, Text):
            piece = Piece(Kind.QUOTED if part.quoted else Kind.BARE, exactly(part.text))
        else:
            piece = _substitute(context, part)
        context.spend(1 + len(piece.value.text) // 256 + len(piece.value.samples) // 8, span)
        pieces.append(piece)
    return pieces


def evaluate_arithmetic(
    context: Context, parts: list[Part], span: Span, *, index: bool = False
) -> Value:
    if parts in (EACH_ITEM, JOINED_ITEMS):
        return INTEGER
    values = [piece.value for piece in evaluate(context, parts, span)]
    return calculate(context, values, span, index=index)


def _substitute(context: Context, part: Expansion) -> Piece:
    before = context.world
    kind, value, may_fail = Kind.VARIABLE, UNKNOWN, False
    with context.analysis.allowance.nested(part.span):
        match part:
            case Parameter():
                value, may_fail = _parameter(context, part), _may_fail(part)
            case ArithmeticExpansion():
                value = evaluate_arithmetic(context, part.expression, part.span)
                may_fail = not value.known
            case CommandSubstitution():
                kind, value = Kind.OUTPUT, context.run_substitution(part)
            case ProcessSubstitution():
                context.run_substitution(part)
                kind, value = Kind.QUOTED, _PIPE
            case OpaqueExpansion():
                evaluate(context, part.inside, part.span)
                may_fail = True
    if may_fail:
        context.analysis.aborted += [before, context.world]
    if isinstance(part, Parameter | OpaqueExpansion) and part.spreads:
        return Piece(Kind.SPREAD, value if part.quoted else UNKNOWN)
    return Piece(Kind.QUOTED if part.quoted else kind, value if value.items is None else UNKNOWN)


def _may_fail(part: Parameter) -> bool:
    if not is_name(part.name):  # bash takes fewer forms of the special ones than zsh does
        is_malformed = len(part.name) > 1 and not part.name.isdigit()
        if is_malformed or part.subscript is not None or part.operator[:1] in ("^", ","):
            return True
    return part.has_index or part.operator in (":", "?", ":?")


def _parameter(context: Context, part: Parameter) -> Value:
    name, operator = part.name, part.operator
    value = _positional(context, name) if name.isdigit() else context.look_up(name)
    shows_text = not part.is_length and operator not in ("+", ":+")
    if shows_text and name not in context.world.variables and secrets.is_secret_variable(name):
        context.report(ShowsEnvironment(name, span=part.span))
    if part.subscript is not None and (part.subscript != EACH_ITEM or value.items is None):
        value = UNKNOWN  # bash counts from 0 and zsh from 1
    if operator == ":" or part.has_index:
        evaluate_arithmetic(context, part.subscript or [], part.span, index=True)
    if operator == ":":
        evaluate_arithmetic(context, part.operand, part.span, index=True)
        return UNKNOWN
    if not operator:
        return NATURAL if part.is_length else value
    with context.perhaps_skipped():
        operand = evaluate(context, part.operand, part.span)
    if operator[-1] in "-=+?":
        return _with_default(context, part, value, operand)
    if not value.known or len(value.text) > _MAX_EDITED:
        return UNKNOWN
    pattern = operand[0].bare_text if len(operand) == 1 else ""
    if operator[0] in "#%":
        context.spend(len(value.text) // 4, part.span)
        return _trimmed(value.text, operator, pattern)
    return _replaced(value.text, operator, pattern) if operator[0] == "/" else UNKNOWN


def _positional(context: Context, number: str) -> Value:
    if number == "0" or len(number) > 3:
        return context.world.variables.get(number, UNKNOWN)
    items, place = context.world.variables.get("@", UNKNOWN).items, int(number)
    if items is None or not place:
        return UNKNOWN
    if any(word.many for word in items[:place]):
        context.spend(sum(1 + len(word.matches) for word in items))
        return either(any_of(list(items)), EMPTY)
    return value_of(items[place - 1]) if place <= len(items) else EMPTY


def _with_default(context: Context, part: Parameter, value: Value, operand: list[Piece]) -> Value:
    """`${a-b}`, `${a=b}`, `${a+b}` and `${a?b}`, with or without a colon."""
    action, also_if_empty = part.operator[-1], part.operator[0] == ":"
    if action == "?":
        return value if value.items is None else UNKNOWN
    default = _default(part, operand)
    if value.has(Trait.NON_EMPTY):
        return default if action == "+" else value
    if action == "+":
        return either(default, EMPTY)
    result = default if value.known and also_if_empty else either(value, default)
    if action == "=" and is_name(part.name):
        context.assign(part.name, result, part.span)
    elif action == "=":
        context.doubt(part.span, "assigns to a special parameter")
    return result


def _default(part: Parameter, operand: list[Piece]) -> Value:
    """The operand's value, unless a shell may expand or split it further."""
    value = joined(operand)
    expands = value.text.startswith("=") or any(
        piece.kind is Kind.SPREAD or piece.value.text.startswith("~") for piece in operand
    )
    has_quotes = any(isinstance(each, Text) and each.quoted for each in part.operand)
    if value.is_empty and not part.quoted and any(piece.kind is Kind.QUOTED for piece in operand):
        return UNKNOWN  # the shells differ on whether `${a:-"$a"}` leaves an empty word
    is_pattern = re.search("[{|<]", value.text)  # in zsh, as `a|b` and `<1-9>` are
    stays_whole = part.quoted or (value.has(Trait.PLAIN) and not is_pattern)
    return value if stays_whole and not expands and not has_quotes else UNKNOWN


def _trimmed(text: str, operator: str, pattern: str) -> Value:
    """`${a#pattern}` and its like, for patterns that the two shells read alike."""
    if not re.fullmatch(r"[\w*./:, -]+", pattern):
        return UNKNOWN
    sizes = range(len(text) + 1)
    for size in reversed(sizes) if len(operator) == 2 else sizes:
        cut = size if operator[0] == "#" else len(text) - size
        removed, kept = (text[:cut], text[cut:]) if operator[0] == "#" else (text[cut:], text[:cut])
        if globs.star_matches(pattern, removed):
            return exactly(kept)
    return exactly(text)


def _replaced(text: str, operator: str, operand: str) -> Value:
    """`${a/old/new}` and `${a//old/new}`, for plain text."""
    old, _, new = operand.partition("/")
    if not old or len(new) > _MAX_EDITED or not re.fullmatch(r"[\w./ -]+", operand):
        return UNKNOWN
    return exactly(text.replace(old, new, 1 if operator == "/" else -1))
