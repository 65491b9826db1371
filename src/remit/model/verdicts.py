"""What Remit decided about one event."""

from enum import StrEnum

from msgspec import Struct

from remit.model.denials import Denial, as_question
from remit.model.effects import Step
from remit.model.events import Json
from remit.model.roles import Role


class Outcome(StrEnum):
    PASS = "pass"
    DENY = "deny"
    REWRITE = "rewrite"
    CONFINE = "confine"  # the call passes, and its command runs in the sandbox
    ASK = "ask"  # the user decides
    STOP = "stop"  # denies the call and ends the agent
    OVERRULED = "overruled"  # only in the log: a call that was denied has run


class Rewrite(Struct, frozen=True):
    """The call runs with this input instead, because of this policy key."""

    rule: str
    input: Json


class Confinement(Struct, frozen=True):
    """The command runs in the sandbox, where only what the role may write lasts."""

    denial: Denial  # what stands if it cannot
    line: str  # by which a user can run it in the same way
    inside: str  # the command, without `outside`
    outside: str = ""  # the leading stages of a pipeline, which need the network

    @property
    def rule(self) -> str:
        return self.denial.rule


class Verdict(Struct):
    """Each guard adds to it in turn."""

    caller: Role
    objection: Denial | Rewrite | Confinement | None = None
    questions: list[Denial] = []  # objections that the user may waive; later guards still run
    steps: list[Step] = []  # of a restricted caller's call
    context: list[str] = []  # for the model
    notices: list[str] = []  # for the user
    labelled: Json | None = None  # the call's input, with a comment that tells its command apart
    audited: "Verdict | None" = None  # in audit mode, what would have been decided

    @property
    def denial(self) -> Denial | None:
        return self.objection if isinstance(self.objection, Denial) else None

    @property
    def confinement(self) -> Confinement | None:
        return self.objection if isinstance(self.objection, Confinement) else None

    @property
    def question(self) -> Denial | None:
        """All the questions as one. There is none if the call is denied or confined."""
        is_open = self.questions and not (self.denial or self.confinement)
        return as_question(self.questions) if is_open else None

    @property
    def grounds(self) -> Denial | None:
        """Why the call is denied, or asked about."""
        return self.denial or self.question

    @property
    def updated_input(self) -> Json | None:
        return self.objection.input if isinstance(self.objection, Rewrite) else self.labelled

    @property
    def outcome(self) -> Outcome:
        if self.denial:
            return Outcome.STOP if self.denial.ends_agent else Outcome.DENY
        if self.confinement:
            return Outcome.CONFINE
        if self.questions:
            return Outcome.ASK
        return Outcome.REWRITE if self.objection else Outcome.PASS

    @property
    def rule(self) -> str:
        deciding = self.question or self.objection
        return deciding.rule if deciding else ""

    @property
    def reason(self) -> str:
        return self.grounds.text if self.grounds else ""
