"""Checks of the policy: its files, the agents that it names, and what it lets them inherit."""

import difflib
import os
from collections.abc import Iterator

from remit.base.globs import star_matches
from remit.base.repository import ancestors
from remit.base.text import clip, quoted
from remit.doctor.setup import Setup
from remit.guards.notices import vanished
from remit.guards.notices.policy import broken_files, policy_warnings
from remit.guards.spend import models
from remit.hosts.selection import DEFAULT_HOST, hosts_in_use, select_installation
from remit.model import tiers
from remit.model.agents import Source
from remit.model.findings import Finding, fault, ok, warning
from remit.model.locations import PROJECT_POLICIES
from remit.model.names import normal_name


def check_files(setup: Setup) -> Iterator[Finding]:
    policy = setup.context.policy
    broken = broken_files(setup.context)
    for problem in broken:
        yield fault(problem, "Mend the file; `remit schema` lists every key.")
    yield from vanished.findings(setup.context)
    yield from _out_of_reach(setup)
    yield from policy_warnings(setup.context)
    if policy.mode == "audit":
        yield warning("Audit mode: nothing is denied or changed.", 'Set mode = "enforce".')
    if not broken:
        files = ", ".join(setup.shown(layer.path) for layer in policy.all_layers)
        yield ok(files or "No file, so main is free and subagents are read-only.")


def _out_of_reach(setup: Setup) -> Iterator[Finding]:
    """A project with no policy, in a folder that has one: a submodule, or a folder outside git."""
    where = setup.context.locations
    user_policy, *project_policies = map(os.path.realpath, where.policy_files)
    if any(map(os.path.exists, project_policies)):
        return
    for folder in ancestors(where.root)[1:]:
        path = f"{folder}/{PROJECT_POLICIES[0]}"
        if os.path.exists(path) and os.path.realpath(path) != user_policy:
            yield warning(
                f"{setup.shown(path)} is not read here, since the project's root is {where.root}.",
                f"Start sessions in {folder}, or run `remit init` here.",
            )


def check_agent_tables(setup: Setup) -> Iterator[Finding]:
    """One policy serves every host, and the presets name the default host's agents."""
    names = sorted({DEFAULT_HOST, *hosts_in_use(setup.environment)})
    hosts = [setup.context.host, *(select_installation(setup.environment, n).host for n in names)]
    known = {normal_name(one.name): one.name for host in hosts for one in host.agents.definitions()}
    for layer in setup.context.policy.all_layers:
        for table in layer.agent_tables:
            pattern = normal_name(table)
            if any(star_matches(pattern, name) for name in known):
                continue
            text = f"[agent.{table}] in {setup.shown(layer.path)} matches no known agent."
            # A plugin's agent is easily named without its plugin.
            alike = [name for name in known if name.endswith(":" + pattern)]
            alike += difflib.get_close_matches(pattern, known, cutoff=0.8)
            if alike:
                yield warning(text, f"Did you mean {quoted(known[alike[0]])}?")
            else:
                yield warning(text, "Name it by the `name` in its definition, or remove the table.")


def check_inheritance(setup: Setup) -> Iterator[Finding]:
    inspection, agents = setup.inspection, setup.context.host.agents
    main, top = inspection.session_start(), tiers.rank("model", inspection.top_model) or 0
    heirs, conflicts = [], set()
    for name in (definition.name for definition in agents.definitions()):
        role = setup.context.agent_role(name)
        ruling = models.ruling_for(role, "model", "", name, main, setup.context)
        is_dear = (tiers.rank("model", ruling.choice.tier) or 0) >= top
        if ruling.notice and ruling.choice.source == Source.INHERITED:
            conflicts.add(ruling.notice)
        elif ruling.choice.source == Source.INHERITED and is_dear and not ruling.rule:
            heirs.append(name)
    for conflict in sorted(conflicts):
        yield warning(conflict, "Change that setting, or the policy.")
    if heirs:
        yield warning(
            f"These inherit the top model from main: {clip(', '.join(heirs), 400)}.",
            f'Set default_model = "{inspection.modest_model}" under [subagents], '
            "or `model:` in their definitions.",
        )
