"""A verdict, in the form that Copilot CLI acts on."""

from remit.hosts.common import answers
from remit.model.events import Json
from remit.model.verdicts import Verdict


def answer(event_name: str, verdict: Verdict) -> Json:
    whole = answers.answer(event_name, verdict)
    if verdict.context and event_name != "PreToolUse":
        whole["additionalContext"] = whole.pop("hookSpecificOutput")["additionalContext"]
    if list(whole) == ["systemMessage"]:
        # The user is shown only progress, and the client reads nothing else in such an answer.
        whole |= {"type": "progress", "message": whole["systemMessage"]}
    return whole
