"""The installs of Remit that a session's hook entries start. Each accepts the others' command."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping

from remit.base import folders, identity
from remit.base.identity import Install
from remit.hosts.common.entries import entries_in
from remit.hosts.common.hook_line import is_marked
from remit.model.events import Json

_WORD = r"""(?:[^\s;'"\\]|\\.|'[^']*'|"[^"]*")+"""
_NAMED_INSTALL = re.compile(rf"(?:^|; )py=({_WORD}) hook=({_WORD});")  # in lines of every version


def registered_installs(files: Iterable[Json], environment: Mapping[str, str]) -> Iterator[Install]:
    entries = (entry for settings in files for entry in entries_in(settings))
    for command in {entry.command for entry in entries if entry.event == "PreToolUse"}:
        if named := _NAMED_INSTALL.search(command):
            [python], [launcher] = map(shlex.split, named.groups())
            yield Install(identity.scripts_of(python, os.path.dirname(launcher)), python)
        else:
            program = "remit" if is_marked(command) else shlex.split(command)[0]
            search_path = f"{environment.get('PATH', '')}:{folders.home()}/.local/bin"
            found = identity.find_program(os.path.expanduser(program), search_path, None)
            yield Install([found] if found else [])
