"""The parts of a word: escapes, quotes, parameters, substitutions and arithmetic."""

import re
from abc import abstractmethod

from remit.shell.syntax.nodes import (
    EACH_ITEM,
    ArithmeticExpansion,
    CommandSubstitution,
    OpaqueExpansion,
    Parameter,
    Part,
    ProcessSubstitution,
    Script,
    Text,
)
from remit.shell.syntax.scanner import Scanner, none_of

_BARE_NAME = re.compile(r"[@*#?$!0-9-]|\w+", re.ASCII)
_BRACED_NAME = re.compile(r"\w+|[@*#?!-]|\$(?![({])", re.ASCII)
_OPERATOR = re.compile(r":[-=+?]|([#%/^,])\1?|[-=+?:]")
_STARTS_ZSH_PARAMETER = re.compile(r"[\w=~^+@*#?$!{-]")
_ZSH_MODIFIER = re.compile(r":[aAcefFghlPqQrstuwW&]")
_PARENTHESIS = re.compile(r"[()]")
_CHARACTER_CODE = re.compile(r"x[0-9a-fA-F]{0,2}|[0-7]{0,3}")
_ESCAPES = dict(zip("abeEfnrtv\\'\"", "\a\b\x1b\x1b\f\n\r\t\v\\'\"", strict=True))
_USE_A_VARIABLE = "Put the text in a variable of its own first."


