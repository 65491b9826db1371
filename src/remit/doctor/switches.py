"""Whatever switches hooks or Remit off without a word."""

import time
from collections.abc import Iterator

from remit.doctor.findings import Finding, fault, warning
from remit.doctor.setup import Setup, Source
from remit.ledger import project

_TRUE = ("1", "true", "yes", "on")
_ADMINISTRATOR = "Ask your administrator to roll out what `remit init --scope managed` prints."


def check_settings_files(setup: Setup) -> Iterator[Finding]:
    for source in setup.sources:
        if source.rejected_for:
            lost = ", and with it Remit's hook" if source.entries else ""
            text = f"Claude Code ignores all of {setup.shown(source.path)}{lost}"
            yield fault(f"{text}: {'; '.join(source.rejected_for)}.", "Mend that in the file.")


def check(setup: Setup) -> Iterator[Finding]:
    yield from _in_settings(setup)
    yield from _in_environment(setup)
    if until := project.paused_until(setup.locations.root):
        clock = time.strftime("%H:%M on %d %b", time.localtime(until))
        yield fault(f"Remit is paused until {clock}.", "Run `remit resume`.")


def _in_settings(setup: Setup) -> Iterator[Finding]:
    scopes = {source.scope for source in setup.registrations}
    disabled, source = setup.setting("disableAllHooks")
    if disabled and source and (source.scope == "managed" or "managed" not in scopes):
        yield fault(
            f"disableAllHooks in {setup.shown(source.path)} switches every hook off.",
            "Remove that key.",
        )
    only_managed, source = setup.setting("allowManagedHooksOnly")
    if only_managed and source and source.scope == "managed" and not _is_managed(setup):
        yield fault(
            f"allowManagedHooksOnly in {source.path} lets only managed hooks run.", _ADMINISTRATOR
        )
    locked, source = setup.setting("strictPluginOnlyCustomization")
    locks_hooks = locked is True or (isinstance(locked, list) and "hooks" in locked)
    if locks_hooks and source and source.scope == "managed" and not scopes & {"managed", "plugin"}:
        yield fault(
            f"strictPluginOnlyCustomization in {source.path} lets only plugins add hooks.",
            "Install Remit's plugin.",
        )


def _is_managed(setup: Setup) -> bool:
    """Whether managed settings register Remit, themselves or by enabling its plugin."""
    scopes = {source.scope for source in setup.registrations}
    return "managed" in scopes or ("plugin" in scopes and any(map(_enables_remit, setup.loaded)))


def _enables_remit(source: Source) -> bool:
    plugins = source.settings.get("enabledPlugins")
    if source.scope != "managed" or not isinstance(plugins, dict):
        return False
    return any(is_on and name.startswith("remit@") for name, is_on in plugins.items())


def _in_environment(setup: Setup) -> Iterator[Finding]:
    def removal(name: str) -> str:
        if source := setup.variable_source(name):
            return f'Remove it from "env" in {setup.shown(source.path)}.'
        return f"Run `unset {name}`, and remove it from your shell's profile."

    if setup.context.is_switched_off("REMIT"):
        yield fault("REMIT=off switches Remit off.", removal("REMIT"))
    for name in ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"):
        if setup.environment.get(name, "").strip().lower() in _TRUE:
            yield fault(f"{name} is set, so Claude Code runs no hooks.", removal(name))
    is_limited = setup.context.policy.main_role().is_restricted
    if is_limited and setup.context.is_switched_off("CLAUDE_ORCH_GUARD"):
        yield warning("CLAUDE_ORCH_GUARD=off lifts main's limits.", removal("CLAUDE_ORCH_GUARD"))
