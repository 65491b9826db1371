"""Settings folders that a command has made in a folder that it wrote in place.

No mount can forbid a name that does not exist yet. Renaming the folder afterwards loses nothing.
"""

import glob
import os
from collections.abc import Iterator

from remit.sandbox.plan import Plan
from remit.sandbox.survey import WRITTEN_ENTRIES, Survey


def set_aside(plan: Plan, folders: list[str], since: int) -> Iterator[str]:
    """Rename each new one that holds protected files, and yield a note for the user."""
    survey = Survey(frozenset(plan.protected.by_name))
    survey.search(folders, WRITTEN_ENTRIES)
    for path in sorted(survey.landmarks - plan.landmarks):
        protected_names = plan.protected.by_name[os.path.basename(path).lower()]
        if (
            not plan.is_git_state(path)
            and any(glob.glob(name, root_dir=path, include_hidden=True) for name in protected_names)
            and os.lstat(path).st_ctime_ns >= since
        ):
            new_path = f"{path}.refused-{since}"
            os.rename(path, new_path)
            yield f"{path} would hold protected files, so it is now {os.path.basename(new_path)}"
