"""What the guards need from a host. Each host is a folder beside this file.

A method with a body is optional: the body is the answer of a host that lacks the feature. So a
small host inherits from these classes, and writes only the rest.
"""

from collections.abc import Iterator, Mapping
from typing import Protocol

from msgspec import Struct

from remit.model.agents import Choice, Definition, HostWorktree, Placement, Source
from remit.model.edits import Edit
from remit.model.effects import Step
from remit.model.events import AgentFinished, CallFailed, Event, Json, Spawn, ToolCall, WorkflowCall
from remit.model.findings import Finding
from remit.model.locations import Locations
from remit.model.usage import Reply
from remit.model.verdicts import Verdict
from remit.model.workflows import Workflow


class Traits(Struct, frozen=True, kw_only=True):
    """A host's own names and limits."""

    name: str
    shell_tool: str = "Bash"
    command_tools: tuple[str, ...] = ("Bash",)  # all that can run a shell command
    command_field: str = "command"  # of their input
    input_example: str = '{"path": "a.txt"}'  # of some tool, as JSON
    spawn_tool: str
    message_tool: str  # by which a teammate reports
    write_tool: str  # gives a file its whole contents
    default_agent: str
    workflow_agent: str = ""  # the type of a workflow's agent that names none
    own_tiers: tuple[str, ...] = ()  # normal names of types whose model the host picks itself
    aliases: dict[str, str] = {}  # for a type, another name whose `[agent.X]` tables it takes too
    settings_editors: tuple[str, ...] = ()  # types that exist to edit protected files
    context_limit: int = 10_000  # of a brief, in UTF-16 units
    effort_field: str = "effort"  # of the spawn tool
    can_ask: bool = True  # the hook can have the user asked about a call
    # The hook hears when a parent gets its agent's report, and when an agent is resumed. If not,
    # both are worked out when the agent finishes.
    announces_agents: bool = True
    shows_notices_alone: bool = False  # only in an answer that says nothing else
    is_supported: bool = True  # if not, nothing is enforced, and the user is told so


class Agents(Protocol):
    """The types that can be started, and what they would run on. An axis is model or effort."""

    def definition(self, agent_type: str) -> Definition | None:
        return next((one for one in self.definitions() if one.name == agent_type), None)

    def definitions(self) -> list[Definition]:
        return []

    def dropped(self) -> dict[str, str]:
        """Each file that is meant to define a type and does not, with the cause as a clause."""
        return {}

    def choice(self, axis: str, asked: str, agent_type: str, parent: Event) -> Choice:
        """What an agent of this type gets when its parent asks for this, or for nothing."""
        return Choice("", Source.UNSUPPORTED)

    def tier(self, model: str) -> str:
        """That of an alias, or of an id that the user has put behind one. Otherwise empty."""
        return ""

    def least_tier(self, model: str) -> str:
        """That of a model of the host's own, which `[models]` may raise. Otherwise empty."""
        return ""

    def model_names(self, tier: str, listed: list[str], parent: Event) -> list[str]:
        """What a spawn can ask for to get a tier, best first. `[models]` has `listed` for it."""
        return [tier]

    def with_tiers(self, spawn: Spawn, tiers: dict[str, str]) -> Json:
        """The call's input, asking for these values by axis."""
        return spawn.input | tiers

    def how_to_pin(self, tiers: dict[str, str]) -> str:
        """How the user makes these values the host's own defaults, to follow "To pin them, "."""
        return "name them in each agent's definition"


class Workflows(Protocol):
    def script(self, call: WorkflowCall) -> Workflow | str:
        """The script, or the name of one that is built in. Raises ScriptError."""
        return call.tool

    def with_script(self, call: WorkflowCall, text: str) -> Json:
        return call.input

    def cached_results(self, call: WorkflowCall) -> int:
        """How many of its agents need not start, because the call resumes an earlier run."""
        return 0

    def run_of(self, event: Event) -> str:
        """The run that the caller belongs to. Empty if there is none."""
        return ""

    def logs(self, event: Event, run: str) -> list[object]:
        return []


class Transcripts(Protocol):
    """What no event tells. A host writes its transcripts a moment late."""

    def path(self, event: Event) -> str:
        """Where the caller's is. Until it has a row, that may be a guess."""
        return ""

    def failed_calls(self, event: Event) -> set[str] | None:
        """The ids of the caller's recent calls that failed. None if there is no transcript."""
        return None

    def shows_work(self, event: AgentFinished) -> bool:
        """Whether the agent has used a tool, other than to report."""
        return True

    def catch_up(self, call: ToolCall) -> None:
        """Waits a moment for the caller's transcript to reach this call."""
        return

    def last_woken(self, event: Event) -> float:
        """When a message last gave work to a teammate in its own session. Zero if unknown."""
        return 0

    def replies(self, path: str, offset: int) -> Iterator[tuple[int, str, Reply | None]]:
        """Each whole row past the offset: where it ends, and the id and reply that it holds.

        Rows that follow each other with one id are one reply, whose usage grows.
        """
        return iter(())


