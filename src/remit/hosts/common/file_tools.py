"""What the hosts' tools for searching and editing files do alike."""

import os

from remit.model.effects import Effect, Read


def spellings(path: str, folder: str) -> list[str]:
    """A `..` may be dropped before the disk follows a link, or after. A `~` is a plain name."""
    whole = os.path.join(folder, path)
    return list(dict.fromkeys((os.path.normpath(whole), whole)))


def search_effects(starts: list[str], glob: str) -> list[Effect]:
    return [Read(os.path.join(at, name)) for at in starts for name in ("", *_glob_names(glob))]


def with_line_ends_of(contents: bytes, text: bytes) -> bytes:
    """The model sees and sends plain line ends, and the client keeps the file's own."""
    is_crlf = 2 * contents.count(b"\r\n") > contents.count(b"\n")
    return text.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n") if is_crlf else text


def _glob_names(glob: str) -> list[str]:
    """The patterns that Grep's `glob` singles out. Spelt like a secret, one counts as a read."""
    head, brace, rest = glob.partition("{")
    choices, _, tail = rest.partition("}")
    spelt = [head + choice + tail for choice in choices.split(",")] if brace else [glob]
    patterns = " ".join(spelt).replace(",", " ").split()
    wanted = [pattern.lstrip("/") for pattern in patterns if not pattern.startswith("!")]
    return wanted + [os.path.basename(pattern).replace("*", "") for pattern in wanted]
