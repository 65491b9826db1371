"""Copilot CLI as a `Host`. The modules beside this one do the work."""

import os
from collections.abc import Mapping
from functools import cached_property

from remit.base.paths import is_within
from remit.hosts.common.hook_line import ENTRY_VARIABLE
from remit.hosts.common.host import BaseHost
from remit.hosts.copilot import events, tools
from remit.hosts.copilot.agents import Agents
from remit.hosts.copilot.definitions import DEFAULT_AGENT
from remit.hosts.copilot.family import Placements
from remit.hosts.copilot.settings import copilot_home, mcp_servers
from remit.hosts.copilot.transcripts import Transcripts
from remit.hosts.protocol import Traits
from remit.model.edits import Edit
from remit.model.effects import Step
from remit.model.events import Event, Json, ToolCall
from remit.model.verdicts import Verdict

_OWN_FILES = ("files", "plan.md", "research")  # in the session's folder


class Copilot(BaseHost):
    traits = Traits(
        name="Copilot CLI",
        spawn_tool="task",
        message_tool="write_agent",
        write_tool="create or Add File",
        default_agent=DEFAULT_AGENT,
        effort_field=events.EFFORT_FIELD,
        announces_agents=False,
        shows_notices_alone=True,
    )
    placements = Placements()

    @staticmethod
    def has_sent(payload: Json, environment: Mapping[str, str]) -> bool:
        """Tells its payloads from those of VS Code's own agent, which are much alike."""
        if "parent_agent_id" in payload or "COPILOT_PROJECT_DIR" in environment:
            return True  # only a hook gets that variable, but a shell passes on COPILOT_CLI
        is_editors = not {"tool_use_id", "hookEventName", "transcript_path"}.isdisjoint(payload)
        return not is_editors and ("COPILOT_CLI" in environment or "tool_name" in payload)

    @cached_property
    def agents(self) -> Agents:
        return Agents(self.locations, self._home, "COPILOT_MODEL" in self.environment)

    @cached_property
    def transcripts(self) -> Transcripts:
        return Transcripts(self._home)

    @cached_property
    def is_headless(self) -> bool:
        return any(
            word.partition("=")[0] in ("-p", "--prompt") for word in self._client_arguments()
        )

    @property
    def reports_call_ends(self) -> bool:
        return ENTRY_VARIABLE in self.environment

    def event(self, payload: object) -> Event:
        return events.read_event(payload, lambda: mcp_servers(self.locations, self._home))

    def steps(self, call: ToolCall) -> list[Step]:
        return tools.steps_of(call, self._folder(call), self.locations, self.environment)

    def edits(self, call: ToolCall) -> list[Edit]:
        return tools.edits(call, self._folder(call))

    def subject(self, tool: str, tool_input: Json) -> str:
        return tools.subject_of(tool, tool_input)

    def answer(self, event: Event | None, verdict: Verdict) -> Json:
        whole = super().answer(event, verdict)
        if verdict.context and not isinstance(event, ToolCall):
            whole["additionalContext"] = whole.pop("hookSpecificOutput")["additionalContext"]
        if list(whole) == ["systemMessage"]:
            # The user is shown only progress, and the client reads nothing else in such an answer.
            whole |= {"type": "progress", "message": whole["systemMessage"]}
        return whole

    def is_own_file(self, path: str, event: Event) -> bool:
        folder = os.path.realpath(self.transcripts.session_folder(event))
        return any(is_within(f"{folder}/{name}", path) for name in _OWN_FILES)

    @cached_property
    def _home(self) -> str:
        return copilot_home(self.locations, self.environment)