class Placements(Protocol):
    """Which agent started which, and the worktrees that the host made for them."""

    def of(self, agent_id: str, event: Event) -> Placement:
        return Placement()

    def worktrees(self, event: Event) -> list[HostWorktree]:
        """All that exist in the project's repository, those of other sessions too."""
        return []

    def task(self, event: Event) -> str:
        """What the caller was asked to do. Empty if that is not known."""
        return ""


class Shells(Protocol):
    """How the host starts the shell of each command, which is where a command is confined."""

    tested_versions: tuple[str, ...] = ()

    @property
    def client_process(self) -> int | None:
        return None

    def add_line(self, line: str) -> str | None:
        """At a session's start, has every shell run this first. Gives the file that holds it."""
        return None

    def obstacle(self) -> str | None:
        """What could keep that line from finding a command, as a clause."""
        return "this host gives Remit no way into a command's shell"

    def signature(self, command: str) -> str:
        """The text by which a command is found in the shell's script. A space follows it."""
        return command

    def is_followed(self, call: ToolCall) -> bool:
        """Whether the hook can change this call's command, and will be told of its end."""
        return False

    def failed_calls(self, transcript: str) -> set[str]:
        """By their ids. A call that the user stops ends in no event, but is among these."""
        return set()

    def exit_code(self, event: CallFailed) -> int | None:
        """None if the command never started."""
        return None

    def permission_rule(self, prefix: str) -> str:
        """The user's rule that allows the commands which start so."""
        return ""


class Wiring(Protocol):
    """Whether the host will go on running the hook, and heeding it."""

    def loss(self) -> Finding | None:
        """Why the hook would judge no call under the settings that are now on disk."""
        return None

    def old_registrations(self) -> dict[str, Finding]:
        """By their files, each with what renewing it would add."""
        return {}

    def overrulers(self) -> list[Finding]:
        """What is loaded that can set a denial aside."""
        return []

    def ran_unreported(self, call: ToolCall, answer: str) -> bool:
        """Whether a denied call has run, though the hook is never told of this tool's end."""
        return False


class _Absent(Wiring, Agents, Workflows, Transcripts, Placements):
    pass


class _NoShells(Shells):
    pass


class Host(Protocol):
    """One client, as seen from one environment and project."""

    traits: Traits
    environment: Mapping[str, str]

    @property
    def locations(self) -> Locations: ...

    @property
    def agents(self) -> Agents:
        return _Absent()

    @property
    def workflows(self) -> Workflows:
        return _Absent()

    @property
    def transcripts(self) -> Transcripts:
        return _Absent()

    @property
    def placements(self) -> Placements:
        return _Absent()

    @property
    def shells(self) -> Shells:
        return _NoShells()

    @property
    def wiring(self) -> Wiring:
        return _Absent()

    @property
    def version(self) -> str:
        """Empty if it is not known."""
        return ""

    @property
    def is_headless(self) -> bool:
        return False

    @property
    def reports_call_ends(self) -> bool:
        """Whether the hook is told how commands and edits end. Old registrations leave that out."""
        return False

    @property
    def asks_before_launch(self) -> bool:
        """Whether each agent of this session, a workflow's too, has an `AgentLaunching`."""
        return False

    def event(self, payload: object) -> Event:
        """Raises ValueError unless the payload says what happened and to whom."""

    def call(self, tool: str, tool_input: Json, agent_type: str | None, folder: str) -> ToolCall:
        """A call that is only imagined: by an agent of this type, or with None by main."""

    def steps(self, call: ToolCall) -> list[Step]:
        """What the call does. Raises ValueError when its input lacks what the tool needs."""

    def edits(self, call: ToolCall) -> list[Edit]:
        """What a call of an editing tool makes of each file. Empty for any other call."""
        return []

    def subject(self, tool: str, tool_input: Json) -> str:
        """What a call is about, such as its command or path. Never a file's body or a prompt."""
        return ""

    def answer(self, event: Event | None, verdict: Verdict) -> Json:
        """What to print; empty when there is nothing to say. It never approves a call."""

    def expects_end(self, call: ToolCall, answer: str) -> bool:
        """Whether the hook has been told of this call's end, unless it was refused."""
        return False

    def is_own_file(self, path: str, event: Event) -> bool:
        """Whether the host has the caller write this resolved path: a plan, a memory, a note."""
        return False

    def scratchpad(self, event: Event) -> str:
        """The folder in which the host tells the caller to keep files. Empty if there is none."""
        return ""

    def rule_against(self, step: Step) -> str | None:
        """The user's own deny rule that a step would escape by running in the sandbox."""
        return None
