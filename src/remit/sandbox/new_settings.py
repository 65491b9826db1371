"""Settings folders that a command has made in a folder that it wrote in place.

No mount can forbid a name that does not exist yet. Renaming it afterwards loses nothing.
"""

import os
import stat
from collections.abc import Iterator

from remit.base.paths import is_within
from remit.base.repository import ancestors
from remit.model.protected import existing
from remit.sandbox.overlay import status_of
from remit.sandbox.plan import Plan
from remit.sandbox.survey import WRITTEN_ENTRIES, Survey


def set_aside(plan: Plan, folders: list[str], since: int) -> Iterator[str]:
    """Rename what is protected in each new one, and yield a note for the user."""
    folders = [folder for folder in folders if not _is_shared(plan, folder)]
    # A folder that the survey read, and whose entries are the same, need not be read again.
    below = tuple(f"{folder}/" for folder in folders)
    known = {*folders, *(folder for folder in plan.surveyed if folder.startswith(below))}
    changed = {
        folder for folder in known if folder not in plan.surveyed or _has_changed(folder, since)
    }
    survey = Survey(frozenset(plan.protected.by_name), searched=known - changed)
    survey.search((one for one in changed if os.path.realpath(one) == one), WRITTEN_ENTRIES)
    for path in sorted(survey.landmarks - plan.landmarks):
        if plan.is_git_state(path) or not _has_changed(path, since):
            continue
        held = existing(path, plan.protected.by_name[os.path.basename(path).lower()])
        # What lies behind a link may not be the command's work, so then the whole folder goes.
        is_linked = any(os.path.realpath(one) != one for one in map(os.path.dirname, held))
        for old in [path] if is_linked else held:
            os.rename(old, new := f"{old}.refused-{since}")
            yield f"{old} would be protected, so it is now {os.path.basename(new)}"


def _is_shared(plan: Plan, folder: str) -> bool:
    """In a temp folder, new settings are as likely to be the work of anyone else on the machine."""
    statuses = filter(None, map(status_of, ancestors(folder)))
    is_in_temp = plan.is_scratch(folder) or any(one.st_mode & stat.S_ISVTX for one in statuses)
    return is_in_temp and not is_within(plan.project, folder)


def _has_changed(path: str, since: int) -> bool:
    return (status := status_of(path)) is not None and status.st_ctime_ns >= since
