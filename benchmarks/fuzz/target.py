"""What a target is, and the helpers that several share."""

import codecs
import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).parents[2] / "tests" / "data"


class Target(NamedTuple):
    check: Callable[[bytes], None]  # raises if the input shows a fault
    seeds: list[str]
    tokens: str = ""  # words worth inserting
    is_json: bool = False  # each line of an input is a JSON value


def text_of(data):
    return data.decode(errors="surrogateescape")


def json_lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def as_windows_saves(data):
    """With a byte-order mark and CRLF. An input that has either already is left alone."""
    if b"\r" in data or data.startswith(codecs.BOM_UTF8):
        return data
    return codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n")
