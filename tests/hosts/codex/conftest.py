"""Sends the payloads that Codex 0.177.3 sent, or variations of them, to the hook."""

import json
import os
import uuid
from pathlib import Path

import pytest

from remit import hook
from tests.guarding import write

PAYLOADS = Path(__file__).with_name("payloads")
KEYS = {"hookSpecificOutput", "systemMessage", "decision", "reason"}
SPECIFIC_KEYS = {
    "additionalContext", "hookEventName", "permissionDecision", "permissionDecisionReason",
    "updatedInput",
}  # fmt: skip


class Codex:
    def __init__(self, guard):
        self.project, self.policy = guard.project, guard.policy

    def role(self, name, *lines, folder=None):
        head = [f'name = "{name}"', 'description = "d"', 'developer_instructions = "Work."']
        path = (folder or self.project / ".codex/agents") / f"{name}.toml"
        return write(path, "\n".join([*head, *lines]))

    def send(self, name, **changes):
        """The answer's fields, flattened. Codex would run the call if it had any others."""
        captured = (PAYLOADS / f"{name}.json").read_text()
        payload = json.loads(captured.replace("/mnt/project", str(self.project)))
        payload |= {"session_id": "s", "tool_use_id": uuid.uuid4().hex, **changes}
        text = hook.respond(json.dumps(payload).encode(), os.environ | {"REMIT_HOOK_HOST": "codex"})
        whole = json.loads(text or "{}")
        specific = whole.get("hookSpecificOutput", {})
        assert whole.keys() <= KEYS
        assert specific.keys() <= SPECIFIC_KEYS
        is_rewrite = "updatedInput" in specific
        assert specific.get("permissionDecision") in (["allow"] if is_rewrite else [None, "deny"])
        assert not is_rewrite or payload["tool_name"].endswith("spawn_agent")
        assert "fault" not in whole.get("systemMessage", "").replace("default", "")
        return whole | specific

    def denial(self, tool, tool_input, by="default"):
        """Empty if the call passes."""
        given = {"tool_name": tool, "tool_input": tool_input, "agent_type": by}
        answer = self.send("PreToolUse.apply_patch.subagent", **given)
        return answer.get("permissionDecisionReason", "")

    def bash(self, command, by="default"):
        return self.denial("Bash", {"command": command}, by)

    def spawn(self, parent="gpt-6.3-astra", transcript=None, **given):
        changes = {"tool_input": given, "model": parent, "transcript_path": transcript}
        return self.send("PreToolUse.spawn-v2.main", **changes)


@pytest.fixture
def codex(guard):
    return Codex(guard)
