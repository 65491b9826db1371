"""An agent's changes as a patch that `git apply` takes."""

import os
import tempfile
from contextlib import suppress
from itertools import zip_longest

from remit.base import git, repository
from remit.guards.changes.merging import ConflictError, File, load, merge
from remit.ledger.changes.record import Agent, ChangedFile
from remit.ledger.changes.store import Store

Pair = tuple[File | None, File | None]


def base_of(agent: Agent) -> str:
    """The folder that paths count from: the one checkout that it worked in, if there is one."""
    root, files = os.path.realpath(agent.root or "/"), [*agent.files, *agent.proposals]
    folders = [os.path.dirname(path) for path in files] or [root]
    tops = {
        found.top if (found := repository.worktree_of(folder)) else root for folder in set(folders)
    }
    return os.path.commonpath([*tops, *folders])


def patch_of(agent: Agent, store: Store) -> bytes:
    """What it made, then what it proposed. A file that was not kept is left out."""
    base, pairs = base_of(agent), dict[str, list[Pair]]()
    for file in (*agent.files.values(), *agent.proposals.values()):
        if file.is_kept:
            _extend(pairs.setdefault(os.path.relpath(file.path, base), []), file, store)
    with tempfile.TemporaryDirectory(prefix="remit-") as folder:
        git.create(folder)
        rounds = zip_longest(*pairs.values(), fillvalue=(None, None))
        return b"".join(_diff(dict(zip(pairs, one, strict=True)), folder) for one in rounds)


def _extend(pairs: list[Pair], file: ChangedFile, store: Store) -> None:
    """Others' changes in between are left out. What cannot do without them is a further patch."""
    for change in file.changes:
        before, after = load(change.before, store), load(change.after, store)
        with suppress(ConflictError):
            if pairs:
                pairs[-1] = (pairs[-1][0], merge(before, pairs[-1][1], after))
                continue
        pairs.append((before, after))


def _diff(pairs: dict[str, Pair], folder: str) -> bytes:
    old, new = (_tree({name: pairs[name][side] for name in pairs}, folder) for side in (0, 1))
    return git.private(folder).run("diff-tree", "-r", "-p", "--binary", "-M", old, new)


def _tree(files: dict[str, File | None], folder: str) -> str:
    rows = [
        f"{file.mode} {Store(folder).put(file.data, always=True)}\t{name}\0"
        for name, file in files.items()
        if file
    ]
    private = git.private(folder)
    private.run("read-tree", "--empty")
    private.run("update-index", "-z", "--index-info", feed=os.fsencode("".join(rows)))
    return private.run("write-tree").decode().strip()
