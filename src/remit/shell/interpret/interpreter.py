"""From a command line to its steps."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache

from msgspec.structs import asdict

from remit.base.identity import Install
from remit.model.effects import Effect, Forbidden, Step
from remit.programs.call import Call
from remit.shell.expand.world import World
from remit.shell.interpret.analysis import Analysis, Outcome
from remit.shell.interpret.compounds import run_compound
from remit.shell.interpret.invocation import Invocation
from remit.shell.interpret.simple import run_simple
from remit.shell.predict.late_names import doubt_late_names
from remit.shell.predict.printers import Printers
from remit.shell.syntax.limits import Refusal
from remit.shell.syntax.nodes import Command, Simple


def analyse(
    command: str,
    folder: str | None,
    environment: Mapping[str, str],
    host_judge: Callable[[Call], bool] | None = None,
    installs: Callable[[], Iterable[Install]] = tuple,
) -> list[Step]:
    """What a command would do if run in `folder`. What cannot be judged is one forbidden step."""
    interpreter = Interpreter(environment, host_judge, cache(lambda: list(installs())))
    try:
        interpreter.shell(interpreter.parse(command), World(folder))
        doubt_late_names(interpreter)
    except Refusal as refusal:
        effect = Forbidden(refusal.reason, advice=refusal.advice, span=refusal.span)
        return [Step(effects=[effect], span=refusal.span)]
    return _distinct(interpreter.steps)


class Interpreter(Analysis):
    def command(self, node: Command, worlds: list[World], fed: Printers | None = None) -> Outcome:
        if not isinstance(node, Simple):
            return run_compound(self, node, worlds, fed)
        outcomes = [run_simple(Invocation(self, world, node.span), node, fed) for world in worlds]
        return self.gather(outcomes)


def _distinct(steps: list[Step]) -> list[Step]:
    """A command that was judged several times with the same result counts once."""
    found: dict[object, Step] = {}
    for step in steps:
        facts = map(_facts, step.all_effects)
        found.setdefault((step.span, step.sandboxed, len(step.effects), *step.words, *facts), step)
    return list(found.values())


def _facts(effect: Effect) -> object:
    fields = asdict(effect)
    del fields["span"], fields["advice"]
    return type(effect), *fields.values()
