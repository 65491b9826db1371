"""Words, assignments, redirections and here-documents."""

import re

from msgspec import Struct

from remit.shell.syntax.expansions import ExpansionParser
from remit.shell.syntax.limits import Refusal
from remit.shell.syntax.nodes import Assignment, Part, RawWord, Redirection, Text
from remit.shell.syntax.scanner import WORD_ENDS, none_of

_LITERAL_QUOTES = re.compile(r"""'[^']*'|"[^"$`\\]*\"""")
_MAY_EXPAND = re.compile(r"[*?\[{]|[=:]~")
_LITERAL_WHEN_ALONE = ("[", "{}", "=", "==", "=~")
_ASSIGNMENT = re.compile(r"([A-Za-z_][A-Za-z0-9_]*)(?:\[([^=]*)\])?(\+?)=")
_REDIRECTION_OPERATOR = re.compile(r"<<[<-]?|&>>?|<[&>]|>[>&|]|[<>](?!\()")


class Heredoc(Struct):
    """A here-document whose body starts on the next line."""

    redirection: Redirection
    delimiter: str
    quoted: bool


class WordParser(ExpansionParser):
    # Each substitution has these of its own.
    pending_heredocs: list[Heredoc] = []
    had_heredoc: bool = False
    open_groups: int = 0
    in_substitution: bool = False

    def word(self) -> RawWord | None:
        start = self.at
        parts: list[Part] = []
        while True:
            if text := self.take(self.plain_text()):
                parts.append(Text(text))
            if self.sees("\\\n") and _ends_in_closer(text):
                self.doubt(start, "ends the command in zsh but not in bash", "Quote the brace.")
            is_extended_glob = self.sees("(") and text.endswith(("?", "*", "+", "@", "!"))
            if self.peek() in WORD_ENDS and not (is_extended_glob or self.sees("<(", ">(")):
                break
            if quotes := self.read(_LITERAL_QUOTES):
                parts.append(Text(quotes[1:-1], quoted=True))
            elif self.sees("'", '"') and self.text.find(self.peek(), self.at + 1) < 0:
                raise self.unclosed(self.at, self.peek())
            else:
                parts += self.special_parts()
        if not parts:
            return None
        if self.open_groups and _ends_in_closer(text):
            self.doubt(start, "closes the `{` group in zsh but not in bash", "Quote the brace.")
        self.spend(len(parts), start)
        return RawWord(parts, self.span(start), _literal(parts))

    def required_word(self, wanted: str = "") -> RawWord:
        if word := self.word():
            return word
        raise self.unexpected(wanted)

    def assignment(self) -> Assignment | None:
        """`NAME=value`, `NAME+=value`, `NAME[1]=value` or `NAME=(words)`, if one comes next."""
        start, found = self.at, _ASSIGNMENT.match(self.plain_text())
        if not found:
            return None
        name, index, plus = found.groups()
        if index is not None and not index.isdigit():
            return None
        self.take(found[0])
        elements = self._elements() if self.take("(") else None
        value = self.word() if elements is None else None
        if plus or index:
            self.doubt_if_posix(start)
        return Assignment(
            value.parts if value else [],
            self.span(start),
            name=name,
            appends=bool(plus),
            has_index=bool(index),
            elements=elements,
        )

    def _elements(self) -> list[RawWord]:
        elements = []
        self.skip_lines()
        while not self.take(")"):
            start, has_subscript = self.at, self.sees("[")
            elements.append(self.required_word(")"))
            if has_subscript:
                self.doubt(start, "has a subscript, which the shell evaluates as code")
            self.skip_lines()
        if self.peek() not in WORD_ENDS:
            raise self.unexpected()
        return elements

    def redirection(self) -> Redirection | None:
        """The redirection that comes next, if one does."""
        start, descriptor = self.at, self.plain_text()
        is_followed = self.text.startswith(("<", ">", "&>"), start + len(descriptor))
        if not is_followed or (descriptor and not _is_descriptor(descriptor)):
            return None
        self.take(descriptor)
        if descriptor and self.sees("&>"):
            self.doubt(start, advice="Put a space before `&>`.")
        elif operator := self.read(_REDIRECTION_OPERATOR):
            if len(descriptor) > 1:
                self.doubt(start, advice="Use a file descriptor from 0 to 9.")
            if operator[0] == "&":
                self.doubt_if_posix(start)
            return self._with_target(descriptor, operator, start)
        self.at = start
        return None

    def _with_target(self, descriptor: str, operator: str, start: int) -> Redirection:
        # zsh has a glob `<1-9>` and an operator `>!`.
        low, dash, high = self.plain_text().partition("-")
        is_range = operator == "<" and dash and (low + high + "0").isdigit()
        clobbers = ">" in operator and self.sees("!")
        self.skip_blanks()
        # bash takes the dash of `>&-` as a whole word, whatever follows it.
        closes = operator[-1] == "&" and self.sees("-")
        target_start, target = self.at, self.required_word()
        written = self.since(target_start)
        if (is_range and self.sees(">")) or clobbers or (closes and target.literal != "-"):
            self.doubt(start)
        if self.sees("<", ">") and written.isdigit():
            self.doubt(start, advice="Put a space between the redirections.")
        redirection = Redirection(descriptor, operator, target, self.span(start))
        if operator in ("<<", "<<-"):
            self._expect_heredoc(redirection, written)
        return redirection

    def _expect_heredoc(self, redirection: Redirection, written: str) -> None:
        target = redirection.target
        texts = [part for part in target.parts if isinstance(part, Text)]
        if len(texts) < len(target.parts) or "$'" in written or "\n" in written:
            reason = "is not a plain here-document delimiter"
            raise Refusal(reason, target.span, "Use a plain word such as 'EOF'.")
        delimiter = "".join(part.text for part in texts)
        quoted = any(part.quoted for part in texts)
        self.pending_heredocs.append(Heredoc(redirection, delimiter, quoted))
        self.had_heredoc = True
        redirection.target = RawWord([], target.span, "")

    def skip_lines(self) -> None:
        """Skip blanks and newlines, and read the here-documents that start after one."""
        self.skip_blanks()
        while self.take("\n"):
            pending, self.pending_heredocs = self.pending_heredocs, []
            for heredoc in pending:
                heredoc.redirection.target = self._heredoc_word(heredoc)
            self.skip_blanks()

    def _heredoc_word(self, heredoc: Heredoc) -> RawWord:
        start, body = self.at, self._heredoc_body(heredoc)
        if heredoc.quoted or not re.search(r"[$`\\]", body):
            return RawWord([Text(body, quoted=True)], self.span(start), body)
        return RawWord(self.inner(body, start).quoted_parts(""), self.span(start))

    def _heredoc_body(self, heredoc: Heredoc) -> str:
        delimiter, lines = heredoc.delimiter, []
        while not self.at_end:
            start, pieces = self.at, [self._line()]
            while not heredoc.quoted and _is_continued(pieces[-1]):
                pieces[-1:] = pieces[-1][:-1], self._line()
            whole = "".join(pieces)
            line = whole.lstrip("\t") if heredoc.redirection.operator == "<<-" else whole
            if len(pieces) > 1 and delimiter in (line, pieces[-1].lstrip("\t")):
                self.doubt(start, advice="Do not continue a line into the delimiter.")
            if line == delimiter:
                break
            if (
                self.in_substitution
                and line.startswith(delimiter)
                and ")" in line[len(delimiter) :]
            ):
                # Inside `$(...)`, bash ends the body at `EOF)`. zsh reads on, and most often fails.
                resume = start + len(whole) - len(line) + len(delimiter)
                self.spend(len(self.text) // 1000, start)
                if len(pieces) > 1 or delimiter in self.text[resume:]:
                    self.doubt(start, advice="Put the delimiter on a line of its own.")
                self.at = resume
                break
            lines.append(line + "\n")
        return "".join(lines)

    def _line(self) -> str:
        line = self.read(none_of("\n"))
        self.take("\n")
        return line


def _ends_in_closer(text: str) -> bool:
    return text.endswith("}") and text.count("}") > text.count("{")


def _is_continued(line: str) -> bool:
    return (len(line) - len(line.rstrip("\\"))) % 2 == 1


def _is_descriptor(text: str) -> bool:
    """A number, or `{name}`."""
    is_named = text[0] == "{" and text[-1] == "}" and text[1].isidentifier() and "," not in text
    return is_named or (text.isascii() and text.isdigit())


def _literal(parts: list[Part]) -> str | None:
    """The value of a word, if no expansion of either shell can touch it."""
    value = ""
    for part in parts:
        if not isinstance(part, Text):
            return None
        if not part.quoted:
            if part.text in _LITERAL_WHEN_ALONE:
                return part.text if len(parts) == 1 else None
            if _MAY_EXPAND.search(part.text) or (not value and part.text[0] in "~="):
                return None
        value += part.text
    return value
