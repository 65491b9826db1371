"""Mods that can set a denial aside. Their code is read, never run."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from remit.base.files import contents_of, decode
from remit.base.text import quoted
from remit.hosts.claude.plugins import Plugin, session_mods
from remit.hosts.claude.wiring.sources import Sources
from remit.model.findings import Finding, Level

# At the first a mod has the last word. At the second it can answer in the hook's place.
_LAST_WORD, _HOOKS_PLACE = "tool.check", "classic.PreToolUse"
_LITERAL = re.compile(r"""["'`]([\w.]+)["'`]""")
_PATTERN = re.compile(r"""\bon\(\s*["'`]([!\w.*]+)""")  # a name, a glob, or `!` and either
# It gives that answer, and does not merely speak of it or compare with it.
_ALLOWS = re.compile(r"""(?<!==)(?<!== )["'`]allow["'`]|\ballow\s*:""")
_CODE = re.compile(r"(?<!\.d)(?<!\.test)\.[cm]?[jt]sx?$")
_NOT_CODE = {".claude-plugin", ".git", "node_modules"}


def check(config: Sources) -> Iterator[Finding]:
    yield from loaded(config)
    for mod in session_mods(config.locations.config):
        if found := _judge(mod, config):
            yield Finding(Level.WARNING, f"{found.text} It loads in one session only.", found.fix)


def loaded(config: Sources) -> list[Finding]:
    return [found for plugin in config.plugins if (found := _judge(plugin, config))]


def _judge(plugin: Plugin, config: Sources) -> Finding | None:
    """A fault if it passes calls whatever Remit said; a warning if it may well leave them alone."""
    if not plugin.is_mod or config.has_managed_hook:  # whose denials no mod can overrule
        return None
    code = "\n".join(_code_in(plugin.folder))
    literals, patterns = set(_LITERAL.findall(code)), _PATTERN.findall(code)
    allows = bool(_ALLOWS.search(code))
    # One that calls `next` may only watch, or only answer the client's questions for the user.
    defers = "next(" in code and (not allows or "ask" in literals)
    may_heed_denials = defers or re.search(r"\bdeny\b", code)
    # On a machine with managed settings the client shields all hooks, unless told otherwise.
    is_shielded = any(source.is_managed for source in config.loaded)
    for event in (_LAST_WORD, _HOOKS_PLACE):
        # A mod that listens to everything, and never allows, is a logger.
        if event in literals or (allows and any(_selects(one, event) for one in patterns)):
            is_blind = (allows or event == _HOOKS_PLACE) and not may_heed_denials
            return Finding(
                Level.FAULT if is_blind and not is_shielded else Level.WARNING,
                f"The mod {quoted(plugin.name)} in {config.shown(plugin.folder)} answers at "
                f"{event}, where it can overrule Remit's denials.",
                "Remove it, or have it call `next` first and pass on a `deny`.",
            )
    return None


def _selects(pattern: str, event: str) -> bool:
    return fnmatchcase(event, pattern.removeprefix("!")) != pattern.startswith("!")


def _code_in(top: str) -> Iterator[str]:
    for folder, children, names in os.walk(top):
        children[:] = set(children) - _NOT_CODE
        for path in (f"{folder}/{name}" for name in names if _CODE.search(name)):
            yield decode(contents_of(path), "replace") if os.path.isfile(path) else ""
