"""For `doctor`: whether Copilot CLI would run Remit's hook here. It skips one without a word."""

import os
import shutil
from collections.abc import Iterator, Mapping

from remit.base.paths import is_within
from remit.hosts.common.entries import entries_in
from remit.hosts.common.locations import project_folders
from remit.hosts.copilot.settings import SETTINGS_FILES, copilot_home, read_config, shared_settings
from remit.model.findings import Finding, ok, warning
from remit.model.locations import Locations


def check(locations: Locations, environment: Mapping[str, str]) -> Iterator[Finding]:
    home = copilot_home(locations, environment)
    if os.path.isdir(home) or shutil.which("copilot", path=environment.get("PATH", "")):
        guarded = ok("Copilot CLI trusts this folder, and so runs Remit's hook here.")
        yield from list(_obstacles(locations, home)) or [guarded]


def _obstacles(locations: Locations, home: str) -> Iterator[Finding]:
    top = project_folders(locations)[-1]
    if not _is_trusted(top, home):
        yield warning(
            "Copilot CLI does not trust this folder, and an untrusted folder runs no hooks.",
            "Start `copilot` here and trust the folder for future sessions, or give "
            "`copilot -p` the option --trust-folder.",
        )
    if not any(map(entries_in, shared_settings(locations))):
        yield warning(
            "Copilot CLI is unguarded here: of Claude Code's hooks it runs only those at the top "
            "of the repository.",
            f"Run `remit init` in {top}.",
        )
    for path in (f"{top}/.github/copilot/{name}" for name in SETTINGS_FILES):
        if read_config(path).get("disableAllHooks") is True:
            yield warning(
                f"Copilot CLI runs no hooks here: {locations.shown(path)} sets disableAllHooks.",
                "Remove that setting.",
            )


def _is_trusted(folder: str, home: str) -> bool:
    config = read_config(home + "/config.json")
    trusted = config.get("trustedFolders", config.get("trusted_folders"))
    return isinstance(trusted, list) and any(
        isinstance(one, str) and os.path.isabs(one) and is_within(os.path.realpath(one), folder)
        for one in trusted
    )