class ExpansionParser(Scanner):
    @abstractmethod
    def whole_script(self) -> Script:
        """All of the text."""

    @abstractmethod
    def substituted_script(self) -> Script:
        """The rest of `$(...)`, `<(...)` or `>(...)`."""

    def special_parts(self) -> list[Part]:
        """What starts here with a backslash, a double quote or an expansion."""
        if self.take_continuation():
            return []
        if self.take("\\"):
            escaped = self.take(self.peek())
            if not escaped:
                self.doubt(self.at - 1, advice="Remove the backslash at the end.")
            return [Text(escaped or "\\", quoted=True)]
        if self.take('"'):
            return self.quoted_parts('"')
        return [self._expansion(quoted=False)]

    def quoted_parts(self, closer: str) -> list[Part]:
        """The inside of double quotes or, with no `closer`, of a here-document."""
        start, special = self.at - 1, "$`\\" + closer
        parts: list[Part] = []
        text = self.read(none_of(special))
        while self.peek() != closer:
            if self.at_end:
                raise self.unclosed(start, closer)
            if self.take("\\"):
                text += "" if self.take("\n") else self.take(*special) or "\\"
            elif self.sees("$") and self.peek(2)[1:] in (closer, " ", "|", ")", "/"):
                text += self.take("$")
            else:
                if text:
                    parts.append(Text(text, quoted=True))
                parts.append(self._expansion(quoted=True))
                text = ""
            text += self.read(none_of(special))
        self.take(closer)
        return [*parts, Text(text, quoted=True)] if text or not parts else parts

    def _expansion(self, *, quoted: bool) -> Part:
        """What starts here with `$`, a backtick, `<(`, `>(` or the `(` of an extended glob."""
        start = self.at
        self.spend(1, start, start + 2)
        with self.allowance.nested(self.span(start, start + 2)):
            if self.take("`"):
                return self._backticks(start, quoted)
            if opener := self.take("<(", ">("):
                script, is_output = self.substituted_script(), opener == ">("
                if not script:
                    self.doubt(start, advice="Use /dev/null.")  # bash leaves no word for it
                return ProcessSubstitution(script, is_output, quoted=quoted, span=self.span(start))
            if self.take("("):
                inside = self.balanced("(", ")")
                reason = "is an extended glob, which can run code in zsh"
                self.doubt(start - 1, reason, "Use `find`.")
                return OpaqueExpansion(inside, quoted=quoted, span=self.span(start))
            self.take("$")
            while self.take("\\\n"):
                self.doubt(start, "is split by a line continuation")
            return self._after_dollar(start, quoted)

    def _after_dollar(self, start: int, quoted: bool) -> Part:
        if self.sees_arithmetic():
            return ArithmeticExpansion(self.arithmetic(), quoted=quoted, span=self.span(start))
        if self.take("("):
            script = self.substituted_script()
            return CommandSubstitution(script, quoted=quoted, span=self.span(start))
        if self.take("["):
            expression = self.balanced("[", "]", quoted=True)
            self.doubt_if_posix(start)
            return ArithmeticExpansion(expression, quoted=quoted, span=self.span(start))
        if self.take("{"):
            return self._braced_parameter(start, quoted)
        if name := self.read(_BARE_NAME):
            parameter = Parameter(name, has_braces=False, quoted=quoted, span=self.span(start))
            parameter.has_zsh_suffix = self._check_zsh_suffix(name, start)
            return parameter
        if not quoted and self.take("'"):
            text = self._ansi_text()
            self.doubt_if_posix(start)
            opaque = OpaqueExpansion(quoted=True, span=self.span(start))
            return opaque if text is None else Text(text, quoted=True)
        inside = []
        if not quoted and self.take('"'):
            inside = self.quoted_parts('"')
            self.doubt(start, advice="Remove the `$`, or quote it.")  # only zsh keeps it
        elif self.take("=", "~", "^", "+") or self.peek().isalnum():
            # Only zsh has these flags of a parameter, and names with letters beyond ASCII.
            if self.match(_STARTS_ZSH_PARAMETER):
                self.doubt(start, advice="Put the `$` in single quotes.")
        else:
            return Text("$", quoted)
        return OpaqueExpansion(inside, quoted=quoted, span=self.span(start))

    def _check_zsh_suffix(self, name: str, start: int) -> bool:
        """Whether zsh reads on past the name, as in `$a[1]`, `$a:h` and `$10`."""
        ahead, use_braces = self.peek(24), f"Write `${{{name}}}`."
        if self.sees("["):
            if not re.match(r"\[[0-9,@*-]*\]", ahead):
                self.doubt(start, "takes a subscript in zsh", use_braces)
            return True
        if self.match(_ZSH_MODIFIER):
            if not {"F", "s", "S"}.isdisjoint(ahead[1:3]) and ahead[2:3] in "F:[({":
                self.doubt(start, advice=use_braces)
            return True
        if name == "#" and self.match(_STARTS_ZSH_PARAMETER):  # `$#a` is a length in zsh
            self.doubt(start)
            return False
        if self.sees("\\\n") and ahead[2:3] not in " \t\n":
            self.doubt(start, "is split by a line continuation")
        return ahead[:1].isalnum() and (name.isdigit() or not ahead[0].isascii())

    def _braced_parameter(self, start: int, quoted: bool) -> Parameter | OpaqueExpansion:
        prefix = "" if self.sees("#}", "!}") else self.take("#", "!")
        name = self.read(_BRACED_NAME)
        subscript = self.balanced("[", "]", quoted=True) if name and self.take("[") else None
        operator = self.read(_OPERATOR)
        is_understood = name and (self.sees("}") or operator)
        operand = self._operand(start, quoted)
        if quoted and operator.endswith(("-", "=", "+", "?")) and _relies_on_its_quotes(operand):
            self.doubt(start, advice=_USE_A_VARIABLE)
        span = self.span(start)
        if is_understood and (not prefix or (prefix == "#" and not operator)):
            is_length = prefix == "#"
            return Parameter(
                name, subscript, operator, operand, is_length, quoted=quoted, span=span
            )
        lists_indexes = prefix == "!" and subscript == EACH_ITEM and not (operator or operand)
        if not lists_indexes:
            self.doubt(start, "is a form of expansion that can run code", "Use a plain `$name`.")
        spreads = name == "@" or subscript == EACH_ITEM
        return OpaqueExpansion(operand, spreads, quoted=quoted, span=span)

    def _operand(self, start: int, quoted: bool) -> list[Part]:
        """Up to the `}`. The shells disagree on braces and on single quotes in there."""
        parts: list[Part] = []
        is_doubtful = False
        while not self.take("}"):
            if text := self._read_until("}{('\"\\$`"):
                parts.append(Text(text))
            elif self.at_end:
                raise self.unclosed(start, "}")
            elif self.sees("{", "(") or (quoted and self.sees("'")):
                is_plain = quoted and self.sees("(") and self.text[self.at - 1] not in "<>="
                is_doubtful = is_doubtful or not is_plain
                parts.append(Text(self.take(self.peek())))
            else:
                parts += self._nested_parts(quoted)
        if is_doubtful:
            self.doubt(start, advice=_USE_A_VARIABLE)
        return parts

    def _read_until(self, stops: str) -> str:
        start, text = self.at, self.read(none_of(stops))
        self.spend(1, start)
        return text

    def _nested_parts(self, quoted: bool) -> list[Part]:
        start = self.at
        if self.sees("$", "`"):
            return [self._expansion(quoted=quoted)]
        if not self.take("'"):
            return self.special_parts()
        text = self._read_until("'")
        if not self.take("'"):
            raise self.unclosed(start, "'")
        return [Text(text, quoted=True)]

    def balanced(self, opener: str, closer: str, *, quoted: bool = False) -> list[Part]:
        """Up to the `closer` that matches the `opener` just taken.

        Where the text is `quoted`, as arithmetic is, single quotes hide no expansion.
        """
        start, depth = self.at - 1, 1
        parts: list[Part] = []
        while True:
            if text := self._read_until(opener + closer + ('"\\$`' if quoted else "'\"\\$`")):
                parts.append(Text(text))
            if self.at_end:
                raise self.unclosed(start, closer)
            if bracket := self.take(opener, closer):
                depth += 1 if bracket == opener else -1
                if not depth:
                    return parts
                parts.append(Text(bracket))
            else:
                parts += self._nested_parts(quoted)

    def sees_arithmetic(self) -> bool:
        """Whether a `((` here is closed by `))`, and so does not open two subshells."""
        if not self.sees("(("):
            return False
        depth, end = 0, len(self.text) - 1
        for found in _PARENTHESIS.finditer(self.text, self.at + 1):
            depth += 1 if found[0] == "(" else -1
            if not depth:
                end = found.start()
                break
        self.spend((end - self.at) // 16, self.at, end)
        if self.text.startswith("))", end):
            return True
        if re.search(r"""['"\\#`]""", self.text[self.at : end + 2]):
            self.doubt(self.at, "may be arithmetic or a subshell", "Put a space between the `((`.")
        return False

    def arithmetic(self) -> list[Part]:
        self.take("((")
        parts = self.balanced("(", ")", quoted=True)
        if not self.take(")"):
            raise self.unexpected("))")
        return parts

    def _backticks(self, start: int, quoted: bool) -> CommandSubstitution:
        escapable = '`$\\"' if quoted else "`$\\"
        text = self._read_until("`\\")
        while not self.take("`"):
            if not self.take("\\"):
                raise self.unclosed(start, "backtick")
            # zsh loses the operator of `a<\$b`, and takes its target for an argument.
            redirects = text.rstrip("0123456789-").endswith(("<", ">"))
            if (quoted and self.sees('"')) or (redirects and self.sees(*escapable)):
                self.doubt(start, advice="Use `$(...)` instead of backticks.")
            if not self.take("\n"):
                text += self.take(*escapable) or "\\"
            text += self._read_until("`\\")
        script = self.inner(text, start).whole_script()
        return CommandSubstitution(script, quoted=quoted, span=self.span(start))

    def _ansi_text(self) -> str | None:
        """The value of `$'...'`, or None if it has an escape on which the shells may disagree."""
        start = self.at - 2
        pieces: list[str | None] = [self._read_until("'\\")]
        while not self.take("'"):
            if not self.take("\\") or self.at_end:
                raise self.unclosed(start, "'")
            pieces += self._ansi_escape(), self._read_until("'\\")
        return None if None in pieces else "".join(filter(None, pieces))

    def _ansi_escape(self) -> str | None:
        if letter := self.take(*_ESCAPES):
            return _ESCAPES[letter]
        digits = self.read(_CHARACTER_CODE)
        code = int(digits.removeprefix("x") or "0", 16 if digits.startswith("x") else 8)
        return chr(code) if 0 < code < 128 else None


def _relies_on_its_quotes(default: list[Part]) -> bool:
    """Bash first drops the inner quotes of `"${x:-...}"`: `"$a"b` is `$ab`, and `"$"(cmd)` runs."""
    outline = ""
    for part in default:
        is_bare = isinstance(part, Parameter) and not part.has_braces
        outline += part.text if isinstance(part, Text) else "\0" if is_bare else "."
    return bool(re.search(r"\\|\$\S|\0\w", outline))
