"""Code that runs apart from where it is written: functions, `eval` and traps."""

import re

from remit.programs.words import Word
from remit.shell.expand.values import UNKNOWN, Value
from remit.shell.expand.world import World
from remit.shell.interpret.analysis import Analysis, Frame, Outcome, either_way
from remit.shell.interpret.invocation import Invocation
from remit.shell.syntax.nodes import Function

# The shell calls functions whose names start with these by itself.
_HOOKS = ("TRAP", "chpwd", "command_not_found_handle", "periodic", "precmd", "preexec", "zsh")
# zsh leaves `eval` at any error, even a glob that finds nothing, and carries on after it.
_MAY_STOP_PARTWAY = re.compile(r"[$*?\[~;&|\n]")


def define_function(analysis: Analysis, function: Function, world: World) -> World:
    run = Invocation(analysis, world, function.span)
    if function.name.startswith(_HOOKS):
        run.doubt(function.span, "defines a function that the shell calls by itself")
    elif analysis.loop_depth:
        run.doubt(function.span, "defines a function inside a loop", "Define it before the loop.")
    run.finish()
    run.spend(len(world.functions) // 50)
    defined = analysis.uncalled[function] = world.with_functions({function.name: function})
    return defined


def call_function(run: Invocation, function: Function, arguments: list[Word]) -> Outcome:
    analysis, frame = run.analysis, Frame(function)
    analysis.uncalled.pop(function, None)
    first_jump, loop_depth, aborted = len(analysis.jumps), analysis.loop_depth, analysis.aborted
    analysis.loop_depth, analysis.aborted = 0, []
    analysis.frames.append(frame)
    start = run.world.with_variables({"@": Value(items=tuple(arguments)), "0": UNKNOWN})
    outcome = analysis.command(function.body, [start])
    analysis.frames.pop()

    restored = dict.fromkeys(frame.local_names, UNKNOWN)
    restored["@"] = run.world.variables.get("@", UNKNOWN)
    aborted += [world.with_variables(restored) for world in analysis.merge(analysis.aborted)]
    analysis.loop_depth, analysis.aborted = loop_depth, aborted
    jumps = analysis.jumps[first_jump:]
    ends = [world.with_variables(restored) for world in analysis.merge(*outcome, jumps)]
    analysis.jumps[first_jump:] = ends if jumps else []  # zsh lets `break` out of a function
    return either_way(ends)


def run_eval(run: Invocation, words: list[Word]) -> Outcome:
    operands = words[2:] if words[1:] and words[1].value == "--" else words[1:]
    if unknown := [word for word in operands if word.value is None]:
        run.unknown_code(unknown[0])
        return run.outcome()
    analysis, text = run.analysis, " ".join(word.text for word in operands)
    script = analysis.parse(text, run.span)
    aborted, analysis.aborted = analysis.aborted, []
    with analysis.allowance.nested(run.span):
        succeeded, failed = analysis.script(script, [run.world])
    if _MAY_STOP_PARTWAY.search(text) or run.world.functions:
        partway = analysis.common_world(run.world, *succeeded, *failed).forgotten()
        failed = analysis.merge(failed, [partway])
    aborted += analysis.aborted
    analysis.aborted = aborted
    return Outcome(succeeded, failed)


def set_trap(run: Invocation, words: list[Word]) -> None:
    code = next((word for word in words[1:] if word.value != "--"), None)
    if code is None or code.value in ("", "-", "-l", "-p"):
        return
    run.unproven(words[0], "leaves code to run at a time that cannot be known")
    if code.value is not None:
        script = run.analysis.parse(code.value, code.span)
        with run.analysis.allowance.nested(run.span):
            run.analysis.subshell(script, [run.world])
        run.analysis.traps.append((script, run.world))
