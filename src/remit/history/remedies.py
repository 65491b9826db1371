"""For one denial: its cause in a few words, and the edit to the policy that would lift it."""

import shlex
import tomllib

from msgspec import Struct
from msgspec.structs import replace

from remit.base import paths
from remit.guards.context import Context
from remit.history.cautions import caution_for
from remit.history.drafts import Edit, Table
from remit.history.patterns import command_pattern, path_pattern
from remit.model import effects, tiers
from remit.model.denials import Denial
from remit.model.effects import Effect, Write
from remit.model.events import ToolCall
from remit.model.roles import Role

MANAGED = "the managed policy denies it"
_OBSTACLES = {
    "protected": "no restricted role may change a protected file",
    "forbidden": "no restricted role may run this",
    "permissions": "a permission rule in {host}'s settings denies it",
    "fault": "it could not be judged",
}
_FILLED = {"default_model": "sonnet", "default_effort": "medium"}


class Remedy(Struct, frozen=True):
    """Without an `edit`, the `obstacle` says why there is none."""

    subject: str
    edit: Edit | None = None
    obstacle: str = "none was found that makes these calls pass"


class RemedyFinder(Struct):
    denial: Denial
    caller: Role
    call: ToolCall
    context: Context
    file: str  # that gets the edit, unless the rule can only be changed where it is written

    @property
    def _role(self) -> Role:
        return self.denial.role or self.caller

    @property
    def _words(self) -> list[str | None]:
        return self.denial.step.words if self.denial.step else []

    def find(self) -> Remedy:
        rule, effect = self.denial.rule, self.denial.effect
        subject = (self._words[0] if self._words else None) or self.call.tool
        if rule == "forbidden" and subject == "git":
            return self._allow_call()
        if rule == "protected" and isinstance(effect, Write) and effect.path:
            subject = self.context.locations.shown(effect.path)
        if rule in _OBSTACLES:
            host_name = self.context.host.traits.name
            return Remedy(subject, obstacle=_OBSTACLES[rule].format(host=host_name))
        if self._role is self.caller.bound:
            return Remedy(subject, obstacle=MANAGED)
        if "*" in (self._role.name or ""):  # its table would match other agents too
            return Remedy(subject)
        remedy = self._lift(rule, effect)
        if (edit := remedy.edit) and not edit.caution:
            edit = replace(edit, caution=caution_for(edit, self.denial, self._role))
        return replace(remedy, edit=edit)

    def _lift(self, rule: str, effect: Effect | None) -> Remedy:
        match rule, effect:
            case "deny_commands" | "deny_tools", _:
                return self._drop_entry(rule)
            case "default_model" | "default_effort" | "max_model" | "max_effort", _:
                return self._change_tier(rule)
            case "spawn", None:  # somewhere in a workflow's script
                return self._set(self.call.tool, "spawn", "*", (), "lets it start any agent")
            case _, None:
                return Remedy(self.call.tool)
            case "spawn", effects.StartsAgent(agent_type):
                return self._allow_spawn(agent_type)
            case "secrets", effects.Read(path):
                return self._reveal(path)
            case "secrets", _:
                return self._set("the environment", "secrets", "!**", (), "shows it every secret")
            case "write", Write(str(path), follows_link=follows_link):
                return self._allow_path(paths.resolve(path, follows_link=follows_link))
            case "git", effects.Git(level) if level != "full" or not self._words:
                return self._set(level, "git", level)
            case "git", Write(str(path)):  # to git's own data
                return Remedy(path)
            case "remote", effects.Remote("read" | "local" as level):
                return self._set(level, "remote", level)
            case _, effects.EntersSandbox():
                return self._set("remit run", "unproven", "sandbox")
        return self._allow_call()

    def _allow_path(self, path: str) -> Remedy:
        where = self.context.locations
        is_exception = paths.PathRules(self._role.write, where.root, where.home).deciding(path)
        pattern = path_pattern(path, where, exact=bool(is_exception))
        caution = "lets it change the whole project" if pattern == "**" else ""
        if not caution and paths.is_within(path, where.root):
            caution = "lets it change the project and all around it"
        return self._set(pattern, "write", pattern, tuple(self._role.write), caution)

    def _allow_call(self) -> Remedy:
        step, tool = self.denial.step, self.call.tool
        is_waivable = step is not None and self.denial.effect in step.effects
        if is_waivable and tool not in self.context.host.traits.command_tools and "*" not in tool:
            return self._set(tool, "allow_tools", tool, ())
        command = command_pattern(self._words)
        subject = command.name if command else tool
        if is_waivable and command:
            caution = f"allows every use of {subject}" if command.is_open_ended else ""
            return self._set(subject, "allow_commands", command.pattern, (), caution)
        if self.denial.rule == "unproven":
            return self._set(subject, "unproven", "run", None, "lets every unknown program run")
        if self.denial.rule == "write":
            anywhere = ("write", "//**", tuple(self._role.write), "lets it write anywhere")
            return self._set("a path that cannot be known", *anywhere)
        return Remedy(subject)

    def _allow_spawn(self, agent_type: str) -> Remedy:
        if "*" in agent_type:
            return Remedy(agent_type)
        present = self._role.spawn
        if present is None:  # a list replaces the default, so spell that out
            names = (each.name for each in self.context.host.agents.definitions())
            present = [n for n in names if self.context.agent_role(n).level <= self._role.level]
        return self._set(agent_type, "spawn", agent_type, tuple(present))

    def _reveal(self, path: str) -> Remedy:
        where = self.context.locations
        rules = paths.PathRules(self._role.secrets, where.root, where.home, forbidding=True)
        path = next(filter(rules.matches, paths.spellings(path)), path)
        pattern = "!" + path_pattern(path, where, exact=True)
        return self._set(where.shown(path), "secrets", pattern, (), "shows it a secret")

    def _drop_entry(self, key: str) -> Remedy:
        origin = self._role.origins[key, self.denial.entry]
        text = origin.value
        if key == "deny_commands":
            text = " ".join(word if word == "*" else shlex.quote(word) for word in origin.value)
        edit = Edit(origin.file, _table_named(origin.table), key, text, caution="drops a deny rule")
        return Remedy(text, edit)

    def _change_tier(self, key: str) -> Remedy:
        subject, origin = self._role.name or self.call.tool, self._role.origins.get(key)
        if origin is None:
            return Remedy(subject)
        if origin.file == self.context.locations.managed_policy:
            return Remedy(subject, obstacle=MANAGED)
        if key in _FILLED:
            return self._set(subject, key, _FILLED[key])
        # The lowest ceiling of all files holds, so it has to be raised in its own.
        ladder = tiers.LADDERS[key.removeprefix("max_")]
        higher = ladder[min(ladder.index(origin.value) + 1, len(ladder) - 1)]
        return Remedy(subject, Edit(origin.file, self._table(), key, higher))

    def _set(
        self,
        subject: str,
        key: str,
        value: str,
        extends: tuple[str, ...] | None = None,
        caution: str = "",
    ) -> Remedy:
        return Remedy(subject, Edit(self.file, self._table(), key, value, extends, caution))

    def _table(self) -> Table:
        name = self._role.name
        return ("main",) if name is None else ("agent", name) if name else ("subagents",)


def _table_named(header: str) -> Table:
    ((name, inner),) = tomllib.loads(header).items()
    return (name, *inner)
