"""The user's own `Bash(...)` deny rules, which a command must not escape through `remit run`."""

import re
from collections.abc import Iterator
from itertools import pairwise

from remit.base.globs import star_matches
from remit.hosts.common.payloads import table
from remit.model.commands import denies
from remit.model.effects import Step
from remit.model.events import Json


def rule_against(step: Step, settings: list[Json], home: str) -> str | None:
    if not step.words:
        return None
    # The host matches text, so a rule may also span a word's spaces, or a script's pipes.
    readings = [step.words, [part for word in step.words for part in _parts(word)]]
    readings += [_parts(word) for option, word in pairwise(step.words) if option in ("-c", "-lc")]
    for rule in _deny_rules(settings):
        tool, _, content = rule.strip().partition("(")
        content = content.removesuffix(")").strip()
        if star_matches(tool, "Bash") and (
            content in ("", "*")
            or any(denies(shape, words) for shape in _patterns(content, home) for words in readings)
        ):
            return rule
    return None


def _deny_rules(settings: list[Json]) -> Iterator[str]:
    for file in settings:
        if isinstance(rules := table(file, "permissions").get("deny"), list):
            yield from (rule for rule in rules if isinstance(rule, str))


def _patterns(content: str, home: str) -> set[tuple[str, ...]]:
    """A rule's words as it spells them, and as a program would get them."""
    spelled = re.sub(r"\\([()])", r"\1", re.sub(r":\*$", " *", content))
    plain = re.sub(r"""['"\\]""", "", spelled)
    expanded = plain.replace("$HOME", home).replace(" ~", " " + home)
    return {tuple(text.split()) for text in (spelled, plain, expanded) if text.strip()}


def _parts(word: str | None) -> list[str | None]:
    return [None] if word is None else [*word.split()]
