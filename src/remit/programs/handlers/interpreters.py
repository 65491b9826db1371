"""Interpreters, of which a few forms can be proved."""

import os
import re
import sys

from remit.programs.arguments import Arguments
from remit.programs.call import Call, RunMode
from remit.programs.engine import RUNS_CODE
from remit.programs.words import literal

_KNOWN_MODULES = ("json.tool", "pip")


def python(call: Call, arguments: Arguments) -> None:
    command = arguments.operands
    if not command or not _ends_with_module_option(arguments) or arguments.has("-c"):
        call.unproven(arguments.word, RUNS_CODE)
        _run_attached_module(call)
        return
    module = command[0]
    if module.value not in _KNOWN_MODULES:
        call.unproven(module, "is a module, which may do anything")
    elif not arguments.has("-I", "-P") and _may_shadow_modules(call):
        reason = "may import code from the current folder"
        call.unproven(module, reason, "Add -I before -m.")
    call.runs(command, RunMode.PLAIN if module.value in _KNOWN_MODULES else RunMode.OPAQUE)


def _ends_with_module_option(arguments: Arguments) -> bool:
    """As `-m` and `-Im` do, after which the first operand is the module."""
    if not arguments.options or arguments.options[-1].name != "-m":
        return False
    return bool(re.fullmatch(r"[^m]*m", arguments.options[-1].word.text))


def _run_attached_module(call: Call) -> None:
    """Look into `python -mNAME` as into `python -m NAME`."""
    for at, word in enumerate(call.words[1:], 1):
        flags, _, name = word.text.partition("m")
        if flags[:1] != "-" or flags[1:].strip("BEIOPSbdqsuv"):
            return
        if name:
            call.runs([literal(name, word), *call.words[at + 1 :]], RunMode.OPAQUE)
            return


def _may_shadow_modules(call: Call) -> bool:
    """`python -m` looks in the current folder before the standard library."""
    folder = call.folder
    if folder is None or call.shell.may_have_changed(f"{folder}/json.py"):
        return True
    try:
        names = os.listdir(folder)
    except OSError:
        return True
    for name in names:
        stem, _, ending = name.partition(".")
        if stem in sys.stdlib_module_names or stem == "pip":
            if ending.endswith(("py", "pyc", "so")):
                return True
            if any(os.path.exists(f"{folder}/{name}/__init__.{end}") for end in ("py", "pyc")):
                return True
    return False
