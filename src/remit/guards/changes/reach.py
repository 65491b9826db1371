"""Which files a call may change, and which of them belong in the record."""

import os
from collections import defaultdict
from functools import cached_property

from msgspec import Struct

from remit.base import git, paths, repository
from remit.base.secrets import SECRET_PATHS
from remit.guards.access.scratch import is_temporary
from remit.guards.context import Context
from remit.model import effects
from remit.model.effects import Step
from remit.model.events import ToolCall


class Reach(Struct, omit_defaults=True):
    files: list[str] = []  # that it names
    trees: list[str] = []  # that it names, with all that is below them
    checkouts: list[str] = []  # to look through, for what it does not name one by one
    is_open_ended: bool = False  # it may change any file of those checkouts
    uses_git: bool = False
    goes_further: bool = False  # it also writes where nothing is recorded
    replays: dict[str, list[str]] = {}  # by agent, the files that it may undo or apply


class Scope(Struct, dict=True):
    context: Context

    @cached_property
    def _secrets(self) -> list[paths.PathRules]:
        """Any role's, since one look at a checkout serves all the agents in it."""
        roles = [self.context.main_role(), *self.context.agent_roles()]
        lists = {tuple(limit.secrets) for role in roles for limit in role.limits} | {SECRET_PATHS}
        where = self.context.locations
        return [paths.PathRules(one, where.root, where.home, forbidding=True) for one in lists]

    def is_secret(self, path: str) -> bool:
        return any(rules.matches(path) for rules in self._secrets)

    def reach(self, call: ToolCall, steps: list[Step]) -> Reach | None:
        """None if the call changes nothing but scratch."""
        reach = Reach()
        for effect in (one for step in steps if not step.sandboxed for one in step.all_effects):
            if isinstance(effect, effects.Replays) and effect.agent and effect.path:
                reach.replays.setdefault(effect.agent, []).append(effect.path)
            match effect:
                case effects.Write(str(path)) if not effect.makes_folder:
                    is_tree = effect.tree or path.endswith("/*")
                    path = paths.resolve(path.removesuffix("/*"), follows_link=effect.follows_link)
                    if self._is_work(path, call):
                        reach.files.append(path)
                        reach.trees += [path] * is_tree
                case effects.Write(None) | effects.Unproven() | effects.Forbidden():
                    reach.is_open_ended = True
                case effects.EntersSandbox(role=str()):  # what that role may write lasts
                    reach.is_open_ended = True
                case effects.Git(level) if level != "read":
                    reach.is_open_ended = reach.uses_git = True
        if not (reach.files or reach.is_open_ended or reach.replays):
            return None
        places = reach.trees + (self._places(call, steps) if reach.is_open_ended else [])
        tops, named = set(map(checkout_of, places)), set(reach.files)
        reach.checkouts = sorted(tops - {""})
        reach.files = self._recorded(reach)
        reach.goes_further = "" in tops or len(reach.files) < len(named)
        return reach

    def _is_work(self, path: str, call: ToolCall) -> bool:
        """Scratch files, the host's notes and git's own data are not."""
        context = self.context
        if ".git" in path.split("/"):
            return False
        return paths.is_within(context.locations.root, path) or not (
            is_temporary(path, context) or context.host.is_own_file(path, call)
        )

    def _places(self, call: ToolCall, steps: list[Step]) -> list[str]:
        """The project, and each worktree of it or repository in it that the command mentions."""
        root = os.path.realpath(self.context.locations.root)
        words = {word for step in steps for word in step.words[1:] if word}
        mentioned = [os.path.join(call.folder, word) for word in ("", *words)]
        folders = map(os.path.realpath, filter(os.path.isdir, mentioned))
        return [root] + [
            folder
            for folder in folders
            if paths.is_within(paths.root_holding(root, folder), folder)
        ]

    def _recorded(self, reach: Reach) -> list[str]:
        by_checkout = defaultdict(list)
        for path in dict.fromkeys(reach.files):
            if not self.is_secret(path):
                by_checkout[repository.worktree_of(os.path.dirname(path))].append(path)
        recorded: list[str] = []
        for worktree, files in by_checkout.items():
            # Looking through a checkout leaves out its ignored files anyway.
            must_ask = worktree and worktree.top not in reach.checkouts
            recorded += set(files).difference(
                git.ignored(worktree, files) if worktree and must_ask else ()
            )
        return sorted(recorded)


def checkout_of(path: str) -> str:
    worktree = repository.worktree_of(path)
    return worktree.top if worktree else ""
