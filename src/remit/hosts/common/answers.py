"""A verdict, in the form that the client acts on."""

from remit.model.events import Event, Json
from remit.model.verdicts import Verdict


def answer(event: Event | None, verdict: Verdict) -> Json:
    """Empty when there is nothing to say. It never says "allow": that is the user's to say."""
    event_name = event.name if event else "PreToolUse"
    whole: Json = {}
    specific: Json = {}
    if verdict.denial and event_name in ("SubagentStop", "ConfigChange"):
        whole = {"decision": "block", "reason": verdict.reason}
    elif verdict.denial:
        specific = {"permissionDecision": "deny", "permissionDecisionReason": verdict.reason}
    elif verdict.question:
        specific = {"permissionDecision": "ask", "permissionDecisionReason": verdict.reason}
    if verdict.updated_input is not None:
        specific["updatedInput"] = verdict.updated_input
    if verdict.denial and verdict.denial.ends_agent:
        whole |= {"continue": False, "stopReason": verdict.reason}
    if verdict.context:
        specific["additionalContext"] = "\n".join(verdict.context)
    if specific:
        whole["hookSpecificOutput"] = {"hookEventName": event_name, **specific}
    if notices := dict.fromkeys(verdict.notices):
        whole["systemMessage"] = "\n".join(f"[remit] {notice}" for notice in notices)
    return whole
