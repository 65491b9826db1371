"""The agent types that Copilot CLI offers: its own, and those of agent files."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from remit.hosts.common.frontmatter import Value, read_front_matter, tool_names, word
from remit.hosts.common.links import files_below
from remit.hosts.common.locations import project_folders
from remit.model.agents import Definition
from remit.model.locations import Locations

DEFAULT_AGENT = "general-purpose"

# The reviewers are given every tool, and are told by their prompt never to change code.
_BUILT_IN = (
    Definition("code-review", can_edit=False, built_in=True),
    Definition("explore", effort="low", can_edit=False, built_in=True),
    Definition(DEFAULT_AGENT, built_in=True),
    Definition("research", built_in=True),
    Definition("rubber-duck", built_in=True),
    Definition("security-review", can_edit=False, built_in=True),
    Definition("task", built_in=True),
)
_EDITING = {
    "apply_patch", "create", "createfile", "edit", "editfiles", "multiedit", "notebookedit",
    "write",
}  # fmt: skip
_FRONT_MATTER_LIMIT = 1 << 20


def all_definitions(locations: Locations, home: str) -> dict[str, Definition]:
    """By name. The first file of a name wins, and none replaces a type that is built in."""
    holders = [home]
    for folder in project_folders(locations):
        holders += [folder + "/.github", folder + "/.claude"]
    by_file: dict[str, Definition] = {}
    for holder in holders:
        for stem, definition in _in_folder(Path(holder, "agents")):
            by_file.setdefault(stem, definition)
    return {one.name: one for one in (*reversed(by_file.values()), *_BUILT_IN)}


def _in_folder(folder: Path) -> Iterator[tuple[str, Definition]]:
    for path in map(Path, files_below(str(folder), ".md")):
        stem = "--".join(path.relative_to(folder).parts).removesuffix(".md").removesuffix(".agent")
        with suppress(OSError), path.open("rb") as file:
            if values := read_front_matter(file.read(_FRONT_MATTER_LIMIT), "\n---").values:
                name = word(values.get("name")) or stem
                model, effort = _first(values.get("model")), word(values.get("reasoning-effort"))
                yield stem, Definition(name, model, effort, _can_edit(values), str(path))


def _first(choices: Value) -> str | None:
    return word(choices[0] if choices and isinstance(choices, list) else choices)


def _can_edit(values: dict[str, Value]) -> bool:
    """Copilot ignores `disallowedTools`, but a file means the same on every host."""
    granted, withheld = (
        {name.lower().partition("/")[0] for name in tool_names(listed)}
        for listed in (values.get("tools", "*"), values.get("disallowedTools"))
    )
    return not _EDITING.isdisjoint(({"edit", "write"} if "*" in granted else granted) - withheld)
