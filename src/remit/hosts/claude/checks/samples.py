"""The made-up events on which the registered commands are tried."""

from collections.abc import Iterator, Mapping

from remit.hosts.claude.checks.configuration import Configuration
from remit.hosts.claude.events import TOOL_CALLS
from remit.hosts.claude.setup.trial import sample, sample_write
from remit.hosts.claude.wiring.sources import Source
from remit.hosts.claude.wiring.switches import MAIN_SWITCH
from remit.hosts.installation import Sample
from remit.model.events import Json

_OFF_SWITCHES = {"REMIT", MAIN_SWITCH}  # they have a check of their own


def samples(
    config: Configuration, source: Source, scratch: str, variables: Mapping[str, str]
) -> Iterator[Sample]:
    """An empty project shows that a command can deny at all; this one, that it reads its policy."""
    launch = config.locations.launch
    shell = {name: variables[name] for name in variables.keys() - _OFF_SWITCHES}
    empty = shell | {"CLAUDE_CONFIG_DIR": scratch + "/config", "CLAUDE_PROJECT_DIR": scratch}
    here = shell | {"XDG_CACHE_HOME": scratch + "/cache", "CLAUDE_PROJECT_DIR": launch}
    for entry in source.entries:
        command = config.pinned(entry.command, source)
        for name, payload in _payloads(entry.event, scratch).items():
            yield sample(name, command, payload, empty)
        if entry.event == "PreToolUse":
            yield sample("a subagent's Write in this project", command, sample_write(launch), here)


def _payloads(event: str, folder: str) -> dict[str, Json]:
    write = sample_write(folder) | {"hook_event_name": event}
    if event in ("PostToolUse", "PostToolUseFailure"):
        return {event: write}
    if event not in TOOL_CALLS:
        return {event: {key: value for key, value in write.items() if not key.startswith("tool")}}
    shell = {
        f"a subagent's `{line}`": write | {"tool_name": "Bash", "tool_input": {"command": line}}
        for line in ("echo x > f", "git log | head")
    }
    if event != "PreToolUse":
        return shell
    return {"a subagent's Write": write, "main's Write": sample_write(folder, None), **shell}
