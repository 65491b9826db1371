"""The settings and variables that switch hooks off without a word."""

from collections.abc import Iterator

from remit.hosts.claude.wiring.sources import ASK_ADMINISTRATOR, Source, Sources
from remit.hosts.common.payloads import table
from remit.model.findings import Finding, fault, warning

MAIN_SWITCH = "CLAUDE_ORCH_GUARD"
_TRUE = ("1", "true", "yes", "on")
# Each with whether a hook in managed settings is known to run all the same.
_HOOKLESS = {
    "CLAUDE_CODE_SIMPLE": False,
    "CLAUDE_CODE_SAFE_MODE": True,
    "CLAUDE_CODE_RESTRICTED": True,
}


def check_files(config: Sources) -> Iterator[Finding]:
    for source in config.sources:
        if source.rejected_for:
            lost = ", and with it Remit's hook" if source.entries else ""
            text = f"Claude Code ignores all of {config.shown(source.path)}{lost}"
            yield fault(f"{text}: {'; '.join(source.rejected_for)}.", "Mend that in the file.")
    yield from _displaced(config)


def _displaced(config: Sources) -> Iterator[Finding]:
    in_force = config.has_managed_hook
    for source in config.sources:
        if source.displaced_by and not in_force and (source.entries or _enables_remit(source)):
            yield fault(
                f"The managed settings in {config.shown(source.displaced_by)} displace "
                f"{source.path}, and with it Remit's hook.",
                "Ask your administrator to move the hook to that source (the server's settings or "
                'the MDM profile), or to set "managedSourcesBehavior": "merge" there.',
            )
    helper, origin = config.setting("policyHelper")
    if helper and origin and origin.is_managed and in_force:
        yield warning(
            f"What the policyHelper in {origin.path} prints displaces the managed settings, and "
            "Remit cannot see that.",
            "`remit doctor --live` shows whether it prints Remit's hook too, as it must.",
        )


def check_settings(config: Sources) -> Iterator[Finding]:
    has_plugin = any(source.scope == "plugin" for source in config.registrations)
    disabled, source = config.setting("disableAllHooks")
    if disabled and source and (source.is_managed or not config.has_managed_hook):
        yield fault(
            f"disableAllHooks in {config.shown(source.path)} switches every hook off.",
            "Remove that key.",
        )
    if config.has_managed_hook:
        return
    only_managed, source = config.setting("allowManagedHooksOnly")
    is_plugin_managed = has_plugin and any(map(_enables_remit, config.loaded))
    if only_managed and source and source.is_managed and not is_plugin_managed:
        yield fault(
            f"allowManagedHooksOnly in {source.path} lets only managed hooks run.",
            ASK_ADMINISTRATOR,
        )
    locked, source = config.setting("strictPluginOnlyCustomization")
    locks_hooks = locked is True or (isinstance(locked, list) and "hooks" in locked)
    if locks_hooks and source and source.is_managed and not has_plugin:
        yield fault(
            f"strictPluginOnlyCustomization in {source.path} lets only plugins add hooks.",
            "Install Remit's plugin.",
        )


def _enables_remit(source: Source) -> bool:
    plugins = table(source.settings, "enabledPlugins") if source.is_managed else {}
    return any(is_on and name.startswith("remit@") for name, is_on in plugins.items())


def check_environment(config: Sources, is_main_limited: bool) -> Iterator[Finding]:
    def value(name: str) -> str:
        return config.environment.get(name, "").strip().lower()

    for name, spares_managed in _HOOKLESS.items():
        if value(name) in _TRUE and not (spares_managed and config.has_managed_hook):
            text = f"{name} is set, so Claude Code does not run the hook."
            yield fault(text, how_to_unset(config, name))
    if value(name := "CLAUDE_CODE_SHELL_PREFIX"):
        text = f"{name} wraps the hook too. If it prints anything, every denial is lost."
        yield warning(text, "Have it write only to stderr.")
    if is_main_limited and value(MAIN_SWITCH) == "off":
        yield warning(f"{MAIN_SWITCH}=off lifts main's limits.", how_to_unset(config, MAIN_SWITCH))


def how_to_unset(config: Sources, variable: str) -> str:
    for source in reversed(config.loaded):
        if variable in source.variables:
            return f'Remove it from "env" in {config.shown(source.path)}.'
    return f"Run `unset {variable}`, and remove it from your shell's profile."
