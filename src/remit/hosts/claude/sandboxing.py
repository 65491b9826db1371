"""What `remit run` needs to know about Claude Code."""

import os
from collections.abc import Mapping


def scratchpads(environment: Mapping[str, str]) -> list[str]:
    temps = (environment.get("CLAUDE_CODE_TMPDIR"), environment.get("TMPDIR"), "/tmp")
    return [f"{temp}/claude-{os.getuid()}" for temp in temps if temp]


def enclosing_sandbox(environment: Mapping[str, str]) -> str | None:
    """The name of the client's sandbox, if this process runs in it."""
    return "Claude Code's own sandbox" if environment.get("SANDBOX_RUNTIME") else None
