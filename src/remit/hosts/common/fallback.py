"""What the hook line does when Remit does not start. It needs nothing of Remit's."""

import json

from msgspec import Struct

from remit.base.text import shell_word

MISSING = "Remit is registered but missing"  # stored lines of every version say this
NEEDS_WSL = "Remit needs WSL, and does not run on native Windows"
SOURCE_FORM = r"git\+(?:https?|ssh|git)://[A-Za-z0-9_.:/@~%+-]+"  # no shell needs it quoted

_STAY_QUIET = "exec cat >/dev/null"  # the host counts a hook that leaves its input as failed
# A tool's input can hold an "agent_id" too, so this puts only the top level's strings in `s`.
_READ_KEYS = (
    r"""sed 's/\\.//g' | awk -v 'RS="' 'NR%2{d+=gsub(/[{]/,"")-gsub(/[}]/,"");next} d==1{s[$0]}"""
)
_IS_MAIN_OR_REPORT = '(!("agent_id" in s)||"StructuredOutput" in s||"SubagentHandback" in s)'


class Fallback(Struct, frozen=True):
    """What the one who commits the line has chosen for teammates who lack Remit."""

    denies: bool = True  # subagents
    source: str = ""  # what `pipx install` takes, if that is known

    @property
    def how_to_install(self) -> str:
        if self.source:
            return f"run `pipx install {self.source}`"
        return "run `pipx install .` in a clone of its repository (it is not on PyPI)"


class Commands(Struct, frozen=True):
    """What a host's user is told to do."""

    init: str = "remit init"
    switch_off: str = "set REMIT=off"


USUAL = Fallback()


def in_sh(fallback: Fallback, scope: str, event: str, is_call: bool, commands: Commands) -> str:
    steps = ["PATH=/usr/bin:/bin:$PATH"]
    if not (is_call or event == "SessionStart"):
        return f"{steps[0]}; {_STAY_QUIET}"
    if scope != "managed":
        steps.append(f"case $REMIT in [Oo][Ff][Ff]) {_STAY_QUIET};; esac")
    remedy = _remedy(fallback, scope, commands)
    warn, deny = _answers(fallback, event, f"{MISSING} or broken", remedy)
    if not is_call:
        return "; ".join([*steps, warn, _STAY_QUIET])
    # No tool's name is left if Remit read the call and then died. That is always denied.
    may_pass = '"tool_name" in s' + (f"&&{_IS_MAIN_OR_REPORT}" if fallback.denies else "")
    return "; ".join([*steps, f"{_READ_KEYS} END{{exit !({may_pass})}}' && {warn} || {deny}"])


def in_powershell(fallback: Fallback, event: str, is_call: bool) -> str:
    if not (is_call or event == "SessionStart"):
        return "$input >$null"
    start = "$text = $input | Out-String; if ($env:REMIT -eq 'off') {exit}"
    warn, deny = _answers(fallback, event, NEEDS_WSL, "work in WSL, or set REMIT=off")
    if not (is_call and fallback.denies):
        return f"{start}; {warn}"
    is_held = "$call.agent_id -and $call.tool_name -notin 'StructuredOutput','SubagentHandback'"
    parse = "try {$call = ConvertFrom-Json $text} catch {}"
    return f"{start}; {parse}; if ({is_held}) {{{deny}}} else {{{warn}}}"


def _remedy(fallback: Fallback, scope: str, commands: Commands) -> str:
    if scope == "managed":
        return "ask an administrator to reinstall it"
    if scope in ("local", "user"):
        return f"reinstall it and run `{commands.init} --scope {scope}`, or {commands.switch_off}"
    return f"{fallback.how_to_install}, with --force to reinstall, or {commands.switch_off}"


def _answers(fallback: Fallback, event: str, cause: str, remedy: str) -> tuple[str, str]:
    """A command that warns the user, and one that denies a subagent's call."""
    effect = "subagents are denied and main" if fallback.denies else "every agent"
    warning = f"[remit] {cause}: {effect} is unguarded. To mend that, {remedy}."
    reason = (
        f"[remit: local hook] {cause}, so subagents may not use tools. "
        f"Stop, and report that the user must {remedy}."
    )
    denial = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    answer = {"hookSpecificOutput": {"hookEventName": event, **denial}}
    return _echo({"systemMessage": warning}), _echo(answer)


def _echo(answer: object) -> str:
    return "echo " + shell_word(json.dumps(answer, separators=(",", ":")))
