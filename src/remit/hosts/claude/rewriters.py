"""Where Claude Code's other hooks are, and whether they change the calls that Remit judges."""

from collections.abc import Mapping

from remit.hosts.common.rewriters import mentions_rewriting
from remit.model.events import Json
from remit.model.locations import Locations


def handlers_before_calls(
    settings: Json, event: str = "PreToolUse"
) -> list[tuple[str | None, Json]]:
    """Each with its matcher."""
    try:
        return [
            (group.get("matcher"), dict(handler))
            for group in settings["hooks"][event]
            for handler in group["hooks"]
        ]
    except (AttributeError, LookupError, TypeError, ValueError):  # none, or none that would load
        return []


def places(source: str, where: Locations) -> dict[str, str]:
    """The variables by which a hook's command finds its files."""
    return {"HOME": where.home, "CLAUDE_PROJECT_DIR": where.launch, "CLAUDE_PLUGIN_ROOT": source}


def may_rewrite(
    handler: Json, source: str, where: Locations, environment: Mapping[str, str]
) -> bool:
    return mentions_rewriting(handler, places(source, where), where.launch, environment)
