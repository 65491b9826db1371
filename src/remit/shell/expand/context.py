"""What expansion can see and do: one command, in one world."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct, field

from remit.model.effects import Effect, Span, Step, Unproven
from remit.programs.words import Word
from remit.shell.expand import variables
from remit.shell.expand.disk import Changes, Disk
from remit.shell.expand.state import AnalysisState
from remit.shell.expand.values import INTEGER, Trait, Value, either
from remit.shell.expand.world import World
from remit.shell.syntax.nodes import CommandSubstitution, ProcessSubstitution


class Context(Struct, eq=False):
    analysis: AnalysisState
    world: World  # follows the command's own assignments
    span: Span
    step: Step = field(default_factory=Step)
    # The name and value behind each operand of `export` and its like, which may be an array.
    declarations: dict[Word, tuple[str, Value]] = {}

    def __post_init__(self) -> None:
        self.spend(3)
        self.step.span = self.span

    @abstractmethod
    def run_substitution(self, substitution: CommandSubstitution | ProcessSubstitution) -> Value:
        """Judge its commands, and return what they print."""

    def spend(self, work: int, span: Span | None = None) -> None:
        self.analysis.allowance.spend(work, span or self.span)

    def report(self, effect: Effect) -> None:
        """Note an effect of an expansion, an assignment or a redirection."""
        self.step.shell_effects.append(effect)

    def doubt(self, span: Span, reason: str, advice: str = "") -> None:
        self.report(Unproven(reason=reason, advice=advice, span=span))

    def disk(self) -> Disk:
        return self.analysis.disk

    def changes(self) -> Changes:
        self.analysis.changes.catch_up(self.analysis.steps, self.step)
        return self.analysis.changes

    def look_up(self, name: str) -> Value:
        return variables.look_up(name, self.world, self.analysis.environment)

    def assign(self, name: str, value: Value, span: Span, *, exports: bool = False) -> None:
        """Set a variable, and report it if that can change what other commands do."""
        analysis, rename = self.analysis, "Give the variable another name."
        if variables.is_setting(name):
            if not variables.is_harmless_setting(name, value):
                is_pager = name in variables.PAGERS
                advice = f"Set {name} to `cat`, or leave it out." if is_pager else ""
                self.doubt(span, f"gives {name} a value that is not known to be harmless", advice)
        elif variables.steers_shell(name):
            analysis.aborted.append(self.world)  # some are read-only
            advice = "Leave it out, or give your variable another name."
            self.doubt(span, f"sets {name}, which steers the shell", advice)
        elif exports or (name in analysis.environment and name not in variables.VOLATILE):
            reason = f"sets {name} in the environment, where it can change what programs do"
            self.doubt(span, reason, "Leave it out." if exports else rename)
        elif name in analysis.integers and not value.has(Trait.SAFE_IN_ARITHMETIC):
            reason = f"gives text to {name}, which zsh holds as a number and evaluates as code"
            self.doubt(span, reason, rename)
        elif name in analysis.integers and value.is_empty:
            value = either(value, INTEGER)  # zsh makes it 0
        if exports:
            analysis.exported.add(name)
        self.spend(1 + len(self.world.variables) // 50, span)
        self.world = self.world.with_variables({name: value})

    @contextmanager
    def perhaps_skipped(self) -> Iterator[None]:
        """For what the shell may not evaluate, so that its assignments are not counted on."""
        before = self.world
        yield
        if self.world is not before:
            self.world = self.analysis.common_world(before, self.world)
