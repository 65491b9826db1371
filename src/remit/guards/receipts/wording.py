"""The sentences of a receipt."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from remit.base.text import quoted, shell_word
from remit.guards.receipts.receipt import ListedFile, Miss, Receipt
from remit.guards.spend.workflow_rule import WRAPPER_MESSAGES
from remit.model.locations import Locations

PREFIX = "[remit]"
_MOST_CALLS = 2
_MOST_FILES = 4
_MOST_CAUSES = 3


class Reader(Struct):
    where: Locations
    remit: str  # how it starts Remit
    may_apply: bool  # the proposals


def to_parent(receipts: dict[str, Receipt], reader: Reader, is_workflow: bool) -> list[str]:
    """A line for each agent, or one for them all."""
    each = {
        agent_id: facts
        for agent_id, receipt in receipts.items()
        if (facts := _Facts({agent_id: receipt}, reader, is_counted=False).sentence())
    }
    if each and (is_workflow or len(each) > 2):
        whose = "In this workflow" if is_workflow else "Of the agents that finished"
        return [f"{PREFIX} {whose}, {_Facts(receipts, reader, is_counted=True).sentence()}"]
    return [f"{PREFIX} {_name(key, receipts[key])} {facts}" for key, facts in each.items()]


def to_user(receipts: dict[str, Receipt], reader: Reader) -> str | None:
    """Only where something went wrong."""
    troubled = {
        agent_id: receipt
        for agent_id, receipt in receipts.items()
        if receipt.denials or receipt.stopped or receipt.strayed
    }
    if not troubled:
        return None
    calls = sum(receipt.denials for receipt in troubled.values())
    strays = [path for receipt in troubled.values() for path in receipt.strayed]
    facts = [f"had {_count(calls, 'call')} denied"] if calls else []
    if any(receipt.stopped for receipt in troubled.values()):
        facts.append("had to be stopped")
    if strays:
        facts.append(f"may have strayed into {_files(strays, reader.where)}")
    who = _name(*next(iter(troubled.items()))) if len(troubled) == 1 else f"{len(troubled)} agents"
    return f"{who} {' and '.join(facts)}. See `remit {'diff' if strays else 'log'}`."


def to_stray(paths: list[str], where: Locations) -> str:
    return (
        f"{PREFIX} While that command ran, files changed that your role may not change: "
        f"{_files(paths, where)}. Your parent will be told. If the command did that, do not run "
        "it again, and say in your report what it changed and why."
    )


def of_wrapper(logs: list[object]) -> list[str]:
    logged = [text.removeprefix(PREFIX) for text in WRAPPER_MESSAGES.values() if text in logs]
    return [PREFIX + "".join(logged)] if logged else []


class _Facts(Struct):
    receipts: dict[str, Receipt]  # by agent id
    reader: Reader
    is_counted: bool  # each fact says of how many agents it holds

    def sentence(self) -> str:
        facts = [*self._of_files(), *self._of_conduct()]
        if stopped := self._with("stopped"):
            causes = [*dict.fromkeys(receipt.stopped for receipt in stopped)][:_MOST_CAUSES]
            did = self._say(stopped, "was stopped", "were stopped")
            return "; ".join([*facts, f"{did} with no result: {' Or: '.join(causes)}"])
        return "; ".join(facts) + "." if facts else ""

    def _of_files(self) -> Iterator[str]:
        where = self.reader.where
        if changers := self._with("changed"):
            changed = _deletions_first(file for receipt in changers for file in receipt.changed)
            names = _listed([_changed(file, where) for file in changed])
            yield (
                f"{self._say(changers, 'changed')} {_count(len(changed), 'file')}: {names}"
                f" (see {self._command('diff', changers)})"
            )
        if unchanged := self._with("changed_nothing"):
            yield self._say(unchanged, "changed no files")
        if unrecorded := self._with("is_unrecorded"):
            yield self._say(unrecorded, "may have made changes that were not recorded")
        if strays := self._with("strayed"):
            paths = _files([path for receipt in strays for path in receipt.strayed], where)
            did = self._say(strays, "ran a command")
            yield f"{did} during which files changed that the role may not change: {paths}"
        if proposers := self._with("proposed"):
            proposed = _deletions_first(file for receipt in proposers for file in receipt.proposed)
            paths = _listed([_proposed(file, where) for file in proposed])
            who = "run" if self.reader.may_apply else "have a worker run"
            yield (
                f"{self._say(proposers, 'proposed')} changes to {paths} (see "
                f"{self._command('diff', proposers)}, and to take them {who} "
                f"{self._command('apply', proposers)})"
            )

    def _of_conduct(self) -> Iterator[str]:
        if denied := self._with("denials"):
            yield f"{self._say(denied, 'was denied', 'were denied')} {_missed_calls(denied)}"
        if ran := self._with("overruled"):
            calls = _listed([quoted(call, 60) for receipt in ran for call in receipt.overruled])
            yield f"{self._say(ran, 'made')} calls that were denied but ran anyway: {calls}"
        if idle := self._with("idle"):
            did = self._say(idle, "reported without using any tool")
            yield f"{did}, so treat the claims as unchecked"
        if wrong := self._with("citations"):
            did = self._say(wrong, "still cites", "still cite")
            yield f"{did} what is not there ({wrong[0].citations})"
        if cut := self._with("partial"):
            rules = "; ".join([*dict.fromkeys(receipt.partial for receipt in cut)][:_MOST_CAUSES])
            yield f"{self._say(cut, 'reached a limit')}, so the report is partial (rule: {rules})"

    def _with(self, field: str) -> list[Receipt]:
        return [receipt for receipt in self.receipts.values() if getattr(receipt, field)]

    def _say(self, those: list[Receipt], one: str, several: str = "") -> str:
        if not self.is_counted:
            return one
        return f"{len(those)} agents {several or one}" if len(those) > 1 else f"1 agent {one}"

    def _command(self, name: str, those: list[Receipt]) -> str:
        """Without an id, `diff` lists the agents."""
        agent = "ID" if name == "apply" else ""
        if len(those) == 1:
            agent = next(shell_word(key) for key, one in self.receipts.items() if one is those[0])
        return quoted(f"{self.reader.remit} {name} {agent}".rstrip(), 400)


def _missed_calls(receipts: list[Receipt]) -> str:
    total = sum(receipt.denials for receipt in receipts)
    shown = [*dict.fromkeys(_miss(miss) for one in receipts for miss in one.denied)][:_MOST_CALLS]
    examples = f"{', such as' if total > len(shown) else ':'} {', '.join(shown)}" if shown else ""
    return f"{_count(total, 'call')} that did not run{examples}"


def _miss(miss: Miss) -> str:
    cause = f"rule: {miss.rule}" if miss.rule else "refused by the user or the host"
    return f"{quoted(miss.call, 60)} ({cause})"


def _name(agent_id: str, receipt: Receipt) -> str:
    return f"Agent {quoted(agent_id, 40)} ({quoted(receipt.type or 'unknown type', 40)})"


def _deletions_first(files: Iterable[ListedFile]) -> list[ListedFile]:
    return sorted(files, key=lambda file: not file.is_deleted)


def _changed(file: ListedFile, where: Locations) -> str:
    return f"{file.kind}{' (or another did)' * file.is_shared} {_shown(file.path, where)}"


def _proposed(file: ListedFile, where: Locations) -> str:
    return _shown(file.path, where) + " (to be deleted)" * file.is_deleted


def _files(paths: list[str], where: Locations) -> str:
    return _listed([_shown(path, where) for path in dict.fromkeys(paths)])


def _shown(path: str, where: Locations) -> str:
    return quoted(where.shown(path), 60)


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_FILES
    return ", ".join(names[:_MOST_FILES]) + (f" and {more} more" if more > 0 else "")


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
