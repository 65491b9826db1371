"""Where teammates can get Remit: the git repository that this install came from."""

import json
import os
import re
import subprocess
from contextlib import suppress
from importlib import metadata
from urllib.parse import unquote, urlsplit

from remit.hosts.common.entries import entries_in
from remit.hosts.common.fallback import SOURCE_FORM, USUAL, Fallback
from remit.hosts.common.hook_line import fallback_of
from remit.model.events import Json

_SHORT_SSH = re.compile(r"([^/:]+):(?!//)/?(.*)")  # git@host:path


def fallback_for(scope: str, settings: Json, if_missing: str | None) -> Fallback:
    """What is neither chosen nor known stays as these settings have it."""
    if scope != "project":
        return USUAL
    present = fallback_of(entry.command for entry in entries_in(settings))
    denies = present.denies if if_missing is None else if_missing == "deny"
    return Fallback(denies, install_source() or present.source)


def install_source() -> str:
    """As `pipx install` takes it. Empty if it is not known, or of no use on another machine."""
    with suppress(metadata.PackageNotFoundError, OSError, ValueError, KeyError):
        record = json.loads(metadata.distribution("remit").read_text("direct_url.json") or "{}")
        url, checkout = record["url"], record.get("vcs_info", {})
        if "subdirectory" in record:
            return ""
        if url.startswith("file:"):
            return _shareable(_origin_of(unquote(urlsplit(url).path)))
        if checkout.get("vcs") == "git":
            return _shareable(url, checkout.get("requested_revision", ""))
    return ""


def _origin_of(clone: str) -> str:
    # The folder's own repository only: one that holds it is not Remit's.
    repository = os.path.join(clone, ".git")
    command = ["git", "--git-dir", repository, "config", "--local", "remote.origin.url"]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def _shareable(url: str, revision: str = "") -> str:
    """With no user, password or query, as the result is committed."""
    if short := _SHORT_SSH.fullmatch(url):
        url = f"ssh://{short[1]}/{short[2]}"
    parts = urlsplit(url)
    user = "git@" if (parts.scheme, parts.username) == ("ssh", "git") else ""
    host = parts.netloc.rpartition("@")[2]
    source = f"git+{parts.scheme}://{user}{host}{parts.path}" + (f"@{revision}" if revision else "")
    is_elsewhere = "." in host and not host.startswith("127.")  # not an alias in ~/.ssh/config
    return source if is_elsewhere and re.fullmatch(SOURCE_FORM, source) else ""
