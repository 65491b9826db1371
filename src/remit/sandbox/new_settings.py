"""Settings folders that a command has made in a folder that it wrote in place.

No mount can forbid a name that does not exist yet. Renaming the folder afterwards loses nothing.
"""

import glob
import os
from collections.abc import Iterator

from remit.sandbox.overlay import status_of
from remit.sandbox.plan import Plan
from remit.sandbox.survey import WRITTEN_ENTRIES, Survey


def set_aside(plan: Plan, folders: list[str], since: int) -> Iterator[str]:
    """Rename each new one that holds protected files, and yield a note for the user."""
    # In shared scratch, a new one is as likely to be the work of anyone else on the machine.
    folders = [folder for folder in folders if not plan.is_shared_scratch(folder)]
    # A folder that the survey read, and whose entries are the same, need not be read again.
    below = tuple(f"{folder}/" for folder in folders)
    known = {*folders, *(folder for folder in plan.surveyed if folder.startswith(below))}
    changed = {
        folder for folder in known if folder not in plan.surveyed or _has_changed(folder, since)
    }
    survey = Survey(frozenset(plan.protected.by_name), searched=known - changed)
    survey.search((one for one in changed if os.path.realpath(one) == one), WRITTEN_ENTRIES)
    for path in sorted(survey.landmarks - plan.landmarks):
        protected_names = plan.protected.by_name[os.path.basename(path).lower()]
        if (
            not plan.is_git_state(path)
            and any(glob.glob(name, root_dir=path, include_hidden=True) for name in protected_names)
            and _has_changed(path, since)
        ):
            new_path = f"{path}.refused-{since}"
            os.rename(path, new_path)
            yield f"{path} would hold protected files, so it is now {os.path.basename(new_path)}"


def _has_changed(path: str, since: int) -> bool:
    return (status := status_of(path)) is not None and status.st_ctime_ns >= since
