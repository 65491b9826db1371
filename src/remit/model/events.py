"""What a host tells the hook, in no host's terms. Text that is absent is empty."""

from enum import Enum, auto
from typing import Any

from msgspec import Struct

Json = dict[str, Any]


class Identity(Enum):
    """What a caller's `type` really holds. Some hosts report a teammate's name in its place."""

    MAIN = auto()
    TYPE = auto()
    NAME = auto()
    TYPE_OR_NAME = auto()


class Caller(Struct, frozen=True):
    """`id` is None for whoever owns the session: main, or a teammate that has one of its own."""

    identity: Identity = Identity.MAIN
    id: str | None = None
    type: str = ""
    model: str = ""
    effort: str = ""


class Event(Struct, kw_only=True):
    """`name` and `payload` are the host's own. Only the host looks inside them."""

    name: str = ""
    payload: Json = {}
    session_id: str = ""
    folder: str = ""
    caller: Caller = Caller()


class SessionStarted(Event):
    pass


class SettingsChanged(Event):
    """The host is about to apply what is on disk. After a denial it keeps what it had."""


class UserPrompted(Event):
    """Or else the host wakes main with a prompt that was scheduled, and may not say so."""

    text: str = ""


class TasksFinished(Event):
    """The host wakes main with the news that agents or workflows have ended."""

    task_ids: list[str]


class AgentStarted(Event):
    pass


class BriefLost(Event):
    """The host has cut the caller's context, and takes no new text with this event."""


class AgentFinished(Event):
    """The caller hands in its report. A denial sends it back to work."""

    report: str
    was_sent_back: bool
    running_tasks: list[str] | None = None  # the session's background commands and agents, if told


class ToolCall(Event, kw_only=True):
    """A call that has not run yet, and can be denied."""

    tool: str
    aliases: tuple[str, ...] = ()  # what a policy that was written for another host calls the tool
    id: str = ""
    likeness: str = ""  # what its end has in common with it, where the host gives no id
    input: Json = {}
    command: str | None = None  # for a tool that runs a shell
    is_reporting: bool = False  # if it is denied, the agent's result is lost
    may_end_unheard: bool = False  # but is surely over by the caller's next event
    later_prompt: str = ""  # with which the call has the host wake main
    may_rewrite: bool = True  # if not, the host may refuse a call that the hook has changed
    may_ask: bool | None = True  # whether a prompt may open; None: as for the caller's parent


class Spawn(ToolCall, kw_only=True):
    """A call that starts one agent. `model` and `effort` are what it asks for."""

    agent_type: str
    model: str = ""
    effort: str = ""
    agent_name: str = ""
    resumed_agent: str = ""


class WorkflowCall(ToolCall):
    """A call that runs a script, which starts agents with no `Spawn` of their own."""


class AgentLaunching(Event):
    """An agent is about to start, and can be refused or given another model without a rewrite.

    `call` has the id of the call that started it, or its workflow. `place` is empty unless it is a
    workflow's agent, and then tells it from every other.
    """

    call: Spawn
    place: str


class AgentLaunched(Event):
    """`agent_id` is None if it failed to start. `efforts` says how its requests are lowered."""

    place: str
    agent_id: str | None
    efforts: dict[str, str]


class CallFailed(Event):
    call: ToolCall
    error: str


class CallsAnswered(Event):
    """The caller is about to read the results of its last calls, those that were refused too."""

    results: list[tuple[ToolCall, str]]


class CallReturned(Event, kw_only=True):
    """A call has succeeded. If it started an agent or a workflow, the fields describe that."""

    call: ToolCall
    background_task: str = ""  # the id of a command that is still running
    agent_id: str | None = None
    agent_type: str = ""
    run_id: str = ""  # of a workflow
    task_id: str | None = None  # by which `TasksFinished` will name that run
    tool_uses: int | None = None  # by an agent that has already finished
    has_report: bool = False
    in_background: bool = False
    is_teammate: bool = False
