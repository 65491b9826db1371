"""What the registered command runs, under `python -I -S`. Settings files name it: never move it.

Python compiles a script on every run, so keep it tiny.
"""

import sys

sys.path.append(__file__.rsplit("/", 2)[0])
try:
    from remit.hotpath import hasten

    hasten()
    from remit.hook import main
except Exception:  # half removed, or halfway through an upgrade: act as a missing install does
    import json

    text = "[remit: local hook] Remit's install is damaged, so subagents are denied. Reinstall it."
    event = json.load(sys.stdin.buffer)
    if "agent_id" in event and "tool_input" in event and "tool_response" not in event:
        denial = {"permissionDecision": "deny", "permissionDecisionReason": text}
        denial["hookEventName"] = event["hook_event_name"]
        print(json.dumps({"hookSpecificOutput": denial}))
    else:
        print(json.dumps({"systemMessage": text}))
else:
    main(sys.argv[1:])
