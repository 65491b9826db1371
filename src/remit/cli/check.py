"""`remit check`."""

import json
import os
from typing import Annotated

import typer
from rich.cells import cell_len

from remit.base.errors import RemitError
from remit.base.text import clip, printable, quoted
from remit.cli import near_misses
from remit.cli.output import console, errors, print_json
from remit.decide import judge
from remit.guards.access import all_objections
from remit.guards.access.wording import describe
from remit.guards.context import Context
from remit.guards.notices import why_set_aside
from remit.guards.notices.policy import broken_files
from remit.hosts.detection import USUAL_TRAITS, detect_detached
from remit.hosts.protocol import Traits
from remit.model import effects
from remit.model.effects import NOWHERE, Effect, Step
from remit.model.events import Json, ToolCall
from remit.model.verdicts import Confinement, Outcome, Verdict

_HEADLINES = {
    Outcome.PASS: "passes",
    Outcome.REWRITE: "passes, rewritten",
    Outcome.ASK: "asks the user",
}


def check(
    command: Annotated[str | None, typer.Argument(help="A shell command, in quotes.")] = None,
    caller: Annotated[
        str, typer.Option("--as", metavar="main|TYPE", help="Who makes the call.")
    ] = USUAL_TRAITS.default_agent,
    tool: Annotated[
        str | None, typer.Option(metavar="NAME", help="A tool, instead of a command.")
    ] = None,
    input_json: Annotated[
        str | None, typer.Option("--input", metavar="JSON", help="That tool's input.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Say whether a call would pass, and why. Exit 0: as it is. 1: not as it is. 2: an error."""
    host = detect_detached(os.environ)
    context = Context.load(host)
    agent_type = None if caller == "main" else caller
    call = host.call(
        *_tool_and_input(command, tool, input_json, host.traits), agent_type, os.getcwd()
    )
    verdict = judge(call, context)
    confined = verdict.confinement
    if confined:  # it may not run as it is
        verdict.objection = confined.denial
    try:
        steps = verdict.steps or host.steps(call)
    except ValueError as error:
        raise RemitError(f"--input does not suit {call.tool}: {error}.") from None
    notes = [*broken_files(context), *verdict.notices]
    if caller != "main" and not host.agents.definition(caller):
        notes.append(f"No agent type {quoted(caller)} is defined here. For main, use --as main.")
    notes += near_misses.explain(all_objections(verdict.caller, call, verdict.steps, context))
    if set_aside := why_set_aside(context):
        notes.append(f"{set_aside}, so the hook would hold this call only to a managed policy.")
    if as_json:
        addition = {"confined": confined.line} if confined else {}
        print_json(_as_json(verdict, steps, call.command, not set_aside, notes) | addition)
    else:
        _print(verdict, confined, steps, call, context)
        for note in notes:
            errors.print(f"note: {printable(note)}", style="yellow")
    raise typer.Exit(1 if verdict.grounds else 0)


def _tool_and_input(
    command: str | None, tool: str | None, input_json: str | None, traits: Traits
) -> tuple[str, Json]:
    if command is not None and tool is None and input_json is None:
        return traits.shell_tool, {traits.command_field: command}
    if command is not None or not tool:
        raise RemitError("Give either a command in quotes, or --tool NAME with --input JSON.")
    try:
        given = json.loads(input_json or "{}")
    except (ValueError, RecursionError) as error:
        raise RemitError(f"--input is not valid JSON: {error}") from None
    if not isinstance(given, dict):
        raise RemitError(f"--input must be a JSON object, such as {traits.input_example}.")
    return tool, given


def _as_json(
    verdict: Verdict, steps: list[Step], command: str | None, enforced: bool, notes: list[str]
) -> Json:
    def described(effect: Effect) -> Json:
        return {
            "kind": effect.kind,
            "target": _target(effect),
            "reason": _reason(effect),
            "span": None if effect.span == NOWHERE else effect.span,
            "decided": effect is (verdict.grounds and verdict.grounds.effect),
        }

    return {
        "version": 1,
        "verdict": verdict.outcome,
        "rule": verdict.rule or None,
        "reason": verdict.reason or None,
        "enforced": enforced,
        "updated_input": verdict.updated_input,
        "steps": [
            {
                "text": None if command is None else command[slice(*step.span)],
                "words": step.words,
                "sandboxed": step.sandboxed,
                "effects": list(map(described, step.all_effects)),
            }
            for step in steps
        ],
        "notes": notes,
    }


def _target(effect: Effect) -> str | None:
    match effect:
        case effects.Read(path) | effects.Write(path) | effects.ChangesSource(path):
            return path
        case effects.Git(name) | effects.Remote(name) | effects.StartsAgent(name):
            return name
        case effects.ShowsEnvironment(variable):
            return variable
    return None


def _reason(effect: Effect) -> str | None:
    match effect:
        case effects.Unproven(reason) | effects.Forbidden(reason) | effects.Destructive(reason):
            return reason
    return None


def _print(
    verdict: Verdict,
    confined: Confinement | None,
    steps: list[Step],
    call: ToolCall,
    context: Context,
) -> None:
    command, tool = call.command, call.tool
    if confined:
        console.print("runs confined", style="bold yellow")
    else:
        headline = _HEADLINES.get(verdict.outcome, "denied")
        console.print(headline, style="bold red" if verdict.grounds else "bold green")
    for step in steps:
        text = tool if command is None else command[slice(*step.span)] or command
        console.print(f"  {clip(printable(text), 400)}", style="bold")
        if command is not None and verdict.grounds and step is verdict.grounds.step:
            _point(command, step, (verdict.grounds.effect or step).span)
        for effect in step.all_effects:
            style = "red" if effect is (verdict.grounds and verdict.grounds.effect) else "dim"
            place = "in the sandbox: " if step.sandboxed else ""
            line = f"      {place}{effect.kind}: {describe(effect, context.locations)}"
            console.print(line, style=style)
        if not step.all_effects:
            console.print("      no effects", style="dim")
    if verdict.updated_input is not None:
        console.print(printable(json.dumps(verdict.updated_input, ensure_ascii=False)))
    reason = verdict.reason
    if confined:
        reason = f"Rule: {confined.denial.origin}. It runs as: {confined.line}"
    for line in reason.splitlines():
        console.print(printable(line))


def _point(command: str, step: Step, span: tuple[int, int]) -> None:
    start, end = span
    lead = cell_len(printable(command[step.span[0] : start]))
    if step.span[0] <= start < end and lead < 400:
        width = min(cell_len(printable(command[start:end])), 400 - lead)
        console.print(f"  {' ' * lead}{'^' * width}", style="red")
