"""An agent that the host isolated keeps to its worktree, and other subagents keep out of it."""

import os
import re
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from remit.base import git, globs, paths, repository
from remit.base.paths import PathRules
from remit.guards import access
from remit.guards.access.scratch import scratch_for
from remit.guards.collisions import family, wording
from remit.guards.collisions.targets import Target, targets
from remit.guards.context import Context
from remit.ledger.changes.record import Record
from remit.model.agents import HostWorktree
from remit.model.denials import Denial
from remit.model.effects import Effect, EntersSandbox, Git, Step, Unproven, Write
from remit.model.events import Event, ToolCall
from remit.model.roles import Role
from remit.model.verdicts import Verdict


class Bounds(Struct, dict=True):
    """Where one subagent may work. The disk is asked only when a change has to be judged."""

    event: Event
    context: Context

    @cached_property
    def own(self) -> str:
        """The top of the worktree in which it is isolated. Empty if it is not."""
        agent_id = self.event.caller.id
        return self.context.host.placements.of(agent_id, self.event).worktree if agent_id else ""

    @cached_property
    def closed(self) -> list[HostWorktree]:
        """The worktrees of other agents."""
        found = self.context.host.placements.worktrees(self.event) if self.event.caller.id else []
        others = (self._up_to_date(one) for one in found if one.top != self.own)
        return [one for one in others if not self._has_taken_over(one)]

    def is_outside(self, path: str) -> bool:
        """Whether an isolated agent must leave this real path alone."""
        if not self.own or paths.is_within(self.own, path):
            return False
        worktree = repository.worktree_at(self.own)
        return not (
            (worktree and paths.is_within(worktree.git_folder, path))
            or self.is_scratch(path)
            or self.context.host.is_own_file(path, self.event)
        )

    def holding(self, path: str) -> HostWorktree | None:
        return next((one for one in self.closed if paths.is_within(one.top, path)), None)

    def is_scratch(self, path: str) -> bool:
        """By place alone, so that a worktree that it makes there counts."""
        scratch = scratch_for(Role(None), self.context)
        if not scratch or not any(paths.names_below(one, path) for one in scratch.folders):
            return False
        within = paths.is_within
        return not any(within(one, path) or within(path, one) for one in scratch.spared)

    def was_handed(self, top: str) -> bool:
        """Whether it was started in this worktree, or its task names it."""
        if paths.is_within(top, os.path.realpath(self.event.folder)):
            return True
        name = re.escape("/".join(top.split("/")[-2:]))
        return bool(re.search(rf"{name}(?![\w-])", self.context.host.placements.task(self.event)))

    def _up_to_date(self, worktree: HostWorktree) -> HostWorktree:
        """The host never marks an agent that was stopped as finished."""
        session = self.context.session
        if worktree.is_in_use and session and Record(session).has_left(worktree.owner):
            return replace(worktree, is_in_use=False)
        return worktree

    def _has_taken_over(self, worktree: HostWorktree) -> bool:
        """Once an agent has finished, its work is for its parent to finish or to hand on."""
        if worktree.owner == self.event.caller.id:
            return True
        return not worktree.is_in_use and (
            self.event.caller.id in family.ancestors(worktree.owner, self.event, self.context)
            or self.was_handed(worktree.top)
        )


def judge(call: ToolCall, verdict: Verdict, context: Context) -> Denial | None:
    bounds = Bounds(call, context)
    if not verdict.steps and not (bounds.own or bounds.closed):
        return None
    steps = verdict.steps or access.steps_of(call, context)
    return next(_denials(call, steps, verdict, bounds), None)


def narrowed(write: list[PathRules], event: Event, context: Context) -> list[PathRules]:
    """A role's `write`, cut down to what a confined command of this caller may keep."""
    bounds = Bounds(event, context)
    closed = ["!/" + globs.escape(one.top) for one in bounds.closed]
    write = [replace(rules, patterns=[*rules.patterns, *closed]) for rules in write]
    own = [replace(write[0], patterns=["/" + globs.escape(bounds.own)])] if bounds.own else []
    return write + own


def _denials(
    call: ToolCall, steps: list[Step], verdict: Verdict, bounds: Bounds
) -> Iterator[Denial]:
    where = bounds.context.locations
    keeps = any(_runs_as_role(effect, verdict) for step in steps for effect in step.effects)
    lasting = [step for step in steps if keeps or not step.sandboxed]
    for target in targets(lasting):
        if reached := next((one for one in bounds.closed if _disturbs(target, one)), None):
            yield wording.intrudes(call, target.step, reached, where)
        elif bounds.is_outside(target.path):
            yield wording.leaves(call, target.step, target.path, bounds.own, where)
    for step in lasting:
        for effect in step.all_effects:
            place = _checkout_changed(effect, step, verdict, bounds)
            if place is None and bounds.own:
                yield wording.leaves(call, step, None, bounds.own, where)
            elif place and (reached := bounds.holding(place)):
                yield wording.intrudes(call, step, reached, where)
            elif place and bounds.is_outside(place):
                yield wording.leaves(call, step, place, bounds.own, where)


def _checkout_changed(effect: Effect, step: Step, verdict: Verdict, bounds: Bounds) -> str | None:
    """Where an effect that names no file does its work. Empty if nowhere; None if unknown."""
    is_held = bool(verdict.confinement) or step.sandboxed
    match effect:
        case Write(None) | Git(checkout=None) if not is_held:
            return None
        case Git(checkout=str(top)) if not step.sandboxed:
            return top
        case Unproven(folder=str(folder)) | EntersSandbox(folder=str(folder)) if not is_held and (
            isinstance(effect, Unproven) or _runs_as_role(effect, verdict)
        ):
            # A script is taken to change the checkout in which it runs, if that is the project's.
            folder = os.path.realpath(folder)
            root = paths.root_holding(bounds.context.locations.root, folder)
            return folder if paths.is_within(root, folder) or bounds.holding(folder) else ""
    return ""


def _runs_as_role(effect: Effect, verdict: Verdict) -> bool:
    """`remit run --as` keeps what the role may write, and does not know which agent runs it."""
    return isinstance(effect, EntersSandbox) and bool(effect.role) and verdict.caller.can_write


def _disturbs(target: Target, worktree: HostWorktree) -> bool:
    if target.write.is_worktree and not worktree.is_in_use and _is_unforced(target.step):
        return False  # git refuses to remove one that holds work
    places = (worktree.top, worktree.git_folder)
    if any(paths.is_within(place, target.path) for place in places):
        return True
    if not target.tree or target.is_gits or target.step.has(EntersSandbox):
        return False
    if not any(paths.is_within(target.path, place) for place in places):
        return False
    return not target.write.only_named or any(map(target.reaches, _files_of(worktree)))


def _is_unforced(step: Step) -> bool:
    return all(effect.level != "full" for effect in step.effects if isinstance(effect, Git))


def _files_of(worktree: HostWorktree) -> list[str]:
    """Without the ignored ones, so that a sweep for caches passes."""
    if not (found := repository.worktree_at(worktree.top)):
        return []
    listed = git.as_configured(found).run("ls-files", "-zco", "--exclude-standard")
    return [f"{worktree.top}/{name}" for name in (".git", *git.names(listed))]
