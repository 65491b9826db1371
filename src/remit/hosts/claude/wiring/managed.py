"""The sources of managed settings that outrank the files. By default only the highest applies."""

import plistlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from xml.parsers.expat import ExpatError

from remit.base.files import contents_of
from remit.hosts.common.settings import read_settings
from remit.model.events import Json
from remit.model.locations import Locations

PROFILES = "/Library/Managed Preferences"
_PROFILE = "com.anthropic.claudecode.plist"
# With one of these the client asks no server for settings, and ignores its copy of them.
_OTHER_PROVIDERS = (
    "ANTHROPIC_BASE_URL", "CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_FOUNDRY",
    "CLAUDE_CODE_USE_VERTEX",
)  # fmt: skip


def above_the_files(where: Locations, shell: Mapping[str, str]) -> Iterator[tuple[str, Json]]:
    """An MDM profile, then the client's copy of the server's settings, if they set anything."""
    for folder in (f"{PROFILES}/{shell.get('USER', '')}", PROFILES):
        if settings := _read_profile(path := f"{folder}/{_PROFILE}"):
            yield path, settings
            break
    settings = read_settings(path := f"{where.config}/remote-settings.json")
    if settings and not any(map(shell.get, _OTHER_PROVIDERS)):
        yield path, settings


def roll_out_steps(where: Locations) -> list[str]:
    return [
        "Install Remit at this same path on each machine, and put the policy in "
        f"{where.managed_policy}.",
        "Put these hooks in the highest source of managed settings that you use: server-managed "
        f"settings, else your MDM profile, else {where.managed}/managed-settings.d/remit.json. "
        "Claude Code ignores the lower ones, unless the highest sets "
        '"managedSourcesBehavior": "merge". A policyHelper must print the hooks itself.',
        "On a user's machine, start a session, see that /status names that source, and run "
        "`remit doctor --live`.",
    ]


def _read_profile(path: str) -> Json:
    with suppress(ValueError, ExpatError):
        if isinstance(settings := plistlib.loads(contents_of(path)), dict):
            return settings
    return {}
