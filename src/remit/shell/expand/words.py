"""The order of expansion.

Parameters and substitutions are evaluated first, into pieces. Braces, tildes, splitting and globs
then work on the pieces, once by bash's rules and once by zsh's.
"""

import re

from remit.model.effects import Span
from remit.programs.words import UNKNOWN_PART, Word
from remit.shell.expand import braces, tildes
from remit.shell.expand.context import Context
from remit.shell.expand.globbing import first_wildcard, glob_word
from remit.shell.expand.pieces import Kind, Piece, joined
from remit.shell.expand.substitution import evaluate
from remit.shell.expand.values import (
    SOME_PATH,
    UNKNOWN,
    Trait,
    Value,
    concatenate,
    exactly,
    is_plain,
    plain_start,
)
from remit.shell.syntax.nodes import Assignment, Parameter, RawWord, Text

_UNSURE_GLOB = Piece(Kind.VARIABLE, UNKNOWN)  # bash versions differ on one with a backslash

Readings = list[list[Word]]  # the words as bash passes them and, if that differs, as zsh does


def expand(context: Context, raws: list[RawWord]) -> Readings:
    context.spend(len(raws))
    if all(raw.literal is not None for raw in raws):
        return [[Word(raw.literal, raw.span) for raw in raws]]
    bash: list[Word] = []
    zsh: list[Word] = []
    for raw in raws:
        readings = _readings(context, raw)
        context.spend(len(readings[0]), raw.span)
        bash += readings[0]
        zsh += readings[-1]
    return [bash] if bash == zsh else [bash, zsh]


def scalar(context: Context, raw: RawWord) -> Value:
    """The value of a word where nothing is split or globbed."""
    pieces = evaluate(context, raw.parts, raw.span)
    if _has_zsh_suffix(raw):
        return UNKNOWN
    if isinstance(raw, Assignment) and any(re.search(":[~=]", each.bare_text) for each in pieces):
        return UNKNOWN
    if tildes.names_a_program(pieces) or len(tildes.past_empty_text(pieces)) < len(pieces):
        return SOME_PATH
    return joined(tildes.with_home(context, pieces))


