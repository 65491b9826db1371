"""Making a run's plan, from the options of `remit run` or from a role's limits."""

import glob
import os
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from remit.base.errors import RemitError
from remit.base.paths import PathRules, is_within
from remit.base.repository import ancestors, worktree_of
from remit.base.secrets import SECRET_PATHS, is_secret_variable
from remit.base.text import printable
from remit.sandbox import tool_caches
from remit.sandbox.limits import Limits, Surroundings
from remit.sandbox.plan import Plan, is_tools_own, outermost
from remit.sandbox.scratch import Scratch
from remit.sandbox.survey import OTHER_ENTRIES, PROJECT_ENTRIES, WRITTEN_ENTRIES, Survey

_CACHE_VARIABLES = ("XDG_CACHE_HOME", "CARGO_HOME", "CARGO_TARGET_DIR", "GOPATH", "GOCACHE")


def make_plan(
    command: Sequence[str],
    folder: str,
    environment: Mapping[str, str],
    surroundings: Surroundings,
    *,
    writes: Sequence[str] = (),
    network: bool = False,
) -> Plan:
    """Reads the disk and changes nothing. Raises RemitError if the run must be refused."""
    built_in = PathRules(SECRET_PATHS, surroundings.root, surroundings.home, forbidding=True)
    plan = _outline(command, folder, environment, surroundings, network, hides_variables=True)
    targets = {one: os.path.realpath(os.path.join(plan.folder, one)) for one in writes}
    to_make = [path for one, path in targets.items() if one.endswith("/")]
    plan = replace(
        plan,
        writes=outermost(targets.values()),
        folders_to_make=[path for path in to_make if not os.path.lexists(path)],
    )
    plan = _surveyed(plan, surroundings, [built_in])
    for spelling, path in targets.items():
        if reason := _why_unwritable(plan, spelling, path):
            raise RemitError(f"cannot write {printable(spelling)}: {reason}")
    return plan


def make_role_plan(
    command: Sequence[str], folder: str, environment: Mapping[str, str], limits: Limits
) -> Plan:
    """As `make_plan`, but it also prepares the role's copies of caches."""
    surroundings = limits.surroundings
    plan = _outline(
        command, folder, environment, surroundings, limits.network, bool(limits.secrets)
    )
    nested = [top for top in limits.checkouts if is_within(plan.project, top)]
    places = _places_written(plan, limits.write, [plan.folder, *nested])
    whole = [
        path
        for path in places
        if os.path.exists(path)
        and all(one.matches(path) and not one.exceptions_below(path) for one in limits.write)
    ]
    extra = map(os.path.realpath, filter(os.path.exists, [limits.scratchpad]))
    plan = replace(
        tool_caches.with_copies(plan, limits.caches),
        for_role=True,
        writes=outermost([*whole, *extra]),
        write_rules=limits.write,
        sifted=outermost(path for path in places if not any(is_within(w, path) for w in whole)),
    )
    if limits.scratch:
        plan = _with_scratch(plan, limits.scratch)
    plan = _surveyed(plan, surroundings, limits.secrets)
    return replace(plan, writes=[one for one in plan.writes if not _why_unwritable(plan, one, one)])


def _outline(
    command: Sequence[str],
    folder: str,
    environment: Mapping[str, str],
    surroundings: Surroundings,
    network: bool,
    hides_variables: bool,
) -> Plan:
    """A plan that keeps nothing, and hides no file."""
    folder, home = os.path.realpath(folder), os.path.realpath(surroundings.home)
    protected = surroundings.protected
    project, git_folders = _find_project(folder, home, surroundings)
    caches = [environment.get(name, "") for name in _CACHE_VARIABLES]
    wanted = dict.fromkeys([*_named_paths(command, folder), *surroundings.scratchpads])
    unset = list(filter(_is_secret_variable, environment)) if hides_variables else []
    return Plan(
        command=list(command),
        folder=folder,
        environment={name: value for name, value in environment.items() if name not in unset},
        unset=unset,
        network=network,
        home=home,
        project=project,
        git_folders=git_folders,
        caches=[os.path.realpath(path) for path in caches if os.path.isdir(path)],
        inputs=[path for path in wanted if os.path.exists(path)],
        protected=protected,
        protected_paths=sorted(protected.spellings),
    )


def _places_written(plan: Plan, write: list[PathRules], folders: list[str]) -> list[str]:
    """Where the patterns start, in the checkouts that hold these folders.

    One that starts above the project or home is narrowed to them.
    """
    places = []
    for start in (start for rules in write for one in folders for start in rules.fixed_starts(one)):
        real = os.path.realpath(start)
        places += [plan.project, plan.home] if is_within(real, plan.home) else [real]
    return [
        place
        for place in dict.fromkeys(places)
        if place != "/" and all(rules.may_match_below(place) for rules in write)
    ]


