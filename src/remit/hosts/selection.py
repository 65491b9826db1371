"""Which hosts `init`, `uninstall` and `doctor` work on."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal

from remit.base.files import contents_of
from remit.hosts.claude.checks.inspection import ClaudeInspection
from remit.hosts.claude.setup.installation import ClaudeInstallation
from remit.hosts.codex.checks.inspection import CodexInspection
from remit.hosts.codex.setup.installation import CodexInstallation
from remit.hosts.common.hook_line import MARK_PREFIX
from remit.hosts.installation import Inspection, Installation
from remit.hosts.protocol import Host

HostName = Literal["claude", "codex"]  # each is also the name of that client's command
DEFAULT_HOST: HostName = "claude"

_Shell = Mapping[str, str]
_INSTALLATIONS: dict[str, Callable[[_Shell], Installation]] = {
    "claude": ClaudeInstallation,
    "codex": CodexInstallation,
}
_INSPECTIONS: dict[str, Callable[[_Shell, Path | None], Inspection]] = {
    "claude": ClaudeInspection,
    "codex": CodexInspection,
}


def select_installation(shell: _Shell, name: str = DEFAULT_HOST) -> Installation:
    return _INSTALLATIONS[name](shell)


def select_inspection(
    shell: _Shell, client: Path | None = None, name: str = DEFAULT_HOST
) -> Inspection:
    return _INSPECTIONS[name](shell, client)


def installation_of(host: Host) -> Installation:
    every = (make(host.environment) for make in _INSTALLATIONS.values())
    return next(one for one in every if one.host.traits == host.traits)


def hosts_in_use(shell: _Shell, client: Path | None = None) -> list[str]:
    """Those that have the hook, even in a broken file, or else the default. A client has one."""
    names = [name for name, make in _INSTALLATIONS.items() if _has_hook(make(shell))]
    names = names or [DEFAULT_HOST]
    if client is None:
        return names
    return [name for name in _INSTALLATIONS if client.name.startswith(name)] or names[:1]


def _has_hook(installation: Installation) -> bool:
    return bool(installation.plugin_removal()) or any(
        installation.is_registered_in(path) or MARK_PREFIX.encode() in contents_of(path)
        for path in installation.settings_files()
    )
