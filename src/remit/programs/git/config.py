"""Reading git's config files, with all that they include."""

import os
import re
from collections.abc import Mapping

from remit.base.files import read_text
from remit.base.repository import Worktree

Settings = list[tuple[str, str]]  # keys and values

FALSE = ("", "0", "false", "no", "off")

_DEEPEST_INCLUDE = 10  # git's own limit
_ESCAPES = {"n": "\n", "t": "\t", "b": "\b", "\n": ""}
_ITEM = r"""(?x)
      \[ (?P<section> (?: " (?: \\. | [^"\n] )* "? | [^]"\n] )* )
    | (?P<name> [^\W\d_] (?: [^\W_] | - )* )
      (?P<rest> (?: " (?: \\\n | \\. | [^"\n] )* "? | \\\n | \\. | [^"\#;\n] )* )
    | [\#;] .*
"""


def read_settings(paths: list[str], home: str) -> Settings:
    """Every setting, in no order. A conditional include is always followed."""
    settings: Settings = []
    seen: set[str] = set()
    for _ in range(_DEEPEST_INCLUDE + 1):
        included = []
        for path in paths:
            if not os.path.isfile(path) or os.path.realpath(path) in seen:
                continue
            seen.add(os.path.realpath(path))
            try:
                found = parse_config(read_text(path, errors="surrogateescape"))
            except OSError:
                continue
            settings += found
            included += [
                expand_path(value, os.path.dirname(path), home)
                for key, value in found
                if key.startswith(("include.", "includeif.")) and key.endswith(".path")
            ]
        paths = included
    return settings


def repository_settings(found: Worktree, home: str) -> Settings:
    files = [found.common_folder + "/config", found.git_folder + "/config.worktree"]
    return read_settings(files, home)


def user_settings(environment: Mapping[str, str]) -> Settings:
    home = environment.get("HOME", "/")
    config = environment.get("XDG_CONFIG_HOME") or home + "/.config"
    return read_settings([home + "/.gitconfig", config + "/git/config"], home)


def expand_path(value: str, folder: str, home: str) -> str:
    spelled = home + value[1:] if value.startswith("~/") else os.path.expanduser(value)
    return os.path.join(folder, spelled)


def normal_key(key: str) -> str:
    """Only the middle part of a key is case-sensitive."""
    section, _, rest = key.partition(".")
    subsection, dot, name = rest.rpartition(".")
    return f"{section.lower()}.{subsection}{dot}{name.lower()}"


def parse_config(text: str) -> Settings:
    """A key with no value is "true". What git would refuse is read as well as it can be."""
    settings = []
    section = ""
    for item in re.finditer(_ITEM, text.replace("\r\n", "\n") + "\n"):
        if item["section"] is not None:
            section = re.sub(r'"((?:\\.|[^"])*)"?|[^"]+', _section_part, item["section"])
        elif item["name"]:
            rest = re.sub(r'(?s)\\(.)|"', _unescaped, item["rest"]).strip()
            value = rest[1:].lstrip() if rest.startswith("=") else "true"
            settings.append((normal_key(f"{section}.{item['name']}"), value))
    return settings


def _section_part(part: re.Match[str]) -> str:
    """`[Diff "A"]` is the section `diff.A`."""
    if part[1] is None:
        return "".join(part[0].split()).lower()
    return "." + re.sub(r"\\(.)", r"\1", part[1])


def _unescaped(mark: re.Match[str]) -> str:
    return _ESCAPES.get(mark[1], mark[1]) if mark[1] else ""
