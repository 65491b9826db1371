"""What redirections read and write."""

import re

from remit.model.effects import Manner, Remote, Step, Write
from remit.programs.entries import Kind
from remit.programs.loopback import is_loopback
from remit.programs.value_kinds import report
from remit.programs.words import PIPE, UNKNOWN_PART, Found, Word
from remit.shell.expand.words import expand, scalar
from remit.shell.interpret.invocation import Invocation
from remit.shell.syntax.nodes import Redirection, Text

_SINKS = ("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2", "/dev/tty")
# Opening one of these for writing reopens whatever file the descriptor was only reading.
_DESCRIPTOR_PATHS = ("/dev/fd/", "/dev/stdin", "/proc/self/fd/")
_SOCKETS = ("/dev/tcp/", "/dev/udp/")


def redirect(run: Invocation, redirections: list[Redirection]) -> bool:
    """Report their effects. Returns whether one may fail, so that the command does not start."""
    may_fail = False
    inputs: list[Word | None] = []
    for redirection in redirections:
        operator, target = redirection.operator, redirection.target
        descriptor = redirection.descriptor or ("0" if operator[0] == "<" else "1")
        text = _here_text(run, redirection) if operator.startswith("<<") else None
        if text is None:
            for words in expand(run, [target]):
                may_fail |= not words
                for word in words:
                    may_fail |= _open(run, redirection, descriptor, word)
        if descriptor == "0":
            inputs.append(text)
        elif not (descriptor == "2" and target.literal == "/dev/null"):
            run.note_unknown_output()
    run.redirects_input = bool(inputs)
    # zsh joins all inputs, a pipe included, where bash takes the last.
    run.stdin = inputs[0] if len(inputs) == 1 and not run.analysis.is_piped else None
    return may_fail


def _here_text(run: Invocation, redirection: Redirection) -> Word:
    raw = redirection.target
    word = scalar(run, raw).word(raw.span) if raw.literal is None else Word(raw.literal, raw.span)
    word.outline = "".join(one.text if isinstance(one, Text) else UNKNOWN_PART for one in raw.parts)
    if redirection.operator == "<<<" and word.value is not None:
        word.value += "\n"
    return word


def _open(run: Invocation, redirection: Redirection, descriptor: str, word: Word) -> bool:
    """Returns whether it may fail."""
    operator, span = redirection.operator, redirection.span
    is_output = descriptor.lstrip("0") in ("1", "2")
    if operator == "<&" or (operator == ">&" and re.fullmatch(r"-|[0-9]+", word.text)):
        if is_output and word.value not in ("1", "2", "-"):
            reason = "points the output at a descriptor that may be an open file"
            run.doubt(span, reason, "Redirect to 1, 2 or /dev/null.")
        return word.value not in ("1", "2")
    if word.value in _SINKS or word.matches == (PIPE,):
        return word.value != "/dev/null"
    writes = operator != "<" or is_output  # after `1<file`, /dev/stdout is that file
    if word.known_start.startswith(_SOCKETS):
        host, _, port = word.text[len("/dev/tcp/") :].partition("/")
        change = "local" if is_loopback(host, port) else "write"
        run.report(Remote(change if writes or descriptor != "0" else "read", span=span))
    elif writes and word.known_start.startswith(_DESCRIPTOR_PATHS):
        run.report(Write(None, span=span))
    else:
        call = run.call([word], Step())
        if operator[0] == "<" and isinstance(word, Found):
            report(call, Kind.READ, word)
        elif operator[0] == "<":
            call.reads(word)
        if writes:
            call.writes(word, manner=Manner.AMENDS if ">>" in operator else Manner.REPLACES)
        for effect in call.step.effects:
            effect.span = span
            run.report(effect)
    return True
