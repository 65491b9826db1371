"""One command, run in one world. It is also the `Shell` that programs' handlers talk to."""

import os
from collections.abc import Callable, Iterable

from remit import programs
from remit.base.identity import Install
from remit.model.effects import Span, Step, Unproven
from remit.programs.call import Call, RunMode
from remit.programs.words import Word
from remit.shell.expand.context import Context
from remit.shell.expand.values import UNKNOWN, Value, exactly, value_of
from remit.shell.expand.variables import is_setting
from remit.shell.expand.world import World
from remit.shell.interpret.analysis import Analysis, Outcome, either_way
from remit.shell.predict.git_output import are_hashes
from remit.shell.predict.outputs import output_of
from remit.shell.predict.printers import Printers, sole_call
from remit.shell.syntax.nodes import CommandSubstitution, ProcessSubstitution, is_name

_PROGRAM_WORK = 8
_MOST_SOURCES = 8


class Invocation(Context):
    analysis: Analysis
    stdin: Word | None = None  # the text of a here-document or here-string
    redirects_input: bool = False
    fed_by: Printers | None = None

    def outcome(self) -> Outcome:
        """For a command that may succeed or fail, and leaves the same world in both cases."""
        return either_way([self.world])

    def unproven(self, word: Word, reason: str, advice: str = "") -> None:
        """The command itself is unproven, and not just something that the shell does around it."""
        self.step.effects.append(Unproven(reason, advice=advice, span=word.span))

    def unknown_code(self, word: Word) -> None:
        reason = "is run as code, and its text cannot be known"
        self.unproven(word, reason, "Write the command out.")

    def begin_step(self, words: list[Word]) -> None:
        if self.step.words:  # a second reading, with the same redirections and assignments
            self.step = Step(shell_effects=self.step.shell_effects, span=self.span)
        self.step.words = [word.value for word in words]
        self.analysis.steps.append(self.step)

    def finish(self) -> None:
        """The head of a compound command gets a step only if it has effects."""
        if self.step.shell_effects:
            self.analysis.steps.append(self.step)

    def judge_program(self, words: list[Word]) -> None:
        before, call, host_judge = self.world, self.call(words), self.analysis.host_judge
        if not (host_judge and host_judge(call)):
            programs.judge(call)
        self.world = before  # what `env` sets ends with it
        self.spend(_PROGRAM_WORK + len(self.step.effects))

    def call(self, words: list[Word], step: Step | None = None) -> Call:
        folder, environment = self.world.folder, self.analysis.environment
        return Call(words, folder, environment, step or self.step, self, self.stdin)

    def wrapped(self, words: list[Word], folder: str | None) -> "Invocation":
        """The invocation of a command that this one starts."""
        span = min(word.span[0] for word in words), max(word.span[1] for word in words)
        self.spend(len(words), span)
        world = self.world if folder == self.world.folder else self.world.moved(folder)
        return Invocation(
            self.analysis, world, span, stdin=self.stdin, redirects_input=self.redirects_input
        )

    def run_substitution(self, substitution: CommandSubstitution | ProcessSubstitution) -> Value:
        analysis = self.analysis
        outside, analysis.printers = analysis.printers, []
        first = len(analysis.started)
        analysis.subshell(substitution.script, [self.world])
        analysis.substituted = analysis.started[first:]
        printers, analysis.printers = analysis.printers, outside
        if isinstance(substitution, ProcessSubstitution) and substitution.is_output:
            self.note_unknown_output()
        return output_of(substitution.script, printers, self.world)

    def note_unknown_output(self) -> None:
        if self.analysis.printers is not None:
            self.analysis.printers.append(None)

    # The rest is the `Shell` protocol.

    def run_words(self, words: list[Word], folder: str | None, mode: RunMode) -> None:
        if not words:
            return
        first, inner = len(self.analysis.steps), self.wrapped(words, folder)
        if (self.step.words[0] or "").endswith("xargs"):  # which uses up its input
            inner.stdin = None
        with self.analysis.allowance.nested(inner.span):
            inner.begin_step(words)
            inner.judge_program(words)
        for step in self.analysis.steps[first:]:
            if mode is RunMode.SANDBOXED:
                step.sandboxed = True
            elif mode is RunMode.OPAQUE:
                self.step.is_edit |= step.is_edit and step is self.analysis.steps[first]
                for effects in step.effects, step.shell_effects:
                    effects[:] = [effect for effect in effects if not isinstance(effect, Unproven)]

    def run_script(self, script: Word, arguments: list[Word], folder: str | None) -> None:
        if script.value is None:
            self.unknown_code(script)
            return
        analysis = self.analysis
        world = World(
            folder,
            variables=self._exported_variables() | _positional_parameters(arguments),
            has_unlisted_variables=self.world.has_unlisted_variables,
        )
        outside = analysis.posix, analysis.frames
        analysis.posix = os.path.basename(self.step.words[0] or "") not in ("bash", "zsh")
        analysis.frames = []
        with analysis.allowance.nested(script.span):
            analysis.shell(analysis.parse(script.value, script.span), world)
        analysis.posix, analysis.frames = outside

    def _exported_variables(self) -> dict[str, Value]:
        return {
            name: UNKNOWN if is_setting(name) else value
            for name, value in self.world.variables.items()
            if name in self.analysis.exported
            or name in self.analysis.environment
            or is_setting(name)
        }

    def export(self, assignment: Word) -> None:
        name, value = split_assignment(assignment)
        if name is None or value is None:
            self.doubt(assignment.span, "sets a variable whose name cannot be known")
        else:
            self.assign(name, value, assignment.span, exports=True)

    def assigned(self) -> dict[str, str | None]:
        variables = self.world.variables
        return {name: value.text if value.known else None for name, value in variables.items()}

    def registered_installs(self) -> Iterable[Install]:
        return self.analysis.installs()

    def may_have_changed(self, path: str) -> bool:
        changes = self.changes()
        self.spend(2 * len(changes.paths))
        return changes.may_reach(path)

    def is_given_input(self) -> bool:
        return self.redirects_input or self.analysis.is_piped

    def feeder(self) -> Call | None:
        return sole_call(self.fed_by)

    def sources(self) -> list[Call]:
        analysis = self.analysis
        piped = analysis.started[analysis.pipeline_start :] if analysis.is_piped else []
        commands = [*analysis.substituted[-_MOST_SOURCES:], *piped[-_MOST_SOURCES:]]
        self.spend(sum(len(command.words) for command in commands))
        return [command.run.call(command.words, Step()) for command in commands]

    def is_piped_hashes(self) -> bool:
        return are_hashes(self.feeder())


def in_each_world(
    analysis: Analysis, worlds: list[World], span: Span, action: Callable[[Invocation], object]
) -> list[World]:
    """Evaluate the head of a compound command, and return the worlds after it."""
    runs = [Invocation(analysis, world, span) for world in worlds]
    for run in runs:
        action(run)
    for run in runs:
        run.finish()
    return analysis.merge([run.world for run in runs])


def split_assignment(word: Word) -> tuple[str | None, Value | None]:
    """The name, if it is a plain one, and the value, if there is one."""
    name, equals, text = word.known_start.partition("=")
    if not is_name(name) or word.many or (word.value is None and not equals):
        return None, None
    if not equals:
        return name, None
    return name, UNKNOWN if word.value is None else exactly(text)


def _positional_parameters(arguments: list[Word]) -> dict[str, Value]:
    """The first of a child shell's arguments is its `$0`."""
    if arguments and arguments[0].many:
        return {"@": UNKNOWN}
    name = value_of(arguments[0]) if arguments else UNKNOWN
    return {"@": Value(items=tuple(arguments[1:])), "0": name}
