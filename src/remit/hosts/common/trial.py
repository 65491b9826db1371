"""Running a registered command on a made-up call, as a host would."""

import json
import subprocess
import tempfile
from collections.abc import Mapping

from remit.base import identity
from remit.base.files import decode
from remit.hosts.common.entries import TIMEOUT_SECONDS
from remit.hosts.common.fallback import MISSING
from remit.hosts.installation import Trial
from remit.model.events import Json


def sample_call(folder: str, agent_type: str | None, tool: str, tool_input: Json) -> Json:
    """The payload of a call by a subagent of this type, or else by main."""
    return {
        "session_id": "sample",
        "cwd": folder,
        "permission_mode": "default",
        **({"agent_id": "sample", "agent_type": agent_type} if agent_type else {}),
        "hook_event_name": "PreToolUse",
        "tool_name": tool,
        "tool_input": tool_input,
    }


def try_command(
    command: str, payload: Json, environment: Mapping[str, str], shell: str = "/bin/sh"
) -> Trial:
    """Its state goes to a throwaway folder: it leaves no log line, and it sees no pause."""
    with tempfile.TemporaryDirectory(prefix="remit-") as state:
        variables = {**environment, "XDG_STATE_HOME": state, "REMIT_RESIDENT": "off"}
        variables["PATH"] = identity.lasting_path(environment)
        try:
            done = subprocess.run(
                [shell, "-c", command],
                input=json.dumps(payload).encode(),
                capture_output=True,
                cwd=payload["cwd"],
                env=variables,
                timeout=TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return Trial(fault=f"it gave no answer within {TIMEOUT_SECONDS} seconds")
    if done.returncode != 0:
        last_line = decode(done.stderr, "replace").strip().rpartition("\n")[2]
        return Trial(fault=f"it exited with status {done.returncode}: {last_line}")
    try:
        answer = json.loads(done.stdout.strip() or b"{}")
        specific = answer.get("hookSpecificOutput", {})
        is_denied = specific.get("permissionDecision") == "deny"
    except (ValueError, AttributeError):
        return Trial(fault="it printed something other than one JSON object, or a startup file did")
    reason = specific.get("permissionDecisionReason", "") if is_denied else None
    return Trial(reason, is_missing=MISSING in str(reason or answer.get("systemMessage")))
