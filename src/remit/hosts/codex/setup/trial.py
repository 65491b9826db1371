"""Made-up calls in the form that Codex sends."""

import os
import pwd
import shutil
from collections.abc import Mapping
from functools import partial

from remit.hosts.codex.host import Codex
from remit.hosts.codex.roles import DEFAULT_ROLE
from remit.hosts.common.locations import locate_from
from remit.hosts.common.trial import sample_call, try_command
from remit.hosts.installation import Sample
from remit.model.events import Json


def host_in(folder: str, environment: Mapping[str, str]) -> Codex:
    """As a hook that was started in the folder sees it."""
    host = Codex(environment)
    host.locations = locate_from(folder, environment)
    return host


def sample(name: str, command: str, payload: Json, environment: Mapping[str, str]) -> Sample:
    host = host_in(payload["cwd"], environment)
    run = partial(try_command, command, payload, environment, _hook_shell())
    return Sample(name, host, host.event(payload), run)


def sample_write(folder: str, agent_type: str | None = DEFAULT_ROLE) -> Json:
    patch = "*** Begin Patch\n*** Add File: notes.txt\n+hi\n*** End Patch"
    return sample_call(folder, agent_type, "apply_patch", {"command": patch})


def _hook_shell() -> str:
    """The one that Codex would use. What its startup files print spoils a denial."""
    try:
        login = pwd.getpwuid(os.getuid()).pw_shell
    except KeyError:
        login = ""
    is_usable = os.path.basename(login) in ("bash", "zsh") and os.path.exists(login)
    return login if is_usable else shutil.which("bash") or "/bin/sh"
