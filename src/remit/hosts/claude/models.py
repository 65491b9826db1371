"""Claude Code's names for models, and the settings that overrule a spawn's choice."""

from collections.abc import Mapping

from remit.hosts.claude.settings import settings_files
from remit.hosts.common.settings import read_settings
from remit.model import tiers
from remit.model.locations import Locations

FORCE = "CLAUDE_CODE_SUBAGENT_MODEL_FORCE"

# Some accounts get a dearer model for these, which is left to the backstop.
_ALIASES = {"best": "opus", "opusplan": "sonnet"}


def plain_name(model: str) -> str:
    """Without the suffix that asks for the long context."""
    return model.strip().lower().removesuffix("[1m]")


def tier_of(model: str, environment: Mapping[str, str]) -> str:
    """An id behind several aliases is of the lowest tier, since asking for that one gives it."""
    name = plain_name(model)
    for tier in tiers.MODELS if name else ():
        if plain_name(environment.get(f"ANTHROPIC_DEFAULT_{tier.upper()}_MODEL", "")) == name:
            own = tiers.rank("model", name)
            return tier if own is None else min(tier, tiers.MODELS[own], key=tiers.MODELS.index)
    return _ALIASES.get(name, "")


def is_forced(environment: Mapping[str, str]) -> bool:
    return environment.get(FORCE, "").strip().lower() in ("1", "true", "yes", "on")


def available_models(locations: Locations) -> list[str] | None:
    """None where no file limits them. A managed list stands alone, and the others add up."""
    lists: dict[bool, list[str]] = {}
    for scope, path in settings_files(locations):
        if isinstance(listed := read_settings(path).get("availableModels"), list):
            lists.setdefault(scope == "managed", []).extend(map(str, listed))
    return lists.get(True, lists.get(False))


def is_left_out(model: str, available: list[str], environment: Mapping[str, str]) -> bool:
    """Only when that is sure: which version an alias stands for cannot be known here."""

    def rank(name: str) -> int | None:
        return tiers.rank("model", tier_of(name, environment) or name)

    return rank(model) is not None and rank(model) not in map(rank, available)
