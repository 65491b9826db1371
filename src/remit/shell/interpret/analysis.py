"""The walk through lists and pipelines. A command is judged once in each world that reaches it."""

from abc import abstractmethod
from typing import NamedTuple

from msgspec import Struct

from remit.model.effects import Span, Step
from remit.shell.expand.state import AnalysisState
from remit.shell.expand.values import UNKNOWN
from remit.shell.expand.world import World
from remit.shell.predict.printers import Printer, Printers
from remit.shell.syntax.nodes import Chain, Command, Function, Joiner, Pipeline, Script, Simple
from remit.shell.syntax.parser import parse

_MAX_FEEDERS = 8  # in a longer pipeline, nothing is known of what flows through it


class Outcome(NamedTuple):
    """The worlds that a command may end in."""

    succeeded: list[World]
    failed: list[World]


def either_way(worlds: list[World]) -> Outcome:
    return Outcome(worlds, worlds)


class Frame(Struct):
    """A function that is running."""

    function: Function
    local_names: set[str] = set()


class Analysis(AnalysisState):
    jumps: list[World] = []  # where a `break`, `continue` or `return` was taken
    loop_depth: int = 0
    frames: list[Frame] = []
    uncalled: dict[Function, World] = {}
    traps: list[tuple[Script, World]] = []
    is_piped: bool = False  # the command has a pipe for its input
    printers: Printers | None = None  # to the `$(...)` or pipe that is being filled
    started: list[Printer] = []  # each command so far that prints into one of those
    pipeline_start: int = 0  # the place there of the current pipeline's first
    substituted: list[Printer] = []  # those in the last `$(...)`

    @abstractmethod
    def command(self, node: Command, worlds: list[World], fed: Printers | None = None) -> Outcome:
        """`fed` is what prints its input, where that is known."""

    def parse(self, text: str, within: Span | None = None) -> Script:
        script, doubts = parse(text, self.allowance, within, posix=self.posix)
        self.steps += [Step(shell_effects=[doubt], span=doubt.span) for doubt in doubts]
        return script

    def shell(self, script: Script, world: World) -> None:
        """Run a script as a shell of its own, with its traps and the functions it never calls."""
        outside = self.uncalled, self.traps
        self.uncalled, self.traps = {}, []
        end_folders = dict.fromkeys(end.folder for end in self.subshell(script, [world]))
        for trap, set_in in list(self.traps):
            for folder in end_folders:
                if folder != set_in.folder:  # there it was judged when it was set
                    self.subshell(trap, [set_in.moved(folder)])
        while self.uncalled:
            function, defined_in = self.uncalled.popitem()
            self.frames.append(Frame(function))
            self.command(function.body, [defined_in.with_variables({"@": UNKNOWN})])
            self.frames.pop()
        self.uncalled, self.traps = outside

    def subshell(self, script: Script, worlds: list[World]) -> list[World]:
        outside = self.jumps, self.loop_depth, self.aborted
        self.jumps, self.loop_depth, self.aborted = [], 0, []
        succeeded, failed = self.script(script, worlds)
        self.jumps, self.loop_depth, self.aborted = outside
        return succeeded + failed

    def script(self, script: Script, worlds: list[World]) -> Outcome:
        outcome = Outcome(worlds, [])
        for chain in script:
            reached = self.merge(*outcome)
            if self.aborted and chain.starts_line:
                reached, self.aborted = self.merge(reached, self.aborted), []
            worlds = reached or worlds
            after = self._chain(chain, worlds)
            # Code that seems out of reach is judged all the same, but leads nowhere.
            outcome = after if reached else Outcome([], [])
        return outcome

    def branch(self, script: Script, worlds: list[World], fallback: list[World]) -> Outcome:
        """A branch that no world reaches is still judged, in the `fallback` ones."""
        outcome = self.script(script, worlds or fallback)
        return outcome if worlds else Outcome([], [])

    def gather(self, outcomes: list[Outcome]) -> Outcome:
        if len(outcomes) == 1:
            return outcomes[0]
        succeeded = self.merge(*[outcome.succeeded for outcome in outcomes])
        return Outcome(succeeded, self.merge(*[outcome.failed for outcome in outcomes]))

    def _chain(self, chain: Chain, worlds: list[World]) -> Outcome:
        start = succeeded = worlds
        failed: list[World] = []
        for pipeline in chain.pipelines:
            reached = failed if pipeline.joiner is Joiner.OR else succeeded
            worlds = reached or worlds
            outcome = self._pipeline(pipeline, worlds)
            if chain.in_background and pipeline is chain.pipelines[-1]:
                # bash puts the whole chain in the background, and zsh only its last pipeline.
                succeeded = failed = self.merge(start, succeeded, failed)
            elif reached and pipeline.joiner is Joiner.OR:
                succeeded, failed = self.merge(succeeded, outcome.succeeded), outcome.failed
            elif reached:
                succeeded, failed = outcome.succeeded, self.merge(failed, outcome.failed)
        return Outcome(succeeded, failed)

    def _pipeline(self, pipeline: Pipeline, worlds: list[World]) -> Outcome:
        *feeders, last = pipeline.commands
        was_piped, printers = self.is_piped, self.printers
        is_followed = (
            len(worlds) == 1 and len(feeders) <= _MAX_FEEDERS and not pipeline.pipes_errors
        )
        if feeders and not was_piped:
            self.pipeline_start = len(self.started)
        fed: Printers | None = None
        for feeder in feeders:
            self.printers = []
            self.command(feeder, worlds, fed)
            self.is_piped, fed = True, self.printers if is_followed else None
        self.printers = printers
        succeeded, failed = self.command(last, worlds, fed)
        self.is_piped = was_piped
        if feeders or pipeline.is_timed:  # only one of the two shells runs it in a subshell
            return either_way(self.merge(worlds, succeeded, failed))
        if pipeline.is_negated and last.redirections and not isinstance(last, Simple):
            return either_way(self.merge(succeeded, failed))  # in bash, `! { :; } <missing` fails
        return Outcome(failed, succeeded) if pipeline.is_negated else Outcome(succeeded, failed)
