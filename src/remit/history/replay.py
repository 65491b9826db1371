"""A policy, tried on the calls of past sessions."""

from msgspec import Struct
from msgspec.structs import replace

from remit.base.text import clip
from remit.decide import judge
from remit.guards.context import Context
from remit.history.advice import Advice, Change
from remit.history.drafts import Draft, Edit
from remit.history.remedies import Remedy, RemedyFinder
from remit.hosts.detection import detect
from remit.hosts.past import Variables
from remit.ledger.summary import summarise_untagged
from remit.model.denials import Denial
from remit.model.events import ToolCall
from remit.model.locations import Locations
from remit.model.names import normal_name
from remit.model.verdicts import Outcome, Verdict

_EXAMPLES = 3
_MOST_EDITS = 20  # for one call


class Group(Struct):
    """The calls that one kind of agent would have been denied for one cause.

    With its `edits`, every one of them passes. It has an `obstacle` instead if no edit can do that.
    """

    draft: Draft
    agent: str
    rule: str
    subject: str
    reason: str
    obstacle: str | None
    calls: int = 0
    sessions: set[str] = set()
    examples: list[str] = []
    edits: dict[Edit, None] = {}
    lifted_by: frozenset[Change] = frozenset()  # each of these lets all of its calls pass

    @property
    def cautions(self) -> list[str]:
        return list(dict.fromkeys(edit.caution for edit in self.edits if edit.caution))

    @property
    def lines(self) -> dict[str, str]:
        return self.draft.lines(self.edits)


class Replay:
    """Uses `judge`, which knows no pause, switch or audit mode, and gives it nowhere to store."""

    def __init__(self, policy_file: str | None = None) -> None:
        self.calls = 0
        self.rewritten = 0
        self.confined = 0
        self.asked = 0
        self.advice = Advice()
        self._policy_file = policy_file
        self._groups: dict[object, Group] = {}
        self._drafts: dict[object, Draft] = {}
        self._contexts: dict[Variables, Context] = {}

    @property
    def groups(self) -> list[Group]:
        """The commonest first."""
        return sorted(self._groups.values(), key=lambda group: (-group.calls, group.subject))

    def together(self) -> tuple[int, dict[str, str]]:
        """The lines of all groups that need no caution, merged, and how many calls they allow."""
        safe = [group for group in self.groups if group.edits and not group.cautions]
        lines: dict[str, str] = {}
        for draft in self._drafts.values():
            lines |= draft.lines(
                edit for each in safe if each.draft is draft for edit in each.edits
            )
        return sum(group.calls for group in safe), lines

    def draft_for(self, locations: Locations) -> Draft:
        """Raises RemitError if a policy file is broken."""
        key = self._policy_file or locations.root
        if key not in self._drafts:
            files = [self._policy_file] if self._policy_file else [*locations.policy_files]
            usual = self._policy_file or locations.policy_files[1]
            self._drafts[key] = Draft(files, locations.managed_policy, usual)
        return self._drafts[key]

    def add(self, call: ToolCall, variables: Variables) -> None:
        if variables not in self._contexts:
            host = detect(dict(variables))
            self._contexts[variables] = Context(host, self.draft_for(host.locations).policy)
        context = self._contexts[variables]
        verdict = judge(call, context)
        self.calls += 1
        self.rewritten += verdict.outcome == Outcome.REWRITE
        self.confined += verdict.outcome == Outcome.CONFINE
        self.asked += verdict.outcome == Outcome.ASK
        if verdict.denial:
            self._add_denied(call, verdict, context)

    def _add_denied(self, call: ToolCall, verdict: Verdict, context: Context) -> None:
        host, draft = context.host, self.draft_for(context.locations)
        remedies = _way_through(call, verdict, context, draft)
        edits = [remedy.edit for _, remedy in remedies if remedy.edit]
        denial, subject = _cause(remedies)
        obstacle = None if edits else remedies[0][1].obstacle
        example, reason = summarise_untagged(host.subject(call.tool, call.input), denial)
        agent = "main" if call.caller.id is None else call.caller.type or "unknown"
        is_wide = any(edit.caution for edit in edits)
        key = (draft, normal_name(agent), denial.rule, subject, obstacle, is_wide)
        new = Group(draft, agent, denial.rule, subject, reason, obstacle)
        group = self._groups.setdefault(key, new)
        lifting = self.advice.add(call, verdict.caller, context, draft)
        group.lifted_by = group.lifted_by & lifting if group.calls else lifting
        group.calls += 1
        group.sessions.add(call.session_id)
        group.edits |= dict.fromkeys(edits)
        example = example if call.tool == host.traits.shell_tool else f"{call.tool} {example}"
        if len(group.examples) < _EXAMPLES and example not in group.examples:
            group.examples.append(example)


def _way_through(
    call: ToolCall, verdict: Verdict, context: Context, draft: Draft
) -> list[tuple[Denial, Remedy]]:
    """Edit the policy until the call passes, since lifting one denial can reveal the next.

    Gives each denial with its remedy; or, where one cannot be lifted, that alone and no edit.
    """
    edits: tuple[Edit, ...] = ()
    remedies = []
    while denial := verdict.denial:
        remedy = RemedyFinder(denial, verdict.caller, call, context, draft.target).find()
        edit = remedy.edit
        is_progress = edit not in edits and len(edits) < _MOST_EDITS
        if not (edit and is_progress and (policy := draft.edited((*edits, edit)))):
            return [(denial, replace(remedy, edit=None))]
        remedies.append((denial, remedy))
        edits += (edit,)
        context = context.under(policy)
        verdict = judge(call, context)
    return remedies


def _cause(remedies: list[tuple[Denial, Remedy]]) -> tuple[Denial, str]:
    """The first denial, since the others cite edited policies, and the subjects of them all."""
    first, subjects = remedies[0][0], {}
    for denial, remedy in remedies:
        # A level such as `git` can be raised twice, and then only the higher one is a cause.
        is_level = remedy.edit and remedy.edit.extends is None
        rule = "" if denial.rule == first.rule else f"{denial.rule}: "
        subjects[denial.rule if is_level else remedy.subject] = rule + remedy.subject
    return first, clip(" + ".join(subjects.values()), 200)
