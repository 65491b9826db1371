"""What one of `doctor`'s checks finds."""

from enum import StrEnum

from msgspec import Struct


class Level(StrEnum):
    OK = "ok"
    WARNING = "warning"  # the guard works, but perhaps not as the user wants
    FAULT = "fault"  # the guard does not do what the policy says
    HELD = "held"
    UNTESTED = "untested"
    BROKEN = "broken"


class Finding(Struct, frozen=True):
    level: Level
    text: str
    fix: str = ""

    def __str__(self) -> str:
        return f"{self.text} {self.fix}".strip()

    @property
    def is_fault(self) -> bool:
        return self.level in (Level.FAULT, Level.BROKEN)


def ok(text: str) -> Finding:
    return Finding(Level.OK, text)


def warning(text: str, fix: str) -> Finding:
    return Finding(Level.WARNING, text, fix)


def fault(text: str, fix: str) -> Finding:
    return Finding(Level.FAULT, text, fix)
