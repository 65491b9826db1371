"""Answering the access rule's questions from the disk."""

import os

from remit.base import git, paths, repository
from remit.guards.access import copies, writes
from remit.guards.access.links import may_link
from remit.guards.access.scratch import is_temporary, scratch_for
from remit.guards.context import Context
from remit.hosts.detection import host_of_sandbox
from remit.hosts.sandboxing import surroundings
from remit.model.effects import EntersSandbox, Step, TakesBack, Write
from remit.model.events import Event, Identity
from remit.model.names import normal_name
from remit.model.roles import Role
from remit.sandbox.survey import PROJECT_ENTRIES, Survey

_GIT_DATA = ("head", "index", "logs", "modules", "objects", "packed-refs", "refs", "worktrees")


class DiskFacts:
    def __init__(self, event: Event, context: Context) -> None:
        self._event = event
        self._context = context
        self._where = context.locations

    def secret_pattern(self, role: Role, path: str) -> str | None:
        if not role.has_secrets:
            return None
        deciding = map(self._secrets(role).deciding, paths.spellings(path))
        return next((found for found in deciding if found and not found.startswith("!")), None)

    def secrets_below(self, role: Role, folder: str) -> list[str]:
        """As paths from that folder."""
        top, survey = os.path.realpath(folder), Survey(rules=[self._secrets(role)])
        survey.add_fixed_places(top)
        survey.search([top], PROJECT_ENTRIES)
        below = (paths.names_below(top, path) for path in sorted(survey.secrets))
        return ["/".join(names) for names in below if names]

    def protected_path(self, write: Write, step: Step, steps: list[Step]) -> str | None:
        if write.path is None or self._is_repair(write):
            return None
        puts_files = may_link(step, write)
        for one in copies.landings(write, step, steps):
            spellings = paths.spellings(one.path or "/", follows_link=one.follows_link)
            for path in spellings:
                if self._context.protected.covers(path.removesuffix("/*")):
                    return path
            places = [path.removesuffix("/*") for path in spellings if puts_files]
            place = next(filter(None, (self._put_at(at, one, step, steps) for at in places)), None)
            if not (one.tree or place) or _spares_protected(step, spellings[-1]):
                continue
            if found := place or self._context.protected.found_below(spellings[-1], one.only_named):
                return found
        return None

    def is_git_data(self, write: Write) -> bool:
        """Objects, refs and the index: changing them by hand can do whatever git can."""
        path = paths.resolve(write.path or "/", follows_link=write.follows_link).casefold()
        inside = path.partition("/.git/")[2]
        return inside.partition("/")[0] in _GIT_DATA and not inside.endswith(".lock")

    def is_writable(self, role: Role, write: Write) -> bool:
        if role.writes_anywhere or self._is_repair(write):
            return True
        if write.path is None:
            return False
        where = self._where
        path = paths.resolve(write.path, follows_link=write.follows_link)
        return (
            writes.is_covered(paths.PathRules(role.write, where.root, where.home), path, write)
            or self._context.host.is_own_file(path, self._event)
            or self._is_scratch(role, path)
        )

    def is_kept(self, write: Write, kept: list[Write]) -> bool:
        path = paths.resolve(write.path or "/", follows_link=write.follows_link)
        return any(
            paths.is_within(top, path) or (write.makes_folder and paths.is_within(path, top))
            for top in (paths.resolve(one.path or "/") for one in kept)
        )

    def is_temporary(self, write: Write) -> bool:
        path = paths.resolve(write.path or "/", follows_link=write.follows_link)
        return is_temporary(path, self._context)

    def writes_only_scratch(self, role: Role, step: Step) -> bool:
        """By place alone, so that a worktree that was made there can be removed again."""
        scratch = scratch_for(role, self._context)
        targets = [effect.path for effect in step.effects if isinstance(effect, Write)]
        if not (scratch and targets) or None in targets:
            return False
        return all(
            any(paths.names_below(folder, path) for folder in scratch.folders)
            and not any(paths.is_within(kept, path) for kept in scratch.spared)
            for path in map(os.path.realpath, filter(None, targets))
        )

    def project_write(self, path: str | None) -> Write:
        """The write that would change this file of the project, or with None any of them."""
        root = self._where.root
        return Write(root, tree=True) if path is None else Write(os.path.join(root, path))

    def is_callers_role(self, name: str, folder: str | None) -> bool:
        """Whether `remit run --as` would find this name to be the caller, in the same policy."""
        caller = self._context.caller_role(self._event)
        own = caller.name
        is_own = own is None if name == "main" else normal_name(name) == normal_name(own or "")
        if not (is_own and folder):
            return False
        # It cannot tell which host runs it, and another may declare the same name to be a writer.
        there = Context(host_of_sandbox(self._context.environment, name), self._context.policy)
        if own and there.agent_role(name).level > caller.level:
            return False
        folder = os.path.realpath(folder)
        return surroundings({}, folder).root == paths.root_holding(self._where.root, folder)

    def agent_role(self, agent_type: str) -> Role:
        return self._context.agent_role(agent_type)

    def host_rule_against(self, step: Step) -> str | None:
        return self._context.host.rule_against(step)

    def _put_at(self, place: str, write: Write, step: Step, steps: list[Step]) -> str | None:
        """What is protected among all that the write may leave there."""
        protected = self._context.protected
        if not protected.has_place_below(place):
            return None
        if source := copies.known_source(write, step, steps):
            return protected.brought_by(source, place)
        if copies.runs_as_seen(step, steps) and (files := _restored_files(step, place)):
            risky = (
                one for one in files if protected.covers(one) or protected.has_place_below(one)
            )
            return next(risky, None)
        return place

    def _secrets(self, role: Role) -> paths.PathRules:
        return paths.PathRules(role.secrets, self._where.root, self._where.home, forbidding=True)

    def _is_scratch(self, role: Role, path: str) -> bool:
        scratch = scratch_for(role, self._context)
        return scratch is not None and scratch.may_change(path)

    def _is_repair(self, write: Write) -> bool:
        """Main may always mend a broken policy file, other than the managed one."""
        broken = self._context.policy.problems.keys() - {self._where.managed_policy}
        if not (broken and write.path and self._event.caller.identity == Identity.MAIN):
            return False
        return paths.resolve(write.path) in map(os.path.realpath, broken)


def _restored_files(step: Step, place: str) -> list[str] | None:
    """All that git can put there, if the step restores named paths from the index or HEAD."""
    undo = next((one for one in step.effects if isinstance(one, TakesBack) and one.paths), None)
    worktree = repository.worktree_of(place)
    if not (undo and worktree and undo.checkout == worktree.top):
        return None
    reader = git.as_configured(worktree, GIT_LITERAL_PATHSPECS="1")
    listed = reader.run("ls-files", "-z", "--with-tree=HEAD", "--", place, worst_status=128)
    return [f"{worktree.top}/{name}" for name in git.names(listed)] or None


def _spares_protected(step: Step, folder: str) -> bool:
    """The sandbox guards them itself, and git in a linked worktree only restores its own copies."""
    if step.has(EntersSandbox):
        return True
    worktree = repository.worktree_at(folder)
    return step.words[:1] == ["git"] and worktree is not None and worktree.is_linked
