"""Codex's models: their tiers, their efforts, and which of them a spawn can ask for."""

import re
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from remit.model.tiers import EFFORTS

CACHE_FILE = "models_cache.json"  # what the account is offered, in Codex's home

# By how `codex debug models` describes each family, and by the upgrades that it suggests.
_TIERS = {
    r"gpt-[\d.]+-luna": "haiku",  # fast and affordable
    r"gpt-[\d.]+-(sol|terra)|gpt-5\.5": "sonnet",  # for everyday work
    r"gpt-[\d.]+-astra|gpt-daybreak-.+": "opus",  # the most capable
}


class Level(Struct):
    effort: str


class Model(Struct):
    slug: str
    default_reasoning_level: str | None = None
    supported_reasoning_levels: list[Level] = []
    visibility: str = "list"
    priority: int = 0

    def nearest_effort(self, effort: str) -> str:
        """The highest that it has up to this one, since one that it lacks fails the spawn."""
        own = [level.effort for level in self.supported_reasoning_levels]
        if effort in own or not own:
            return effort
        lower = EFFORTS[: EFFORTS.index(effort_tier(effort)) + 1]
        return next((level for level in reversed(lower) if level in own), own[0])


class _Catalog(Struct):
    models: list[Model]


def _model(slug: str, default: str, top: str = "max") -> Model:
    return Model(slug, default, list(map(Level, EFFORTS[: EFFORTS.index(top) + 1])))


# Those that every client from 0.169 to 0.177 lists. The first of a tier is the one filled in.
BUNDLED = [
    _model("gpt-6-luna", "medium"),
    _model("gpt-6.1-sol", "low"),
    _model("gpt-6-astra", "low"),
    _model("gpt-6-sol", "medium"),
    _model("gpt-5.6-sol", "low"),
    _model("gpt-5.6-terra", "medium"),
    _model("gpt-5.6-luna", "medium"),
    _model("gpt-5.5", "medium", "xhigh"),
]


def tier_of(model: str) -> str:
    name = model.strip().lower().rpartition("/")[2]
    return next((tier for pattern, tier in _TIERS.items() if re.fullmatch(pattern, name)), "")


def effort_tier(effort: str) -> str:
    """Codex's ladder goes on at both ends, and new levels come at the top."""
    if not effort or effort in EFFORTS:
        return effort
    return EFFORTS[0] if effort in ("none", "minimal") else EFFORTS[-1]


def read_catalog(path: str) -> list[Model]:
    """Best first. Empty if the file cannot be read."""
    with suppress(OSError, ValueError, msgspec.DecodeError):
        found = msgspec.json.decode(Path(path).read_bytes(), type=_Catalog).models
        return sorted(found, key=lambda model: model.priority)
    return []
