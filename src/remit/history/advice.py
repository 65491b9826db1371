"""The few changes of access level that matter more than any list of paths or commands."""

import os
from collections import Counter

from msgspec import Struct, field

from remit.base.files import read_text
from remit.decide import judge
from remit.guards.context import Context
from remit.history.drafts import Draft, Edit
from remit.hosts.detection import detect
from remit.model.events import ToolCall
from remit.model.roles import Role
from remit.policy.presets import preset_text

MOST_CHANGES = 3


class Change(Struct, frozen=True):
    draft: Draft
    edit: Edit

    @property
    def lines(self) -> dict[str, str]:
        return self.draft.lines([self.edit])

    @property
    def command(self) -> str | None:
        """The preset that makes this change, if `init` here would replace only the default."""
        is_here = self.edit.file == detect(os.environ).locations.policy_files[1]
        is_default = all(
            layer.path == self.edit.file and read_text(layer.path) == preset_text("explore")
            for layer in self.draft.policy.layers
        )
        is_preset = is_here and is_default and self.edit.value == "declared"
        return "remit init --preset declared --force" if is_preset else None


class Advice(Struct):
    _calls: Counter[frozenset[Change]] = field(default_factory=Counter)

    def add(self, call: ToolCall, role: Role, context: Context, draft: Draft) -> frozenset[Change]:
        """Takes a denied call, and returns the changes that would each let it pass."""
        lifting = frozenset(
            Change(draft, edit)
            for edit in _candidates(role, context, draft.target)
            if (policy := draft.edited((edit,))) and not judge(call, context.under(policy)).denial
        )
        self._calls[lifting] += 1
        return lifting

    def best(self) -> dict[Change, int]:
        """Each with the calls that it adds. What the definitions ask for comes first."""
        chosen: dict[Change, int] = {}
        while len(chosen) < MOST_CHANGES:
            gains: Counter[Change] = Counter()
            for lifting, calls in self._calls.items():
                if lifting.isdisjoint(chosen):
                    gains.update(dict.fromkeys(lifting, calls))
            if not gains:
                break
            best = min(
                gains, key=lambda one: (one.edit.value != "declared", -gains[one], one.edit.table)
            )
            chosen[best] = gains[best]
        return chosen


def _candidates(role: Role, context: Context, file: str) -> list[Edit]:
    """An agent that was defined without an editing tool is meant to read, so it gets none."""
    name = role.name
    if role.access != "read-only" or name == "" or "*" in (name or ""):
        return []
    if name is None:
        return [Edit(file, ("main",), "access", "full", caution="lets main do the work itself")]
    definition = context.host.agents.definition(name)
    if definition and not definition.can_edit:
        return []
    declared = "lets each agent with an editing tool change the project and run code"
    worker = f"lets {name} change the project and run code"
    return [
        Edit(file, ("subagents",), "access", "declared", caution=declared),
        Edit(file, ("agent", name), "access", "worker", caution=worker),
    ]
