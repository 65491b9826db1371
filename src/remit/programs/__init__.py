"""What programs do, as the tables and their handlers describe it. See docs/dev/programs.md."""

from remit.programs.call import Call
from remit.programs.catalog import find_entry
from remit.programs.engine import RUNS_CODE, judge_entry
from remit.programs.handlers.remit_command import judge_remit, names_remit
from remit.programs.hazards.rules import report_hazards
from remit.programs.hazards.runners import look_through
from remit.programs.platform import SYSTEM_FOLDERS


def judge(call: Call) -> None:
    """Report through the call what its program does."""
    program = call.words[0]
    if program.value is None:
        call.unproven(program, "names a program that cannot be known")
        return
    folder, slash, name = program.value.rpartition("/")
    commands = report_hazards(call, name)
    if names_remit(call):
        judge_remit(call)
    elif entry := find_entry(name):
        if slash and folder not in SYSTEM_FOLDERS:
            call.unproven(program, "is outside the system's folders, so it may be any program")
        judge_entry(call, entry)
    else:
        call.unproven(program, RUNS_CODE)
    look_through(call, commands, judge)