def _with_scratch(plan: Plan, scratch: Scratch) -> Plan:
    existing = scratch.existing()
    allowed = existing if scratch.is_shared else scratch.made().intersection(existing)
    own = [
        entry
        for entry in allowed
        if (os.path.isdir(entry) or os.path.isfile(entry))
        and not (os.path.islink(entry) or is_tools_own(entry))
        and scratch.entry_of(entry)
    ]
    in_temp = [
        path
        for path in plan.paths_in_command
        if any(is_within(temp, path) for temp in scratch.folders)
    ]
    return replace(
        plan,
        scratch=scratch,
        own_scratch=sorted(own),
        others_temp=frozenset(existing).difference(own),
        inputs=list(dict.fromkeys([*plan.inputs, *filter(os.path.exists, in_temp)])),
    )


def _surveyed(plan: Plan, surroundings: Surroundings, secrets: list[PathRules]) -> Plan:
    checkout = plan.project if plan.for_role and plan.git_folders else None
    survey = Survey(frozenset({".git", *plan.protected.by_name}), secrets, checkout)
    survey.add_fixed_places(plan.folder)
    survey.search([*plan.writes, *plan.sifted], WRITTEN_ENTRIES)
    surveyed = frozenset(survey.searched)
    survey.search([plan.folder, plan.project], PROJECT_ENTRIES)
    # A linked worktree's secrets are often only in the first checkout, which may lie around it.
    survey.search(map(os.path.dirname, plan.git_folders[:1]), PROJECT_ENTRIES)
    if plan.scratch and not plan.scratch.is_shared:  # which may hold a copy of the project
        survey.search(plan.own_scratch, PROJECT_ENTRIES)
    survey.search([plan.home, *filter(os.path.isdir, plan.inputs)], OTHER_ENTRIES)
    survey.search(plan.scratch.folders if plan.scratch else [], OTHER_ENTRIES)
    survey.search([surroundings.config], 0)
    survey.search(ancestors(plan.folder), 0)  # dotenv libraries look upwards
    for path in plan.inputs:
        survey.add_if_secret(path)
    plan = replace(
        plan,
        secrets=frozenset(outermost(survey.secrets)),
        landmarks=frozenset(survey.landmarks),
        surveyed=surveyed,
    )
    if plan.is_secret(plan.folder):
        raise RemitError(f"the current folder, {printable(plan.folder)}, is hidden as a secret")
    return plan


def _why_unwritable(plan: Plan, spelling: str, path: str) -> str | None:
    unresolved = os.path.normpath(os.path.join(plan.folder, spelling))
    if plan.protected.covers(path) or plan.protected.covers(unresolved) or plan.is_git_state(path):
        return "it is protected"
    if plan.is_secret(path):
        return "it is hidden as a secret"
    if os.path.exists(path) and not (os.path.isdir(path) or os.path.isfile(path)):
        return "it is not a file or folder"
    if os.statvfs(next(filter(os.path.exists, ancestors(path)))).f_flag & os.ST_RDONLY:
        return "it is read-only here already, as a sandbox around this one may make it"
    return None


def _find_project(folder: str, home: str, surroundings: Surroundings) -> tuple[str, list[str]]:
    """The checkout or project that holds the folder, and where git keeps its state."""
    if checkout := worktree_of(folder):
        git_folders = map(os.path.realpath, (checkout.common_folder, checkout.git_folder))
        return checkout.top, [path for path in git_folders if os.path.isdir(path)]
    if surroundings.root != folder and is_within(surroundings.root, folder):
        return surroundings.root, []
    settings_names = surroundings.protected.by_name
    for path in ancestors(folder):
        if path != home and any(
            glob.glob("*", root_dir=f"{path}/{name}") for name in settings_names
        ):
            return path, []
    return folder, []


def _named_paths(command: Sequence[str], folder: str) -> list[str]:
    """The words that may be paths, counting the value in `--option=value`."""
    words = [word.partition("=")[2] if word.startswith("-") else word for word in command]
    return [os.path.join(folder, word) for word in words if "/" in word or "." in word]


def _is_secret_variable(name: str) -> bool:
    # Git stops at once if one of the settings that GIT_CONFIG_COUNT announces has no name.
    return is_secret_variable(name) and not name.startswith("GIT_CONFIG_KEY_")
