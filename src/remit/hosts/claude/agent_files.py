"""Reading definition files and `--agents`."""

import json
import os
import re
from collections.abc import Mapping
from functools import lru_cache

from msgspec import Struct

from remit.base.files import Fingerprint, fingerprint, read_text
from remit.hosts.common.frontmatter import FrontMatter, read_front_matter, tool_names, word
from remit.model.agents import Definition

_FRONT_MATTER_LIMIT = 1 << 20


class Candidate(Struct, frozen=True):
    definition: Definition
    is_loaded: bool  # by Claude Code


def in_file(path: str, prefix: str) -> list[Candidate]:
    """What one file defines. `prefix` is `plugin:` or `plugin:subfolder:`, else empty."""
    try:
        return _in_file(path, prefix, fingerprint([path]))
    except OSError:
        return []


def in_option(option: str, launch_folder: str) -> list[Candidate]:
    """What `--agents` defines: JSON, or the path of a file of it."""
    try:
        is_json = "{" in option
        agents = json.loads(option if is_json else read_text(os.path.join(launch_folder, option)))
    except (OSError, ValueError, RecursionError):
        return []
    entries = agents.items() if isinstance(agents, dict) else ()
    return [_candidate(name, values, None) for name, values in entries if isinstance(values, dict)]


def why_dropped(path: str) -> str | None:
    """None for a file that loads, and for one that is plainly no definition, such as a README."""
    try:
        with open(path, "rb") as file:
            data = file.read(_FRONT_MATTER_LIMIT)
    except OSError as error:
        return f"it cannot be read ({error.strerror})"
    if b"\0" in data[:8]:
        return "it is not saved as UTF-8"
    if data.startswith(b"---\r") and b"\n" not in data:
        return "its lines end in a carriage return alone"
    front = read_front_matter(data)
    if front.values or not front.is_sound:
        return _fault(front)
    if re.search(rb"^(?:name|description):", data[:1000], re.MULTILINE):
        return "its front matter must open with `---` on the very first line, and close with `---`"
    return None


def _fault(front: FrontMatter) -> str | None:
    if not front.is_sound:
        return "its front matter is not valid YAML"
    if not (name := word(front.values.get("name"))):
        return "it has no `name`"
    if not front.values.get("description"):
        return "it has no `description`"
    return "its `name` has a colon" if ":" in name else None


@lru_cache(maxsize=4096)
def _in_file(path: str, prefix: str, _version: Fingerprint) -> list[Candidate]:
    with open(path, "rb") as file:
        front = read_front_matter(file.read(_FRONT_MATTER_LIMIT))
    values = front.values
    name, stem = word(values.get("name")), os.path.basename(path).removesuffix(".md")
    if not prefix:
        return [_candidate(name, values, path, not _fault(front))] if name else []
    as_meant = _candidate(prefix + (name or stem), values, path, front.is_sound)
    if front.is_sound:
        return [as_meant]
    # A plugin's agent loads all the same, unpinned. Remit still honours the tools it meant.
    return [as_meant, _candidate(prefix + stem, {**values, "model": None, "effort": None}, path)]


def _candidate(
    name: str, values: Mapping[str, object], path: str | None, is_loaded: bool = True
) -> Candidate:
    model, effort = word(values.get("model")), word(values.get("effort"))
    return Candidate(Definition(name, model, effort, _can_edit(values), path), is_loaded)


def _can_edit(values: Mapping[str, object]) -> bool:
    granted = tool_names(values.get("tools", "*"))
    if "*" in granted:
        # Not NotebookEdit: whoever takes away Edit and Write means the agent to be a reader.
        granted = {"Edit", "Write"}
    granted -= tool_names(values.get("disallowedTools"))
    return not granted.isdisjoint(("Edit", "Write", "NotebookEdit"))
