"""`remit init`."""

import compileall
import os
import sys
from py_compile import PycInvalidationMode
from typing import Annotated, Literal

import typer

from remit.base import folders, git_ignore
from remit.base.edits import Edit
from remit.base.errors import RemitError
from remit.base.files import read_text
from remit.base.text import printable, quoted
from remit.cli.init_report import conclude, look_ahead, shown
from remit.cli.output import console, errors, print_json, warn
from remit.doctor.setup import trial_context
from remit.guards.context import Context
from remit.guards.notices import vanished
from remit.hosts.installation import Installation
from remit.hosts.protocol import Host
from remit.hosts.selection import DEFAULT_HOST, HostName, select_installation
from remit.ledger import project
from remit.model.locations import PROJECT_POLICIES, Locations
from remit.policy.layers import parse_layer
from remit.policy.presets import PRESETS, preset_text
from remit.policy.resolution import Policy


def init(
    preset: Annotated[
        str | None,
        typer.Option(
            metavar="|".join(PRESETS),
            help=f"The policy to start from, if there is none. Default: {PRESETS[0]}.",
            autocompletion=lambda: PRESETS,
        ),
    ] = None,
    scope: Annotated[
        Literal["local", "project", "user", "managed"] | None,
        typer.Option(
            help="local: you, here. project: everyone, here. user: you, everywhere. "
            "managed: only print the settings for a company roll-out. "
            "Default: where an earlier release is registered, else local (on Codex, project)."
        ),
    ] = None,
    host: Annotated[HostName, typer.Option(help="The client to register it with.")] = DEFAULT_HOST,
    if_missing: Annotated[
        Literal["deny", "warn"] | None,
        typer.Option(
            help="At project scope, for a teammate who lacks Remit: deny subagents, or only warn. "
            "Default: as already registered, else deny."
        ),
    ] = None,
    audit: Annotated[
        bool, typer.Option("--audit", help="Start with a policy that logs and denies nothing.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the policy, and keep the old one beside it.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the changes and make none.")
    ] = False,
) -> None:
    """Write a policy if there is none, register the hook, and show that it denies."""
    if preset is not None and preset not in PRESETS:
        raise RemitError(f"There is no preset {quoted(preset)}. Choose {', '.join(PRESETS)}.")
    installation = select_installation(os.environ, host)
    wants_preset, preset = bool(preset or audit or force), preset or PRESETS[0]
    where = _supported(
        scope or (None if wants_preset else _scope_to_renew(installation)), installation
    )
    if if_missing and where != "project":
        raise RemitError("--if-missing is for teammates, so it needs --scope project.")
    if where == "managed":
        print_json(installation.managed_settings())
        for number, step in enumerate(installation.roll_out_steps(), 1):
            errors.print(f"{number}. {printable(step)}")
        return
    locations = installation.host.locations
    hook = installation.registering(where, if_missing)
    path = _policy_path(scope or "local", locations, wants_preset)
    is_kept = os.path.lexists(path) and not force
    old = read_text(path, "replace") if force and os.path.isfile(path) else ""
    policy = Edit(path, old, "" if is_kept else preset_text(preset, audit))

    if not policy.is_needed:
        console.print(f"Kept the policy in {shown(policy.path, locations)}.")
        if wants_preset and is_kept:
            warn("--preset and --audit only shape a new policy. Add --force to replace that one.")
    if dry_run:
        _preview([policy, hook, *(installation.companions(where) or ())], locations)
        look_ahead(_context_after(policy, installation.host))
        console.print("This was a dry run: nothing has changed.")
        return
    if hook.is_needed:
        hook.require_writable()
    # The policy comes first, so that an interrupted run never leaves the hook on without it.
    if policy.is_needed:
        if os.path.lexists(path):
            kept = policy.save_keeping_old()
            console.print(f"Kept the old policy as {shown(kept, locations)}.")
        else:
            policy.save()
        console.print(f"Wrote the {preset} policy to {shown(policy.path, locations)}.")
    if where != "user":
        _keep_out_of_git(locations.root, (*installation.personal_files, PROJECT_POLICIES[-1]))
    vanished.start_afresh(locations, locations.policy_files)
    project.forget_uninstall(locations.config if where == "user" else locations.root)
    _compile_package()
    if hook.is_needed:
        hook.save()
    done = "Registered the hook" if hook.is_needed else "The hook is already registered"
    console.print(f"{done} in {shown(hook.path, locations)}.")
    _install_mod(installation.companions(where), locations)
    conclude(installation, where, hook.path)


def _supported(scope: str | None, installation: Installation) -> str:
    if scope not in (None, *installation.scopes):
        choices = " or ".join(f"--scope {one}" for one in installation.scopes)
        raise RemitError(f"{installation.host.traits.name} has no {scope} scope. Use {choices}.")
    return scope or installation.scopes[0]


def _scope_to_renew(installation: Installation) -> str | None:
    """That of an earlier release's entries, unless a narrower scope has entries of its own."""
    files, old = installation.settings_files(), installation.host.wiring.old_registrations()
    paths = (path for path in reversed(files) if files[path] != "managed")
    narrowest = next(filter(installation.is_registered_in, paths), None)
    return files[narrowest] if narrowest in old else None


def _policy_path(scope: str, locations: Locations, wants_preset: bool) -> str:
    """The policy file to keep, or else to write."""
    user, shared, local = locations.policy_files
    if scope != "local":
        return user if scope == "user" else shared
    # A preset that nobody asked for would override what the user has written.
    candidates = (shared, local) if wants_preset else (shared, local, user)
    return next(filter(os.path.lexists, candidates), shared)


def _preview(edits: list[Edit], locations: Locations) -> None:
    for edit in edits:
        for line in edit.diff(shown(edit.path, locations)):
            console.print(
                printable(line.expandtabs(4)), style={"+": "green", "-": "red"}.get(line[0])
            )


def _context_after(edit: Edit, host: Host) -> Context:
    """With the policy as it would be."""
    context = trial_context(host)
    layers = {layer.path: layer for layer in context.policy.layers}
    if edit.is_needed:
        layers[edit.path] = parse_layer(edit.path, edit.after.encode())
    in_order = [layers[path] for path in host.locations.policy_files if path in layers]
    return context.under(Policy(in_order, context.policy.managed))


def _install_mod(edits: list[Edit] | None, locations: Locations) -> None:
    without = "The mod is not installed, so saved workflows are held only by the backstop"
    if edits is None:
        warn(f"{without}: another plugin has its folder.")
        return
    needed = [edit for edit in edits if edit.is_needed]
    try:
        for edit in needed:
            edit.save()
    except (OSError, RemitError) as error:
        warn(f"{without}. {error}")
        return
    if needed:
        folder = os.path.commonpath([edit.path for edit in edits])
        console.print(f"Installed the mod in {shown(folder, locations)}.")


def _keep_out_of_git(root: str, files: tuple[str, ...]) -> None:
    try:
        git_ignore.exclude(root, files)
    except OSError as error:
        warn(f"Add {' and '.join(files)} to .gitignore yourself: {error}")


def _compile_package() -> None:
    """Some installers leave no bytecode, and without it the hook is several times slower."""
    sys.pycache_prefix = None  # the hook ignores PYTHONPYCACHEPREFIX
    mode = PycInvalidationMode.TIMESTAMP
    compileall.compile_dir(folders.PACKAGE, quiet=2, optimize=0, invalidation_mode=mode)
