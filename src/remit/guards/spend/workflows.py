"""A workflow's agents never pass through a spawn, so its script is judged instead."""

from collections.abc import Iterable
from functools import cache

from remit.base.files import replace_file
from remit.base.text import printable, quoted
from remit.guards import access, questions
from remit.guards.access.rule import may_spawn
from remit.guards.context import Context
from remit.guards.spend import approvals, budgets, launches, models, tier_rule, workflow_rule
from remit.guards.spend.tier_rule import Ruling
from remit.guards.spend.workflow_rule import Finding
from remit.model import tiers
from remit.model.denials import Denial
from remit.model.events import WorkflowCall
from remit.model.roles import ANY
from remit.model.verdicts import Rewrite, Verdict
from remit.model.workflows import AgentCall, Place, ScriptError, Workflow


def judge_script(call: WorkflowCall, verdict: Verdict, context: Context) -> None:
    judge = _Judge(call, verdict, context)
    verdict.objection = judge.objection()
    for one in judge.asked_tiers if verdict.question else ():
        approvals.note(call, one.role.name or "", one.ruling, context)
    efforts = launches.efforts_named_in(judge.calls, call.caller.effort, judge.is_wrapped)
    facts = launches.CallFacts(verdict.caller.name, efforts, judge.asked_types)
    launches.note_call(call, facts, context)
    verdict.notices = list(dict.fromkeys(verdict.notices))


