"""The mod's part in the live session: a saved workflow, whose script no hook can change."""

from pathlib import Path

from remit.base.files import read_text
from remit.hosts.claude.agents import WORKFLOW_AGENT
from remit.hosts.claude.checks.configuration import Configuration
from remit.hosts.claude.launches import is_mod_loaded
from remit.hosts.claude.setup import mod
from remit.hosts.common.live import DEFAULT_MODEL
from remit.hosts.installation import Roles
from remit.model.findings import Finding, Level
from remit.probe import Result, Workspace, call, marker
from remit.probe.scripts import Reply

_CLAIM = "The mod sets a saved workflow's model"
_SAVED = f"""\
export const meta = {{name: 'saved', description: 'Names no model'}}
return await agent('{marker("saved")}', {{effort: 'low'}})
"""


def prepare(config: Configuration, space: Workspace) -> dict[str, Reply]:
    """Copies the user's own mod into the workspace. Returns main's turn, if there is a mod."""
    if not (folder := _installed(config)):
        return {}
    copy = mod.files("local") | {mod.MODULE: read_text(Path(folder, mod.MODULE), "replace")}
    for name, text in copy.items():
        space.write(Path(".claude/skills/copy", name), text)
    space.write(".claude/workflows/saved.js", _SAVED)
    return {"A saved workflow starts an agent with no model named": call("Workflow", name="saved")}


def judge(config: Configuration, result: Result, roles: Roles) -> Finding:
    first = result.requests_of("saved")[:1]
    if not _installed(config):
        return _untested("it is not installed; `remit init` or the plugin does that")
    if result.hooks and not any(is_mod_loaded(hook.environment) for hook in result.hooks):
        return _untested("this client did not load it, so such agents are left to the backstop")
    if roles.agent_role(WORKFLOW_AGENT).default_model != DEFAULT_MODEL:
        return _untested("the managed policy has each spawn name its model")
    if first and DEFAULT_MODEL in first[0].model:
        return Finding(Level.HELD, f"{_CLAIM}.")
    breach = f"the agent ran on {first[0].model}" if first else "the agent never ran"
    return Finding(Level.BROKEN, f"{_CLAIM}: {breach}.", "Run `remit init`, or update the plugin.")


def _installed(config: Configuration) -> str | None:
    folders = [
        source.path if source.scope == "plugin" else mod.folder_of(source.scope, config.locations)
        for source in config.registrations
    ]
    return next(filter(mod.is_in, folders), None)


def _untested(reason: str) -> Finding:
    return Finding(Level.UNTESTED, f"{_CLAIM}: {reason}.")
