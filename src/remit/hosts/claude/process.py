"""What can be learnt of the client process that runs the hook."""

import os
import re
from collections.abc import Mapping
from functools import cached_property

from msgspec import Struct

from remit.base import processes


class Launch(Struct, dict=True):
    """Where and how the client was started."""

    folder: str
    config_folder: str

    @cached_property
    def arguments(self) -> list[str]:
        return client_arguments(os.environ) if "CLAUDE_PID" in os.environ else []

    def values(self, option: str, several: bool = False) -> list[str]:
        """What the command line gives an option, which may take several words each time."""
        found, is_open = [], False
        for word in self.arguments:
            if word == "--":
                break
            if word.startswith("-"):
                name, equals, value = word.partition("=")
                is_open = word == option
                if equals and name == option:
                    found.append(value)
            elif is_open:
                found.append(word)
                is_open = several
        return found

    def uses(self, source: str) -> bool:
        """Whether `--setting-sources` leaves in `user`, `project` or `local`."""
        chosen = self.values("--setting-sources")
        return not chosen or source in chosen[-1].replace(" ", "").split(",")


def client_arguments(environment: Mapping[str, str]) -> list[str]:
    """The client's command line up to its prompt. Empty where it cannot be read."""
    pid = environment.get("CLAUDE_PID") or _starter(environment)
    arguments = processes.arguments(int(pid)) if pid.isdecimal() else []
    return arguments[: arguments.index("--")] if "--" in arguments else arguments


def _starter(environment: Mapping[str, str]) -> str:
    """An old client gives no process id. It is the hook's parent, or that of the hook's shell."""
    if not environment.get("AI_AGENT", "").endswith("_harness"):  # this is not a hook
        return ""
    parent = os.getppid()
    program, option, *_ = *processes.arguments(parent), "", ""
    is_shell = (os.path.basename(program), option) == ("sh", "-c")
    return str(processes.parent(parent) if is_shell else parent)


def client_version(environment: Mapping[str, str]) -> tuple[int, ...]:
    """From `AI_AGENT`, such as "claude-code_2-1-358_harness". Empty if it is not there."""
    found = re.search(r"claude\D*(\d+)\D+(\d+)\D+(\d+)", environment.get("AI_AGENT", ""))
    return tuple(map(int, found.groups())) if found else ()
