"""What the hosts that speak Claude Code's hook format do alike."""

import os
from collections.abc import Mapping
from functools import cached_property

from msgspec.structs import replace

from remit.base import processes
from remit.hosts.common import answers
from remit.hosts.common.locations import locate
from remit.hosts.common.payloads import text
from remit.hosts.protocol import Host
from remit.model.events import Caller, Event, Identity, Json, ToolCall
from remit.model.locations import Locations
from remit.model.verdicts import Verdict


class BaseHost(Host):
    def __init__(self, environment: Mapping[str, str], payload: object = None) -> None:
        self.environment = environment
        self._payload = payload

    @cached_property
    def locations(self) -> Locations:
        """Found late, so that the hook can still read the event and answer if this fails."""
        return locate(self.environment, text(self._payload, "cwd") or ".")

    def call(self, tool: str, tool_input: Json, agent_type: str | None, folder: str) -> ToolCall:
        asked = {"tool_name": tool, "tool_input": tool_input, "cwd": folder}
        # Only an old Claude Code sends no `model`.
        call = self.event({"hook_event_name": "PreToolUse", "model": "", **asked})
        assert isinstance(call, ToolCall)
        caller = Caller() if agent_type is None else Caller(Identity.TYPE, "imagined", agent_type)
        return replace(call, caller=caller)

    def answer(self, event: Event | None, verdict: Verdict) -> Json:
        return answers.answer(event, verdict)

    def _client_arguments(self) -> list[str]:
        """Empty if the hook's line does not name the client's process, as in version 1."""
        client = self.environment.get("REMIT_CLIENT_PID", "")
        return processes.arguments(int(client)) if client.isdecimal() else []

    def _folder(self, call: ToolCall) -> str:
        return call.folder if os.path.isabs(call.folder) else self.locations.launch
