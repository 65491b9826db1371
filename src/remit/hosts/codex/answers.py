"""A verdict, in the form that Codex acts on.

Codex runs a call whose answer has `ask`, `continue` or a key that it does not know, even beside a
denial. So nothing here says more than it must.
"""

from msgspec.structs import replace

from remit.hosts.common import answers
from remit.model.events import Event, Json, Spawn
from remit.model.verdicts import Rewrite, Verdict

_TAKE_NO_CONTEXT = ("SubagentStop", "PostCompact")


def answer(event: Event | None, verdict: Verdict) -> Json:
    grounds = verdict.grounds
    is_rewritten = isinstance(event, Spawn) and isinstance(verdict.objection, Rewrite)
    kept = Verdict(verdict.caller, notices=verdict.notices)
    kept.context = [] if event and event.name in _TAKE_NO_CONTEXT else verdict.context
    if grounds:
        kept.objection = replace(grounds, ends_agent=False)
    elif is_rewritten:
        kept.objection = verdict.objection
    whole = answers.answer(event, kept)
    if grounds and grounds.sandbox_line:
        # Codex adds a full stop to the reason, which would seem to be a part of the line.
        whole["hookSpecificOutput"]["permissionDecisionReason"] += "\nThe line ends there"
    if kept.updated_input is not None:
        # Codex ignores a rewrite without it. It approves nothing: the user's own rules still apply.
        whole["hookSpecificOutput"]["permissionDecision"] = "allow"
    return whole
