"""What the registered command runs, under `python -I -S`. Settings files name it: never move it.

Python compiles a script on every run, so keep it tiny.
"""

import sys

sys.path.append(__file__.rsplit("/", 2)[0])
try:
    from remit.quickstart import hasten

    hasten()
    from remit.hook import main
except Exception:  # half removed, or halfway through an upgrade: act as a missing install does
    import json
    import os

    text = "[remit: local hook] Remit's install is damaged, so subagents are denied. Reinstall it."
    event = json.load(sys.stdin.buffer)
    name = event["hook_event_name"]
    answer: object = {"systemMessage": text}
    is_report = event.get("tool_name") in ("StructuredOutput", "SubagentHandback")
    if name.startswith("Pre") and "agent_id" in event and not is_report:
        denial = {"permissionDecision": "deny", "permissionDecisionReason": text}
        answer = {"hookSpecificOutput": {"hookEventName": name, **denial}}
    if os.getenv("REMIT") != "off" or "managed" in sys.argv:
        print(json.dumps(answer))
else:
    main(sys.argv[1:])
