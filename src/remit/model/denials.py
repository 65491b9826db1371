"""A denial is a next step: the offending part, the rule and its origin, and what to do instead."""

from msgspec import Struct
from msgspec.structs import replace

from remit.model.effects import Effect, Step
from remit.model.roles import Role

PREFIX = "[remit: local hook]"

_ASKED = "The user may allow it this once. If it is refused, the agent must not try another way."
_MOST_ASKED = 5


class Denial(Struct, frozen=True, kw_only=True):
    rule: str  # a policy key, or a built-in rule such as "protected", "claim" or "fault"
    part: str  # what is at fault, as the subject of a sentence
    deed: str  # the rest of that sentence
    origin: str = ""  # where the rule is written
    advice: str
    sandbox_line: str = ""  # follows the advice, and may repeat the whole command
    ends_agent: bool = False
    role: Role | None = None  # that was held to the rule; for a tier, not the caller's
    step: Step | None = None
    effect: Effect | None = None
    entry: object = None  # the item of a list that decided, or the protected path

    @property
    def text(self) -> str:
        return f"{PREFIX} {self.untagged}"

    @property
    def untagged(self) -> str:
        return f"{self.part} {self.explanation}"

    @property
    def explanation(self) -> str:
        """All that follows the part."""
        rule = self.origin and f"Rule: {self.origin}."
        return " ".join(filter(None, (f"{self.deed}.", rule, self.advice, self.sandbox_line)))


def as_question(denials: list[Denial]) -> Denial:
    """One text for both readers: the person sees it in the prompt, and the agent may afterwards."""
    first = denials[0]
    findings = (replace(one, advice="", sandbox_line="").untagged for one in denials)
    _, *others = dict.fromkeys(findings)
    also = [f"Also: {text}" for text in others[: _MOST_ASKED - 1]]
    if len(also) < len(others):
        also.append(f"And {len(others) - len(also)} more.")
    return replace(first, advice=" ".join([*also, _ASKED]), sandbox_line="")
