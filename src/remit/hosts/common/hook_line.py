"""The shell line that a host runs for each event.

It is a stored format: every later release must recognise it by `MARK` and keep it working. Its
second half runs when Remit is gone, so that half needs nothing of Remit's.
"""

import json
import re
import shlex
import sys

from msgspec import Struct

from remit.base import folders
from remit.base.text import shell_word

# The line says which version it is of, and so which events the hook will be sent.
ENTRY_VARIABLE, ENTRY_VERSION = "REMIT_HOOK_ENTRY", "2"
MARK = f" # remit-hook/{ENTRY_VERSION}"
_ANY_RELEASES_MARK = re.compile(r" # remit-hook/[0-9]*\s*$")
PORTABLE_SCOPES = ("project", "plugin")  # used on other machines, so they name no path

MISSING_DENIAL = (
    "[remit: local hook] Remit is registered but missing, so subagents may not use tools. "
    "Stop, and report that the user must install Remit again or remove its hook."
)
MISSING_WARNING = (
    "[remit] Remit is registered but missing: subagents are denied and main is unguarded. "
    "Install it again and run `remit init`, or remove its hook."
)

# Succeeds for a call of main's, or for one by which an agent hands in its report. A tool's input
# can hold an "agent_id" too, so this collects only the strings at the payload's top level.
_MAY_PASS = (
    r"""sed 's/\\.//g' | awk -v 'RS="' """
    """'NR%2{d+=gsub(/[{]/,"")-gsub(/[}]/,"");next} d==1{s[$0]} END{exit !("tool_name" in s&&"""
    """(!("agent_id" in s)||"StructuredOutput" in s||"SubagentHandback" in s))}'"""
)


class HookTable(Struct, frozen=True):
    """What Remit registers with one host."""

    events: dict[str, str | None]  # each with its matcher
    tool_calls: tuple[str, ...] = ("PreToolUse",)  # the events that can be denied
    variables: tuple[str, ...] = ()  # more for the line to export, each as `NAME=value` in sh
    opening: str = ""  # what the line starts with
    blocks_on_failure: bool = True


def hook_line(table: HookTable, scope: str, event: str) -> str:
    variables = " ".join([f"{ENTRY_VARIABLE}={ENTRY_VERSION}", *table.variables])
    start = _start_from_path(scope) if scope in PORTABLE_SCOPES else _start_this_install(scope)
    return f"{table.opening}export {variables}; {start}; {_when_missing(table, scope, event)}{MARK}"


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
    start = f'exec "$py" -I -S "$hook" --scope {scope}'
    return f'py={python} hook={launcher}; [ -x "$py" ] && [ -r "$hook" ] && {start}'


def _start_from_path(scope: str) -> str:
    # Relative entries would find the project's own files. Desktop apps lack ~/.local/bin.
    # No `exec`: a command that has lost its Python fails, and then counts as missing.
    return (
        'IFS=:; for d in $PATH ~/.local/bin; do case $d in /*) [ -x "$d/remit" ] && '
        f'PYTHONPATH= "$d/remit" hook --scope {scope} && exit;; esac; done'
    )


def _when_missing(table: HookTable, scope: str, event: str) -> str:
    stay_quiet = "exec cat >/dev/null"  # the host counts a hook that leaves its input as failed
    warn = _echo({"systemMessage": MISSING_WARNING})
    steps = ["PATH=/usr/bin:/bin:$PATH"]
    if event in (*table.tool_calls, "SessionStart") and scope != "managed":
        steps.append(f'[ "$REMIT" = off ] && {stay_quiet}')
    if event in table.tool_calls:
        denial = {"permissionDecision": "deny", "permissionDecisionReason": MISSING_DENIAL}
        deny = _echo({"hookSpecificOutput": {"hookEventName": event, **denial}})
        steps.append(f"{_MAY_PASS} && {warn} || {deny}")
    else:
        steps += [warn, stay_quiet] if event == "SessionStart" else [stay_quiet]
    return "; ".join(steps)


def _echo(answer: object) -> str:
    return "echo " + shell_word(json.dumps(answer, separators=(",", ":")))
