"""The git commands that need only `commit` when they touch nothing but the caller's own work."""

import os

from remit.base import git, paths, repository
from remit.base.repository import Worktree
from remit.guards import access
from remit.guards.collisions.isolation import Bounds
from remit.guards.context import Context
from remit.ledger.changes import journal
from remit.ledger.changes.record import Record
from remit.ledger.changes.store import Version, blob_name, same
from remit.model.effects import Git, TakesBack
from remit.model.events import ToolCall
from remit.model.verdicts import Verdict

Entries = dict[str, Version]  # of the index or a commit, by absolute path


def fit_git_levels(call: ToolCall, verdict: Verdict, context: Context) -> None:
    """Leaves the steps for the access rule. After a fault here, it judges them as they were."""
    if not (call.caller.id and call.command and "git" in call.command):
        return
    if all(limit.git in ("read", "full") for limit in verdict.caller.limits):
        return
    steps, bounds = access.steps_of(call, context), Bounds(call, context)
    unstaged: set[str] = set()  # by an earlier part of the command
    for effect in (one for step in steps for one in step.effects):
        if not (isinstance(effect, Git) and effect.checkout):
            continue
        if not (worktree := repository.worktree_at(effect.checkout)):
            continue
        if isinstance(effect, TakesBack):
            if _is_sessions(worktree, bounds):
                effect.level = effect.shared_level
            if effect.level != "commit" and _takes_back_own(effect, worktree, unstaged, bounds):
                effect.level = "commit"
        elif effect.is_private and _is_own(worktree, bounds):
            effect.level = "commit"
    verdict.steps = steps


def _is_sessions(worktree: Worktree, bounds: Bounds) -> bool:
    """The user works in the checkout where the session started, even if that is a linked one."""
    context = bounds.context
    is_launched_there = worktree == repository.worktree_of(context.locations.root)
    return bool(context.session) and is_launched_there and worktree.top != bounds.own


def _is_own(worktree: Worktree, bounds: Bounds) -> bool:
    if not worktree.is_linked or _is_sessions(worktree, bounds):
        return False
    return (
        worktree.top == bounds.own
        or bounds.is_scratch(worktree.top)
        or bounds.was_handed(worktree.top)
    )


def _takes_back_own(
    undo: TakesBack, worktree: Worktree, unstaged: set[str], bounds: Bounds
) -> bool:
    session, agent_id = bounds.context.session, bounds.event.caller.id or ""
    named = [paths.resolve(path, follows_link=False) for path in undo.paths]
    if not (session and named and all(paths.is_within(worktree.top, path) for path in named)):
        return False
    record, start = Record(session), os.path.commonpath(named)
    agent = record.agents(start).get(agent_id)
    if agent is None or agent.is_incomplete or not agent.files.keys() >= set(named):
        return False
    index = _entries(worktree, ("ls-files", "--stage"), named)
    head = _entries(worktree, ("ls-tree", "HEAD"), named)
    history = [one for one in record.journal.read(start) if isinstance(one, journal.Changed)]
    for path in named:
        file, staged = agent.files[path], index.get(path)
        if undo.in_index and staged != head.get(path):
            made = [
                change.after
                for change in history
                if change.path == path and agent_id in (one.agent for one in change.suspects)
            ]
            if file.is_shared or not any(_holds(staged, one, path, worktree) for one in made):
                return False
        if undo.in_files:
            is_alone = len(file.changes) == 1 and not file.is_shared
            source = head.get(path) if undo.from_head or path in unstaged else staged
            if not (
                is_alone
                and same(record.store.capture(path), file.after)
                and _holds(source, file.before, path, worktree)
            ):
                return False
    unstaged.update(named if undo.in_index else ())
    return True


def _entries(worktree: Worktree, command: tuple[str, str], named: list[str]) -> Entries:
    reader = git.as_configured(worktree, GIT_LITERAL_PATHSPECS="1")
    # `ls-tree` fails where there is no commit yet, and then HEAD holds nothing.
    lines = git.names(reader.run(command[0], "-z", command[1], "--", *named, worst_status=128))
    entries = {}
    for line in lines:
        fields, _, name = line.partition("\t")
        mode, *rest = fields.split()
        entries[f"{worktree.top}/{name}"] = Version(mode, max(rest, key=len))
    return entries


def _holds(entry: Version | None, version: Version | None, path: str, worktree: Worktree) -> bool:
    """Whether git would write this version of the file from the entry."""
    if entry is None or version is None:
        return entry is version
    if entry.mode != version.mode or entry.blob == version.blob:
        return entry.mode == version.mode
    # Git may convert line ends on the way. A filter is a program, which the hook must not run.
    reader, name = git.as_configured(worktree), os.path.relpath(path, worktree.top)
    if git.names(reader.run("check-attr", "-z", "filter", "--", name))[-1] != "unspecified":
        return False
    written = reader.run("cat-file", "--filters", f"--path={name}", entry.blob, worst_status=128)
    return blob_name(written) == version.blob
