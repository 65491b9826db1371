"""Sends the hook what Copilot CLI 1.0.102 sent in one session, as it was or with changes."""

import itertools
import json
import os
from pathlib import Path

import pytest

from remit import hook
from tests.guarding import MAIN, Answer, write

_LINES = Path(__file__).with_name("payloads.jsonl").read_text().splitlines()
SESSION = json.loads(_LINES[0])["session_id"]
AGENT = "general-purpose"


class Copilot:
    def __init__(self, guard, home):
        self.project, self.home, self.policy = guard.project, home, guard.policy
        self.environment = {
            "CLAUDE_PROJECT_DIR": str(self.project),
            "COPILOT_CLI": "1",
            "COPILOT_PROJECT_DIR": str(self.project),
            "REMIT_HOOK_ENTRY": "2",
        }
        moved = (line.replace("/mnt/project", str(self.project)) for line in _LINES)
        self.payloads = [json.loads(line.replace("/mnt/home", str(home))) for line in moved]
        self._clock = itertools.count()

    def payload(self, event, by=AGENT, tool=None):
        """The first that was captured. A subagent's start has no name for its event."""
        return next(
            one | {"timestamp": next(self._clock)}
            for one in self.payloads
            if one.get("hook_event_name", "SubagentStart") == event
            and (one.get("agent_type"), one.get("tool_name")) == (by, tool)
        )

    def send(self, payload):
        answer = Answer(hook.respond(json.dumps(payload).encode(), os.environ | self.environment))
        if payload.get("hook_event_name") != "PreToolUse":
            answer.context = answer.whole.get("additionalContext", "")
        return answer

    def event(self, event, by=AGENT, tool=None, **fields):
        return self.send(self.payload(event, by, tool) | fields)

    def tool(self, name, given, agent_type=AGENT, event="PreToolUse", **fields):
        payload = self.payload("PreToolUse", MAIN if agent_type is MAIN else AGENT, "Bash")
        identity = {"agent_type": agent_type} if agent_type else {}
        call = {"hook_event_name": event, "tool_name": name, "tool_input": given}
        return self.send(payload | identity | call | fields)

    def spawn(self, agent_type=AGENT, **given):
        usual = self.payload("PreToolUse", MAIN, "Agent")["tool_input"]
        asked = {key: value for key, value in usual.items() if key != "model"}
        return self.tool("Agent", asked | {"agent_type": agent_type, **given}, MAIN)

    def run_main_on(self, model, effort=None, **usage):
        data = {"selectedModel": model} | ({"reasoningEffort": effort} if effort else {})
        rows = [{"type": "session.start", "data": data}]
        rows += [{"type": "session.usage_record", "data": {"usage": usage}}] if usage else []
        path = self.home / f".copilot/session-state/{SESSION}/events.jsonl"
        write(path, "\n".join(map(json.dumps, rows)))


@pytest.fixture
def copilot(guard, home):
    return Copilot(guard, home)
