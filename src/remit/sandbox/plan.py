"""What one `remit run` shows, hides and keeps, whichever backend carries it out."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from remit.base.errors import RemitError
from remit.base.paths import PathRules, is_within
from remit.base.repository import ancestors, worktree_of
from remit.base.secrets import SECRET_PATHS, is_secret_variable
from remit.base.text import printable
from remit.model.protected import Protected
from remit.sandbox import cache_copies
from remit.sandbox.limits import Limits, Surroundings
from remit.sandbox.scratch import Scratch
from remit.sandbox.survey import (
    NOT_SEARCHED,
    OTHER_ENTRIES,
    PROJECT_ENTRIES,
    WRITTEN_ENTRIES,
    Survey,
)

MOVED_CACHE = "remit-moved-"  # starts the name of a cache in the temp folder, which must not last
# What tools keep in the temp folder for themselves. Every run shares these names, and some are
# caches keyed by file times, so they do not last.
_TOOLS_OWN = re.compile(
    r"/(pytest-of-|jest(_|$)|node-compile-cache|v8-compile-cache|hsperfdata_|tsx-\d|uv-.*lock)[^/]*$"
)
_PATH_IN_SCRIPT = re.compile(r"(?<![\w.])/[\w@%+./-]{2,400}")
_CACHE_VARIABLES = ("XDG_CACHE_HOME", "CARGO_HOME", "CARGO_TARGET_DIR", "GOPATH", "GOCACHE")


class Plan(Struct, frozen=True, kw_only=True):
    """All paths are real ones, but for `inputs`."""

    command: list[str]
    folder: str
    environment: dict[str, str]
    network: bool

    home: str
    project: str
    git_folders: list[str]
    caches: list[str]  # of tools, where a variable has moved them
    inputs: list[str]  # existing paths that the command names or is likely to want

    writes: list[str]
    folders_to_make: list[str]  # missing paths that `--write` spelled with a final slash
    secrets: frozenset[str]
    protected: Protected
    protected_paths: list[str]  # both as spelled and as resolved
    landmarks: frozenset[str]  # the `.git` entries and settings folders that the survey met
    surveyed: frozenset[str] = frozenset()  # the folders that it read in the written paths
    unset: list[str] = []  # the secret variables that are left out of `environment`

    for_role: bool = False  # only then are the rest filled in
    write_rules: list[PathRules] = []  # what all of them match lasts, as well as `writes`
    sifted: list[str] = []  # folders in which the rules match only some paths, and missing paths
    scratch: Scratch | None = None
    own_scratch: list[str] = []  # the existing entries that may be changed
    others_temp: frozenset[str] = frozenset()  # the rest of the existing entries
    cache_copies: list[str] = []  # folders to write in place, although Remit's cache holds them

    @property
    def project_folders(self) -> list[str]:
        """The project, and git's folders where they lie outside it, as in a linked worktree."""
        return _outermost([self.project, *self.git_folders])

    def lasts(self, path: str, is_folder: bool) -> bool:
        """Whether a change to the path is kept. Git's state never is: a role's `git` governs it."""
        if self._is_granted(path):
            is_frozen = self.is_git_state(path)
        elif self.is_scratch(path):
            is_frozen = False  # no role's `git` speaks of a repository that the command made
        else:
            return False
        return (
            not (is_frozen or self.protected.covers(path) or self.is_secret(path))
            # A file or link must not take the place of a folder that protected paths go through.
            and (is_folder or not self._leads_to_protected(path))
        )

    def may_last_below(self, folder: str) -> bool:
        """Whether a folder, even one that does not last itself, may hold something that does."""
        return self.is_scratch(folder) or (
            bool(self.write_rules)
            and all(rules.may_match_below(folder) for rules in self.write_rules)
            and not self.is_git_state(folder)
        )

    def writable_below(self, folder: str) -> Iterator[str]:
        """For a backend that writes in place: the existing files and whole folders that last."""
        with suppress(OSError):
            for entry in list(os.scandir(folder)):
                path, is_folder = entry.path, entry.is_dir(follow_symlinks=False)
                lasts = not entry.is_symlink() and self.lasts(path, is_folder)
                if lasts and not (is_folder and self._must_be_sifted(path)):
                    yield path
                elif is_folder and (
                    lasts or (entry.name not in NOT_SEARCHED and self.may_last_below(path))
                ):
                    yield from self.writable_below(path)

    def is_scratch(self, path: str) -> bool:
        entry = self.scratch and self.scratch.entry_of(path)
        return bool(entry and entry not in self.others_temp and not is_tools_own(entry))

    def is_shared_scratch(self, path: str) -> bool:
        return bool(self.scratch and self.scratch.is_shared and self.is_scratch(path))

    def holds_protected(self, folder: str) -> bool:
        """Whether something below the folder must not be changed or made."""
        return (
            self._leads_to_protected(folder)
            or self.protected.has_place_below(folder)
            or any(is_within(folder, path) for path in (*self.landmarks, *self.git_folders))
        )

    def is_secret(self, path: str) -> bool:
        return not self.secrets.isdisjoint(ancestors(path))

    def is_git_state(self, path: str) -> bool:
        return ".git" in path.casefold().split("/") or any(
            is_within(folder, path) for folder in self.git_folders
        )

    def _is_granted(self, path: str) -> bool:
        return any(is_within(written, path) for written in self.writes) or (
            bool(self.write_rules) and all(rules.matches(path) for rules in self.write_rules)
        )

    def _must_be_sifted(self, folder: str) -> bool:
        return self.holds_protected(folder) or any(
            rules.exceptions_below(folder) for rules in self.write_rules
        )

    def _leads_to_protected(self, path: str) -> bool:
        return os.path.basename(path).casefold() in self.protected.by_name or any(
            is_within(path, protected) for protected in self.protected_paths
        )


def is_tools_own(entry: str) -> bool:
    return bool(_TOOLS_OWN.search(entry)) or os.path.basename(entry).startswith(MOVED_CACHE)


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
        writes=_outermost(targets.values()),
        folders_to_make=[path for path in to_make if not os.path.lexists(path)],
    )
    plan = _surveyed(plan, surroundings, [built_in])
    for spelling, path in targets.items():
        if reason := _why_unwritable(plan, spelling, path):
            raise RemitError(f"cannot write {printable(spelling)}: {reason}")
    return plan


def make_role_plan(
    command: Sequence[str],
    folder: str,
    environment: Mapping[str, str],
    limits: Limits,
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
    copies, variables = cache_copies.prepare(limits.caches, network=plan.network)
    plan = replace(
        plan,
        for_role=True,
        environment=plan.environment | variables,
        writes=_outermost([*whole, *extra]),
        write_rules=limits.write,
        sifted=_outermost(path for path in places if not any(is_within(w, path) for w in whole)),
        cache_copies=copies,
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
        writes=[],
        folders_to_make=[],
        secrets=frozenset(),
        protected=protected,
        protected_paths=sorted({*protected.paths, *map(os.path.realpath, protected.paths)}),
        landmarks=frozenset(),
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
    named = (path for word in plan.command for path in _PATH_IN_SCRIPT.findall(word))
    in_temp = [path for path in named if any(is_within(temp, path) for temp in scratch.folders)]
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
        secrets=frozenset(_outermost(survey.secrets)),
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


def _outermost(paths: Iterable[str]) -> list[str]:
    """Each path once, in order, but for those below another."""
    unique = dict.fromkeys(paths)
    above = tuple(path.rstrip("/") + "/" for path in unique if not os.path.isfile(path))
    return [path for path in unique if path == "/" or not path.startswith(above)]
