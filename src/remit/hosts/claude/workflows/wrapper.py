"""Putting wrapper.js round a script's body, and taking it off again.

The head goes at the start of the body's first line and the rest on a new last line. So no line
moves, either in the file or in the host's error messages, which count from that first line.
A script is always unwrapped and wrapped afresh: what it says of itself is never trusted.
"""

import json
from pathlib import Path

from remit.base.files import read_text
from remit.hosts.claude.workflows.script import Script
from remit.hosts.claude.workflows.syntax import parts

HEAD = "/*remit*/return await(agent=>(async()=>{"
_BLANK = b"; \t\r\n"


def wrapped(script: Script, limits: dict[str, object]) -> str:
    """`limits` goes in as JSON, so none of its text can become code."""
    lines = read_text(Path(__file__).with_suffix(".js")).splitlines()
    code = " ".join(line for line in map(str.strip, lines) if not line.startswith("//"))
    source, end = script.syntax.source, script.meta.end_byte if script.meta else 0
    gap = len(source) - len(source[end:].lstrip(_BLANK))
    end = max(end, source.rfind(b"\n", end, gap) + 1)
    meta, body = _text(source[:end]), _text(source[end:])
    if not body:  # nothing to limit, and `meta` may end in a comment
        return meta
    given = json.dumps(limits, separators=(",", ":"), default=str)
    return f"{meta};{HEAD}{body}\n}})())({code}(agent,{given}));"


def unwrapped(script: Script) -> Script:
    """The script as its author wrote it, with any edits made since, inside the wrapper or not."""
    source, head = script.syntax.source, HEAD.encode()
    for statement in parts(script.syntax.root) if head in source else ():
        start = statement.start_byte - head.index(b"return")
        if start < 0 or not source.startswith(head, start):
            continue
        brace = start + len(head) - 1
        opening = script.syntax.root.descendant_for_byte_range(brace, brace + 1)
        if opening and (block := opening.parent):
            body = source[brace + 1 : block.end_byte - 1]
            rest = source[statement.end_byte :]
            body = body if rest.strip() else body.removesuffix(b"\n")
            is_first = not source[script.meta.end_byte if script.meta else 0 : start].strip(_BLANK)
            before = source[:start].removesuffix(b";") if is_first else source[:start]
            return Script(_text(before + body + rest))
    return script


def _text(source: bytes) -> str:
    return source.decode(errors="surrogatepass")
