"""Where Claude Code keeps a session's configuration."""

import re
from collections.abc import Mapping


def store_name(folder: str, environment: Mapping[str, str]) -> str:
    """That of the folder under `<config>/projects` in which a session started now keeps files."""
    chosen = environment.get("CLAUDE_CODE_PROJECT_DIR_NAME", "")
    is_used = environment.get("CLAUDE_CONFIG_DIR") and re.fullmatch(r"[A-Za-z0-9_-]+", chosen)
    return chosen if is_used else project_slug(folder)


def project_slug(folder: str) -> str:
    """The name of a project's folder under `<config>/projects`.

    Past 200 characters the host cuts it and adds a hash of its own, so compare by prefix there.
    """
    in_utf16_units = re.sub(r"[^\0-\uffff]", "--", folder)
    return re.sub(r"[^A-Za-z0-9]", "-", in_utf16_units)[:200]
