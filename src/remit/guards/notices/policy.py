"""Broken policy files, and valid ones that miss their aim."""

import glob
import os
import re
from collections.abc import Iterator
from itertools import filterfalse

from remit.base.text import printable, quoted
from remit.guards.access import startable
from remit.guards.context import Context
from remit.model.findings import Finding, warning


def broken_files(context: Context) -> list[str]:
    return [
        printable(f"{context.locations.shown(path)} is broken: {problem}")
        for path, problem in context.policy.problems.items()
    ]


def policy_warnings(context: Context) -> list[Finding]:
    warnings = [*_misnamed_files(context), *_misrooted_paths(context)]
    main = context.policy.main_role()
    if not main.can_write and not any(role.can_write for role in startable(main, context)):
        fix = 'Give an agent access = "worker", or set access = "declared" under [subagents].'
        warnings.append(warning("Under this policy nobody can change files.", fix))
    if "main" in context.policy.agent_tables and not context.host.agents.definition("main"):
        problem = "[agent.main] is for a subagent named main."
        warnings.append(warning(problem, "Did you mean [main]?"))
    return list(dict.fromkeys(warnings))


def _misnamed_files(context: Context) -> Iterator[Finding]:
    """Near misses for each policy file that does not exist: beside it, or in the project's root."""
    where = context.locations
    for path in filterfalse(os.path.exists, where.policy_files):
        folder, name = os.path.split(path)
        for place in [folder] if folder == where.config else [folder, where.root]:
            # In the root, a remit.json or remit.yaml may well be the project's own.
            endings = r"toml|toml\.txt" + r"|ya?ml|json" * (place == folder)
            alike = re.compile(rf"\.?{name.removesuffix('.toml')}\.({endings})")
            for other in glob.glob("*", root_dir=place, include_hidden=True):
                if alike.fullmatch(other.lower()) and os.path.isfile(f"{place}/{other}"):
                    fix = f"Rename it {name if place == folder else printable(where.shown(path))}"
                    fix += "." if "toml" in other.lower() else ", and write it in TOML."
                    shown = printable(where.shown(f"{place}/{other}"))
                    yield warning(f"{shown} is not read.", fix)


def _misrooted_paths(context: Context) -> Iterator[Finding]:
    for role in (context.policy.main_role(), *context.agent_roles()):
        for pattern in (*role.write, *role.secrets):
            start, _, rest = pattern.removeprefix("!").partition("/")
            first, _, below = rest.partition("/")
            looks_absolute = not start and first and below and os.path.isdir(f"/{first}")
            if looks_absolute and not os.path.exists(f"{context.locations.root}/{first}"):
                problem = f"{quoted(pattern)} starts at the project root."
                yield warning(problem, "An absolute path needs //.")