def assigned_value(context: Context, assignment: Assignment) -> Value:
    old = context.look_up(assignment.name)
    if assignment.elements is not None or assignment.has_index:
        context.analysis.arrays.add(assignment.name)
    if assignment.has_index:
        context.analysis.aborted.append(context.world)
    if assignment.elements is not None:
        readings = expand(context, assignment.elements)
        kept = old.items if assignment.appends else ()
        if kept is None or len(readings) > 1:
            return UNKNOWN
        context.spend(len(kept) // 16, assignment.span)
        return Value(items=(*kept, *readings[0]))
    value = scalar(context, assignment)
    if assignment.has_index or old.items is not None:
        return UNKNOWN
    return concatenate([old, value]) if assignment.appends else value


def _declaration(context: Context, assignment: Assignment) -> Word:
    """An operand of `export` or its like."""
    value = assigned_value(context, assignment)
    if "{" in braces.unquoted_text(assignment):
        braces.check_rereading(context, assignment)
        value = UNKNOWN  # bash expands braces here, though not in a plain assignment
    word = concatenate([exactly(assignment.name + "="), value]).word(assignment.span)
    context.declarations[word] = assignment.name, value
    return word


def _has_zsh_suffix(raw: RawWord) -> bool:
    return any(isinstance(part, Parameter) and part.has_zsh_suffix for part in raw.parts)


def _readings(context: Context, raw: RawWord) -> Readings:
    if raw.literal is not None:
        return [[Word(raw.literal, raw.span)]]
    if isinstance(raw, Assignment):
        return [[_declaration(context, raw)]]
    pieces = evaluate(context, raw.parts, raw.span)
    if len(pieces) == 1:
        kind, value = pieces[0]
        if kind is Kind.SPREAD and value.items is not None:
            return [list(value.items)]
        if not _has_zsh_suffix(raw) and (found := _found_paths(kind, value)):
            return [[found]]
    in_zsh = [pieces]
    if any("{" in piece.bare_text for piece in pieces):
        in_zsh = braces.expand_braces(context, raw, pieces)
    in_bash = [tildes.with_home_after_name(context, pieces)] if in_zsh == [pieces] else in_zsh
    bash = [word for each in in_bash for word in _words(context, each, raw.span, zsh=False)]
    if _has_zsh_suffix(raw):  # then only the text before the parameter is certain
        lead = pieces[:1] if isinstance(raw.parts[0], Text) and len(in_zsh) == 1 else []
        in_zsh = [[*lead, _unknown_rest(pieces, is_one_word=len(bash) == 1)]]
    zsh = [word for each in in_zsh for word in _zsh_words(context, each, raw.span)]
    return [bash] if list(map(_facts, bash)) == list(map(_facts, zsh)) else [bash, zsh]


def _found_paths(kind: Kind, value: Value) -> Word | None:
    """The paths that a search finds, where the expansion passes them on whole."""
    if kind is Kind.OUTPUT and value.listed_paths:
        return value.listed_paths()
    is_whole = kind is Kind.QUOTED or (kind is Kind.VARIABLE and value.has(Trait.NAMES))
    return value.origin if is_whole else None


def _unknown_rest(pieces: list[Piece], *, is_one_word: bool) -> Piece:
    if not is_one_word:
        return Piece(Kind.VARIABLE, UNKNOWN)
    is_quoted = all(kind in (Kind.BARE, Kind.QUOTED) for kind, _ in pieces)
    return Piece(Kind.QUOTED if is_quoted else Kind.VARIABLE, Value(Trait.PLAIN))


def _facts(word: Word) -> object:
    return word.value, word.prefix, word.many, word.may_be_option, word.pattern


def _zsh_words(context: Context, pieces: list[Piece], span: Span) -> list[Word]:
    if not pieces:  # an empty alternative in braces
        return [Word("", span)]
    pieces = tildes.past_empty_text(pieces)
    if tildes.names_a_program(pieces):
        return [Word(None, span, prefix="/" if joined(pieces).text[1:] else "")]  # or a lone `=`
    return _words(context, pieces, span, zsh=True)


def _words(context: Context, pieces: list[Piece], span: Span, *, zsh: bool) -> list[Word]:
    # bash may not split a word that goes on to a `$` which is only text, as in `$a$`.
    if not zsh and any("$" in piece.bare_text for piece in pieces[1:]):
        pieces = list(map(_unknown_unless_plain, pieces))
    fields = _split(context, tildes.with_home(context, pieces), span, zsh=zsh)
    return [_word(context, field, span) for field in fields]


def _unknown_unless_plain(piece: Piece) -> Piece:
    has_blanks = piece.may_split and not piece.value.has(Trait.PLAIN)
    return Piece(piece.kind, UNKNOWN) if has_blanks else piece


def _split(context: Context, pieces: list[Piece], span: Span, *, zsh: bool) -> list[list[Piece]]:
    """Split unquoted values into fields at blanks, where they are known."""
    fields: list[list[Piece]] = [[]]
    for piece in pieces:
        if not (piece.may_split and piece.value.known):
            fields[-1].append(piece)
            continue
        texts = [piece.value.text]
        if not zsh or piece.kind is Kind.OUTPUT:
            texts = re.split(r"[ \t\n]", piece.value.text)
            context.spend(len(texts), span)
        for at, text in enumerate(texts):
            if at:
                fields.append([])
            if "\\" in text and not zsh and not is_plain(text):
                fields[-1].append(_UNSURE_GLOB)
            elif text:
                fields[-1].append(Piece(Kind.QUOTED if zsh else Kind.BARE, exactly(text)))
    return [field for field in fields if field]


def _word(context: Context, field: list[Piece], span: Span) -> Word:
    whole, wildcard = joined(field), first_wildcard(field)
    word = whole.word(span)
    if whole.known:
        return word if wildcard is None else glob_word(context, field, wildcard, span)
    word.outline = "".join(value.text + UNKNOWN_PART * (not value.known) for _, value in field)
    last = field[-1].value
    if last.known and last.text.startswith("/") and wildcard is None:
        word.suffix = last.text
    unquoted = [piece.value for piece in field if piece.may_split]
    spreads = any(piece.kind is Kind.SPREAD for piece in field)
    splits_safely = Trait.PLAIN | Trait.DIGITS | Trait.NAMES
    if spreads or not all(value.traits & splits_safely for value in unquoted):
        word.many = word.may_be_option = True
        word.matches = () if spreads else word.matches
        word.prefix = plain_start(word.prefix)  # bash splits and globs the known start too
    elif unquoted:
        may_vanish = len(unquoted) == len(field) and not whole.has(Trait.NON_EMPTY)
        word.many = may_vanish or not all(value.has(Trait.PLAIN) for value in unquoted)
    if wildcard is not None:
        word.many, word.prefix, word.matches = True, word.prefix[:wildcard], ()
        word.may_be_option |= not word.prefix and _may_start_with_wildcard(field)
    return word


def _may_start_with_wildcard(field: list[Piece]) -> bool:
    first = next((piece for piece in field if piece.value.has(Trait.NON_EMPTY)), None)
    return first is None or first.bare_text.startswith(("*", "?", "["))
