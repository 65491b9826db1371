"""Reading a client's JSON file."""

import json

from remit.base.files import read_text
from remit.model.events import Json


def read_settings(path: str) -> Json:
    """Empty for a file that the client would not use either."""
    try:
        settings = json.loads(read_text(path))
    except (OSError, ValueError, RecursionError):
        return {}
    return settings if isinstance(settings, dict) else {}
