"""Claude Code as `Shells`: the env file, and what could keep its line from finding a command."""

import re
from collections.abc import Iterator, Mapping

from remit.base.files import read_text
from remit.base.text import quoted
from remit.hosts.claude import rewriters, shell_script
from remit.hosts.claude.live_transcripts import failed_calls
from remit.hosts.claude.matchers import matches
from remit.hosts.claude.plugins import loaded_plugins, session_settings
from remit.hosts.claude.process import Launch
from remit.hosts.common.hook_line import ENTRY_VARIABLE
from remit.hosts.common.payloads import table, text
from remit.model.events import CallFailed, Json, ToolCall
from remit.model.locations import Locations

_EXIT_CODE = re.compile(r"Exit code (\d+)")


class Shells:
    tested_versions: tuple[str, ...] = ("2.1.358",)

    signature = staticmethod(shell_script.signature)
    failed_calls = staticmethod(failed_calls)

    def __init__(self, locations: Locations, environment: Mapping[str, str]) -> None:
        self._where = locations
        self._environment = environment

    @property
    def client_process(self) -> int | None:
        pid = self._environment.get("CLAUDE_PID", "")
        return int(pid) if pid.isdecimal() else None

    def add_line(self, line: str) -> str | None:
        if not (path := self._environment.get("CLAUDE_ENV_FILE")):
            return None
        with open(path, "a", encoding="utf-8", errors="surrogateescape") as file:
            present = read_text(path, "surrogateescape")
            if line not in present:
                file.write("\n" * bool(present) + line + "\n")
        return path

    def obstacle(self) -> str | None:
        if self._environment.get("CLAUDE_CODE_SHELL_PREFIX"):
            return "CLAUDE_CODE_SHELL_PREFIX wraps every command"
        launch = Launch(self._where.launch, self._where.config)
        layers = session_settings(launch)
        switches = [table(layer, "sandbox").get("enabled") for layer in layers]
        if next((on for on in reversed(switches) if on is not None), False):
            return "Claude Code's own sandbox is on, and keeps Remit from its files"
        sources = [("", layer) for layer in layers]
        sources += [(plugin.folder, {"hooks": plugin.hooks}) for plugin in loaded_plugins(launch)]
        for source, settings in sources:
            for handler in _other_command_hooks(settings):
                if rewriters.may_rewrite(handler, source, self._where, self._environment):
                    return f"the hook {quoted(handler['command'])} may rewrite commands"
        return None

    def is_followed(self, call: ToolCall) -> bool:
        return call.name == "PreToolUse" and bool(call.id)

    def exit_code(self, event: CallFailed) -> int | None:
        found = _EXIT_CODE.match(event.error)
        return int(found[1]) if found else None

    def permission_rule(self, prefix: str) -> str:
        return f"Bash({prefix} *)"


def _other_command_hooks(settings: Json) -> Iterator[Json]:
    for matcher, handler in rewriters.handlers_before_calls(settings):
        is_for_commands = matches(matcher, "Bash") or matches(matcher, "Monitor")
        if is_for_commands and ENTRY_VARIABLE not in text(handler, "command"):
            yield handler
