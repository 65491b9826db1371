"""awk: its program and its input files."""

from remit.base import secrets
from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.entries import Kind
from remit.programs.handlers.awk_program import scan
from remit.programs.handlers.findings import Action
from remit.programs.value_kinds import report
from remit.programs.words import Word, literal


def awk(call: Call, arguments: Arguments) -> None:
    files = list(arguments.operands)
    programs = arguments.values("-e")
    if not programs and not arguments.has("-f") and files:
        programs = [files.pop(0)]
    for program in programs:
        _report_program(call, program)
    in_place = any(word.value in ("inplace", "inplace.awk") for word in arguments.values("-i"))
    for file in files:
        name, equals, _ = file.known_start.partition("=")
        if not (equals and name.isidentifier()):  # else it assigns a variable
            _report_file(call, Kind.EDIT if in_place else Kind.READ, file)


def _report_program(call: Call, program: Word) -> None:
    if program.value is None:
        advice = "Put the program in single quotes, and pass values with -v."
        call.unproven(program, "is an awk program that cannot be known", advice)
        return
    for finding in scan(program.value):
        match finding:
            case Action.READ | Action.WRITE as action, path:
                _report_file(call, Kind(action), Word(path, program.span))
            case Action.RUN, str(command):
                call.runs_script(literal(command, program), [])
            case Action.ENVIRONMENT, name if name is None or secrets.is_secret_variable(name):
                call.prints_environment(program, name)
            case Action.UNPROVEN, str(reason):
                call.unproven(program, reason)


def _report_file(call: Call, kind: Kind, file: Word) -> None:
    if file.text.startswith("/inet"):
        call.unproven(file, "has gawk open a network connection")
    else:
        report(call, kind, file)
