"""The text that a database client is given to run."""

import re

from remit.programs.call import Call
from remit.programs.words import UNKNOWN_PART

# Strings and comments. One that is left open runs to the end, which keeps the search linear.
_NOT_CODE = r"""(?s)'[^']*'?|"[^"]*"?|(?<!\S)--[^\n]*|/\*.*?(?:\*/|\Z)"""


def input_texts(call: Call) -> list[str]:
    """Its here-document, and what is piped to it. Only that of `echo` and its like is known."""
    texts = [call.stdin.rough_text] if call.stdin else []
    for source in call.shell.sources():
        if source.words[0].value in ("echo", "printf"):
            texts += [
                word.rough_text for word in source.words[1:] if word.value not in ("-e", "-n")
            ]
        elif source.words != call.words:
            texts.append(source.stdin.rough_text if source.stdin else UNKNOWN_PART)
    return [text.replace("\\n", "\n") for text in texts]


def sql_code(text: str) -> str:
    """Without comments, and with each string left empty."""
    return re.sub(_NOT_CODE, lambda found: "''" if found[0][0] in "'\"" else " ", text)
