"""A script that answers as a missing install does, for one that cannot be imported.

It must import nothing of Remit's, and run on Python 3.6. `launch.py` passes what it has
`already_read` of the event.
"""

import json
import os
import sys

is_managed = "managed" in sys.argv
init, switch = "remit init", "set REMIT=off"
if os.getenv("REMIT_HOOK_HOST") == "codex":
    init, switch = "remit init --host codex", "run `REMIT=off codex --no-daemon`"
text = (
    "[remit: local hook] Remit's install is damaged, or was not made for this Python "
    f"({sys.version.split()[0]}), so subagents are denied and main is unguarded. The user must "
    f"reinstall it with Python 3.11 or later and run `{init}` again"
) + ("." if is_managed else f", or {switch}.")
event = json.loads(globals().get("already_read", b"") + sys.stdin.buffer.read())
name = event.get("hook_event_name", "")
is_call = name.startswith("Pre")
answer: object = {"systemMessage": text}
is_report = event.get("tool_name") in ("StructuredOutput", "SubagentHandback")
if is_call and "agent_id" in event and not is_report:
    denial = {"permissionDecision": "deny", "permissionDecisionReason": text}
    answer = {"hookSpecificOutput": {"hookEventName": name, **denial}}
is_off = os.getenv("REMIT", "").strip().lower() == "off" and not is_managed
if (is_call or name == "SessionStart") and not is_off:
    print(json.dumps(answer))
