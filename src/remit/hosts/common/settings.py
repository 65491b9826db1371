"""Reading a client's JSON file."""

import json
from collections.abc import Callable

from remit.base.files import read_text
from remit.model.events import Json


def read_settings(path: str, cleaned: Callable[[str], str] = str) -> Json:
    """Empty for a file that the client would not use either."""
    try:
        settings = json.loads(cleaned(read_text(path)))
    except (OSError, ValueError, RecursionError):
        return {}
    return settings if isinstance(settings, dict) else {}
