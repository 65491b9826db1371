"""What the sandbox means for a decision: the line to run, and the rules that hold inside."""

from __future__ import annotations

from remit.rules.commands import denies
from remit.text import shell_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from remit.effects import Step
    from remit.policy.roles import Role


def host_rule_against(step: Step, settings: list[dict[str, Any]]) -> str | None:
    """The user's `Bash(...)` deny rule that a sandboxed step would otherwise escape."""
    for file in settings:
        for rule in file.get("permissions", {}).get("deny", []):
            pattern = rule.removeprefix("Bash(").removesuffix(")").replace(":*", " *").split()
            if rule.startswith("Bash(") and pattern and denies(tuple(pattern), step.words):
                return str(rule)
    return None


def prefix(role: Role, remit: str) -> str:
    """What to put before a command, for this role. `remit` is how to start Remit here."""
    return f"{remit} run --"


def advice(role: Role, command: str, steps: list[Step], remit: str) -> str:
    """One sentence with the exact line to run instead."""
    return (
        f"Run it where its writes cannot last: {prefix(role, remit)} bash -c {shell_word(command)}"
    )
