"""Claude Code as a `Host`. The modules beside this one do the work."""

import re
from collections.abc import Mapping
from functools import cached_property, partial

from remit.hosts.claude import edits, events, launches, permissions, scratch, tools
from remit.hosts.claude.agents import WORKFLOW_AGENT, Agents
from remit.hosts.claude.callers import DEFAULT_AGENT
from remit.hosts.claude.live_transcripts import LiveTranscripts
from remit.hosts.claude.placements import Placements
from remit.hosts.claude.process import client_version
from remit.hosts.claude.settings import all_settings
from remit.hosts.claude.shells import Shells
from remit.hosts.claude.wiring import Wiring
from remit.hosts.claude.workflows.runs import Workflows
from remit.hosts.common.hook_line import ENTRY_VARIABLE, ENTRY_VERSION
from remit.hosts.common.host import BaseHost
from remit.hosts.common.payloads import text
from remit.hosts.protocol import Traits
from remit.model.edits import Edit
from remit.model.effects import Step, Write
from remit.model.events import Event, Json, ToolCall


class ClaudeCode(BaseHost):
    traits = Traits(
        name="Claude Code",
        command_tools=("Bash", "Monitor"),
        input_example='{"file_path": "a.txt"}',
        spawn_tool="Agent",
        message_tool="SendMessage",
        write_tool="Write",
        default_agent=DEFAULT_AGENT,
        workflow_agent=WORKFLOW_AGENT,
        own_tiers=("fork", "claudecodeguide", "statuslinesetup"),
        settings_editors=("statusline-setup",),
    )
    transcripts = LiveTranscripts()

    @cached_property
    def agents(self) -> Agents:
        return Agents(self.locations, self.environment)

    @cached_property
    def workflows(self) -> Workflows:
        return Workflows(self.locations)

    @cached_property
    def placements(self) -> Placements:
        return Placements(self.locations)

    @cached_property
    def shells(self) -> Shells:
        return Shells(self.locations, self.environment)

    @cached_property
    def wiring(self) -> Wiring:
        return Wiring(self.locations, self.environment)

    @staticmethod
    def has_sent(payload: Json) -> bool:
        """It sends no `timestamp`, as the others do. This keeps it guarded if it comes to."""
        is_own_store = re.search(r"/projects/[^/]+/[^/]+\.jsonl$", text(payload, "transcript_path"))
        return bool(is_own_store) or "permission_mode" in payload or "prompt_id" in payload

    @classmethod
    def detached(cls, environment: Mapping[str, str]) -> "ClaudeCode":
        return cls({name: value for name, value in environment.items() if name != "CLAUDE_PID"})

    @property
    def version(self) -> str:
        return ".".join(map(str, client_version(self.environment)))

    @property
    def is_headless(self) -> bool:
        """Under `-p` or an SDK."""
        return self.environment.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")

    @property
    def reports_call_ends(self) -> bool:
        return self.environment.get(ENTRY_VARIABLE) == ENTRY_VERSION

    @property
    def asks_before_launch(self) -> bool:
        return launches.is_mod_loaded(self.environment)

    def event(self, payload: object) -> Event:
        return events.read_event(payload, self.environment)

    def steps(self, call: ToolCall) -> list[Step]:
        return tools.steps_of(call, self._folder(call), self.locations, self.environment)

    def edits(self, call: ToolCall) -> list[Edit]:
        if call.tool not in edits.TOOLS:
            return []
        writes = (one for one in self.steps(call)[0].effects if isinstance(one, Write))
        return [Edit(str(next(writes).path), partial(edits.edited, call), call.tool == "Write")]

    def subject(self, tool: str, tool_input: Json) -> str:
        return tools.subject_of(tool, tool_input)

    def expects_end(self, call: ToolCall, answer: str) -> bool:
        is_malformed = answer.startswith("<tool_use_error>")  # and so met no hook at all
        is_matched = bool(re.fullmatch(events.SPAWNS_AND_WRITERS, call.tool))
        return self.reports_call_ends and is_matched and not is_malformed

    def is_own_file(self, path: str, event: Event) -> bool:
        return scratch.is_own_file(path, event, self.locations, self.environment)

    def scratchpad(self, event: Event) -> str:
        return scratch.scratchpad(event, self.locations, self.environment)

    def rule_against(self, step: Step) -> str | None:
        return permissions.rule_against(step, self._settings, self.locations.home)

    @cached_property
    def _settings(self) -> list[Json]:
        return all_settings(self.locations)
