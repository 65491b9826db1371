"""The shell line that a host runs for each event.

It is a stored format: every later release must recognise it by `MARK` and keep it working. It
starts Remit, and goes on to the fallback if that fails. So it has no `exec`: a Python that is
there may still be unable to start.
"""

import re
import shlex
import sys
from collections.abc import Iterable

from msgspec import Struct

from remit.base import folders
from remit.base.text import shell_word
from remit.hosts.common.fallback import SOURCE_FORM, USUAL, Commands, Fallback, in_powershell, in_sh

# The line says which version it is of, and so which events the hook will be sent.
ENTRY_VARIABLE, ENTRY_VERSION = "REMIT_HOOK_ENTRY", "2"
MARK_PREFIX = " # remit-hook/"
MARK = MARK_PREFIX + ENTRY_VERSION
_ANY_RELEASES_MARK = re.compile(MARK_PREFIX + r"[0-9]*\s*$")
PORTABLE_SCOPES = ("project", "plugin")  # used on other machines, so they name no path

# In a committed line, sh skips this and PowerShell takes all up to `#>` for a comment.
_HIDE_FROM_POWERSHELL = r"echo \'' >$null <#' >/dev/null"
_FALLBACK_NOTE = re.compile(rf" # if-missing=(deny|warn) from=({SOURCE_FORM}|) # ")


class HookTable(Struct, frozen=True):
    """What Remit registers with one host."""

    events: dict[str, str | None]  # each with its matcher
    tool_calls: tuple[str, ...] = ("PreToolUse",)  # the events that can be denied
    variables: tuple[str, ...] = ()  # more for the line to export, each as `NAME=value` in sh
    opening: str = ""  # what the line starts with
    commands: Commands = Commands()
    blocks_on_failure: bool = True


def hook_line(table: HookTable, scope: str, event: str, fallback: Fallback = USUAL) -> str:
    variables = " ".join([f"{ENTRY_VARIABLE}={ENTRY_VERSION}", *table.variables])
    start = _start_from_path(scope) if scope in PORTABLE_SCOPES else _start_this_install(scope)
    is_call = event in table.tool_calls
    otherwise = in_sh(fallback, scope, event, is_call, table.commands)
    line = f"{table.opening}export {variables}; {start}; {otherwise}"
    if scope in PORTABLE_SCOPES:
        line = f"{_HIDE_FROM_POWERSHELL}; {line} #>; {in_powershell(fallback, event, is_call)}"
    if fallback != USUAL:
        line += f" # if-missing={'deny' if fallback.denies else 'warn'} from={fallback.source}"
    return line + MARK


def fallback_of(commands: Iterable[str]) -> Fallback:
    """That with which these lines were written."""
    note = next(filter(None, map(_FALLBACK_NOTE.search, commands)), None)
    return Fallback(note[1] == "deny", note[2]) if note else USUAL


def is_marked(command: str) -> bool:
    """Whether some release of Remit wrote this."""
    return bool(_ANY_RELEASES_MARK.search(command))


def is_of_version_1(command: str) -> bool:
    """The first line, like a plain `remit hook`, does not tell the hook its version."""
    return f"{ENTRY_VARIABLE}=" not in command


def is_hook_line(command: str) -> bool:
    """A plain `remit hook` that the user wrote counts too."""
    if is_marked(command):
        return True
    try:
        program, *arguments = shlex.split(command)
    except ValueError:
        return False
    is_hook = arguments == ["hook"] or arguments[:-1] == ["hook", "--scope"]
    return is_hook and program.rpartition("/")[2] == "remit"


def _start_this_install(scope: str) -> str:
    python, launcher = shell_word(sys.executable), shell_word(folders.PACKAGE + "/launch.py")
    return f'py={python} hook={launcher}; "$py" -I -S "$hook" --scope {scope} && exit'


def _start_from_path(scope: str) -> str:
    # Relative entries would find the project's own files. Desktop apps lack ~/.local/bin.
    return (
        'IFS=:; for d in $PATH ~/.local/bin; do case $d in /*) [ -x "$d/remit" ] && '
        f'PYTHONPATH= "$d/remit" hook --scope {scope} && exit;; esac; done'
    )
