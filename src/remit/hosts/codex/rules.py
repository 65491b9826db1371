"""The user's own `forbidden` command rules, which a command must not escape through `remit run`."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path

import msgspec

from remit.model.commands import denies
from remit.model.effects import Step


def rule_against(step: Step, folders: list[str]) -> str | None:
    files = (file for folder in folders for file in Path(folder, "rules").glob("*.rules"))
    for prefix in (prefix for file in files for prefix in _forbidden(file)):
        if step.words and denies((*prefix, "*"), step.words):
            return f"forbidden: {' '.join(prefix)}"
    return None


def _forbidden(file: Path) -> Iterator[tuple[str, ...]]:
    """The file is Starlark, whose syntax is Python's. A rule that is computed is not followed."""
    calls = []
    with suppress(OSError, SyntaxError, ValueError):
        calls = [
            node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.Call)
        ]
    for call in calls:
        with suppress(KeyError, TypeError, ValueError):
            given = {keyword.arg: keyword.value for keyword in call.keywords}
            if ast.literal_eval(given["decision"]) == "forbidden":
                words = msgspec.convert(ast.literal_eval(given["pattern"]), list[str | list[str]])
                yield from product(*([word] if isinstance(word, str) else word for word in words))
