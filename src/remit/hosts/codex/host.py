"""Codex CLI as a `Host`. The modules beside this one do the work."""

import os
from functools import cached_property

from remit.base.paths import is_within
from remit.hosts.codex import answers, events, rules, tools
from remit.hosts.codex.agents import Agents
from remit.hosts.codex.roles import DEFAULT_ROLE
from remit.hosts.codex.settings import codex_home, config_folders
from remit.hosts.codex.transcripts import Transcripts, opening, transcript_of
from remit.hosts.common.host import BaseHost
from remit.hosts.common.locations import locate_from
from remit.hosts.protocol import Traits
from remit.model.edits import Edit
from remit.model.effects import Step
from remit.model.events import Event, Json, ToolCall
from remit.model.locations import Locations
from remit.model.verdicts import Verdict


class Codex(BaseHost):
    traits = Traits(
        name="Codex",
        spawn_tool=events.SPAWN_TOOL,
        message_tool="send_message",
        write_tool="Add File",
        default_agent=DEFAULT_ROLE,
        aliases={"explorer": "Explore"},
        context_limit=9_000,
        effort_field=events.EFFORT_FIELD,
        can_ask=False,
        announces_agents=False,
    )
    transcripts = placements = Transcripts()
    reports_call_ends = True

    @staticmethod
    def has_sent(payload: object) -> bool:
        """For a line that was written by hand, or copied from Claude Code's settings."""
        return os.path.basename(transcript_of(payload)).startswith("rollout-")

    @cached_property
    def locations(self) -> Locations:
        """The hook starts in the session's folder. A payload's `cwd` is the agent's own choice."""
        return locate_from(".", self.environment)

    @cached_property
    def agents(self) -> Agents:
        return Agents(self._config_folders, codex_home(self.environment))

    @cached_property
    def is_headless(self) -> bool:
        """A transcript tells only how the session began, and under `--ephemeral` there is none."""
        if {"e", "exec"}.isdisjoint(self._client_arguments()):
            return False
        transcript = transcript_of(self._payload)
        return not transcript or opening(transcript).get("originator") == "codex_exec"

    def event(self, payload: object) -> Event:
        return events.read_event(payload)

    def steps(self, call: ToolCall) -> list[Step]:
        return tools.steps_of(call, self._folder(call), self.locations, self.environment)

    def edits(self, call: ToolCall) -> list[Edit]:
        return tools.edits(call, self._folder(call))

    def subject(self, tool: str, tool_input: Json) -> str:
        return tools.subject_of(tool, tool_input)

    def answer(self, event: Event | None, verdict: Verdict) -> Json:
        return answers.answer(event, verdict)

    def is_own_file(self, path: str, event: Event) -> bool:
        notes = codex_home(self.environment) + "/memories/extensions/ad_hoc/notes"
        return is_within(os.path.realpath(notes), path)

    def rule_against(self, step: Step) -> str | None:
        return rules.rule_against(step, self._config_folders)

    @cached_property
    def _config_folders(self) -> list[str]:
        return config_folders(self.locations, self.environment)