class _Judge:
    """An agent type is "" where a call names none, and None where it cannot be known."""

    def __init__(self, call: WorkflowCall, verdict: Verdict, context: Context) -> None:
        self.call = call
        self.caller = verdict.caller
        self.notices = verdict.notices
        self.questions = verdict.questions
        self.context = context
        # The script is judged and wrapped as it will run if the user agrees to these.
        self.asked_types: list[str] = []
        self.asked_tiers: list[Finding] = []
        self.role_of = cache(lambda agent_type: context.agent_role(self._name(agent_type)))
        self._policy_ruling = cache(self._ruling)
        self.calls: list[AgentCall] = []
        self.is_wrapped = False
        self.places: int | None = None
        self.no_place: Denial | None = None
        if tightest := budgets.places_left(call, verdict, context):
            self.places = tightest[0] + context.host.workflows.cached_results(call)
            self.no_place = None if self.places else budgets.denial(tightest[1], context)

    def objection(self) -> Denial | Rewrite | None:
        try:
            script = self.context.host.workflows.script(self.call)
            if isinstance(script, str):
                return self._dead_end([""]) or self._unread(self._notice_of_built_in(script))
            if not (self._has_rules() or script.wrapper_mark):
                return None
            calls = self.calls = script.calls()
        except ScriptError as error:
            return self._unread(f"This workflow's script {error}, so its tiers are not checked.")
        if calls and self.no_place:
            return self.no_place
        known = [call for call in calls if call.agent_type is not None]
        if questions.has_audience(self.call, self.context):
            self._ask_about_types(known)
            self._ask_about_tiers(known)
        if barred := [call for call in known if not self._may_start(call.agent_type)]:
            types = [self._name(call.agent_type) for call in barred]
            return workflow_rule.deny_types(barred, types, self.caller, self.context.locations)
        dead_end = self._dead_end(dict.fromkeys(call.agent_type or "" for call in calls))
        return dead_end or self._judge_tiers(script, calls)

    def _dead_end(self, agent_types: Iterable[str]) -> Denial | None:
        """Where the host's settings leave no model within the ceiling, whatever the script says."""
        for name in agent_types:
            role = self.role_of(name)
            ruling = self._rule_on(name, "model", role.max_model or "")
            if ruling.obstacle and not ruling.value:
                self.notices.append(ruling.notice)
                return tier_rule.denial(role, [ruling], self.context.locations)
        return None

    def _ask_about_types(self, calls: list[AgentCall]) -> None:
        def is_asked(name: str) -> bool:
            return all(
                may_spawn(limit, name, self.context.agent_role)
                or questions.asks_about(self.caller, "spawn", limit)
                for limit in self.caller.limits
            )

        barred = [call for call in calls if not self._may_start(call.agent_type)]
        types = [self._name(call.agent_type) for call in barred]
        if barred and all(map(is_asked, types)):
            where = self.context.locations
            self.questions.append(workflow_rule.deny_types(barred, types, self.caller, where))
            self.asked_types = types

    def _ask_about_tiers(self, calls: list[AgentCall]) -> None:
        self.asked_tiers = [
            one
            for one in workflow_rule.findings(calls, self._rule_on, self.role_of)
            if questions.asks_about_tier(self.caller, one.role, one.ruling.rule, one.ruling.rank)
        ]
        if self.asked_tiers:
            self.questions.append(workflow_rule.deny(self.asked_tiers, "", self.context.locations))

    def _judge_tiers(self, script: Workflow, calls: list[AgentCall]) -> Denial | Rewrite | None:
        wanted = self._with_limits(script, calls)
        found = workflow_rule.findings(calls, self._rule_on, self.role_of)
        self.notices += [one.ruling.notice for one in found if one.ruling.notice]
        found = [one for one in found if one.ruling.rule]
        if wanted is None or not (wanted == script.text or self._may_change(script)):
            return self._without_wrapper(script, calls, found)
        self.is_wrapped = True
        if breaches := [one for one in found if one.ruling.is_breach]:
            return workflow_rule.deny(breaches, script.path, self.context.locations)
        if wanted != script.text and script.place == Place.INLINE:
            rule = found[0].ruling.rule if found else "workflow"
            return Rewrite(rule, self.context.host.workflows.with_script(self.call, wanted))
        if wanted != script.text and self.context.enforced_session:
            replace_file(script.path, wanted.encode())
        return None

    def _may_change(self, script: Workflow) -> bool:
        """Turning a name or a path into a script would escape the permission rules on them.

        The host's copy of a wrapped script is Remit's own work, so it is updated in place.
        """
        if script.place == Place.INLINE:
            return self.call.may_rewrite
        return script.place == Place.COPY and bool(script.wrapper_mark)

    def _with_limits(self, script: Workflow, calls: list[AgentCall]) -> str | None:
        """The script as it should run. None if it cannot be wrapped."""
        names = {call.agent_type for call in calls}
        if None in names:
            names.update(self.context.known_types())
        types = sorted(filter(None, names))
        limits = workflow_rule.limits(types, self._rule_on, self._may_start, self.places)
        return script.with_limits(limits if calls else None)

    def _without_wrapper(
        self, script: Workflow, calls: list[AgentCall], found: list[Finding]
    ) -> Denial | None:
        """Only where the host asks before each launch is anything filled in as it runs."""
        where, is_asked_later = self.context.locations, self.context.host.asks_before_launch
        found = [one for one in found if one.ruling.is_breach or not is_asked_later]
        if any(one.ruling.is_breach or script.place == Place.INLINE for one in found):
            return workflow_rule.deny(found, script.path, where)
        name = printable(where.shown(script.path)) if script.path else "This workflow"
        if found:
            self.notices.append(
                f"{name} starts agents that inherit this session's model or effort. To pin them, "
                f"add these agent() options: {workflow_rule.changes(found)}."
            )
        computed = [call.line for call in calls if call.is_computed]
        if computed and self._has_tiers() and not is_asked_later:
            self.notices.append(
                f"{name} computes the options of agent() ({workflow_rule.lines(computed)}), so "
                "those agents may inherit. To pin them, write model and effort out there."
            )
        if script.wrapper_mark:
            self.notices.append(
                f"{name} carries the limits of an earlier run. To lift them, delete "
                f"`{script.wrapper_mark}` and its last line."
            )
        return None

    def _unread(self, notice: str) -> Denial | None:
        if self._has_rules() and not (self.no_place or self.context.host.asks_before_launch):
            self.notices.append(notice)
        return self.no_place

    def _notice_of_built_in(self, name: str) -> str:
        notice = (
            f"The script of the workflow {quoted(name)} cannot be read, so its tiers are not "
            "checked."
        )
        rulings = [self._rule_on("", axis, "") for axis in tiers.LADDERS]
        if pins := {one.axis: one.value for one in rulings if one.rule}:
            notice += (
                " Its agents may inherit this session's model and effort. To pin them, "
                f"{self.context.host.agents.how_to_pin(pins)}."
            )
        return notice

    def _has_rules(self) -> bool:
        limits_types = any(limit.spawn != ANY for limit in self.caller.limits)
        return self.places is not None or limits_types or self._has_tiers()

    def _has_tiers(self) -> bool:
        return any(
            role.max_model
            or role.max_effort
            or {role.default_model, role.default_effort} != {"inherit"}
            for role in map(self.role_of, ["", *self.context.policy.agent_tables])
        )

    def _rule_on(self, agent_type: str | None, axis: str, asked: str) -> Ruling:
        ruling, name = self._policy_ruling(agent_type, axis, asked), self.role_of(agent_type).name
        is_asked = any(
            (one.role.name, one.ruling.rule, one.ruling.rank) == (name, ruling.rule, ruling.rank)
            for one in self.asked_tiers
        )
        return Ruling(axis, ruling.choice) if is_asked else ruling

    def _ruling(self, agent_type: str | None, axis: str, asked: str) -> Ruling:
        role = self.role_of(agent_type)
        return models.ruling_for(role, axis, asked, agent_type or "", self.call, self.context)

    def _may_start(self, agent_type: str | None) -> bool:
        name = self._name(agent_type)
        return name in self.asked_types or access.may_start(self.caller, name, self.context)

    def _name(self, agent_type: str | None) -> str:
        """The name that selects a role."""
        return "" if agent_type is None else agent_type or self.context.host.traits.workflow_agent
