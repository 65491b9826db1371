"""A patch that is sent through the shell.

Codex applies a lone `apply_patch <<EOF`, perhaps after a `cd`, itself, and takes its text as it is
written. Any other form goes to a shell, which expands it. So a patch is known only where the two
readings agree.
"""

import re

from remit.hosts.common.patches import effects_of
from remit.model.effects import Effect, Write
from remit.programs.call import Call
from remit.programs.words import Word

_PROGRAMS = ("apply_patch", "applypatch")
_SOLE = re.compile(
    r"\s*(?:cd (?P<folder>[^\n&]+)&&\s*)?apply_?patch *<<[^\n]+\n"
    r"(?P<patch>\*\*\* Begin Patch\n.*\n\*\*\* End Patch)\n[^\n]+\s*",
    re.DOTALL,
)
_EXPANDED_CD = re.compile(
    r"""\bcd\s (?: "[^"$`\\]*" | '[^']*' | [^"'&;\n$~`\\*?\[{] )*  # what stays as it is written
    (?: [$~`\\*?\[{] | "[^"]*[$`\\] )""",
    re.VERBOSE,
)
_PLAINLY = "Send the patch with the apply_patch tool, or as `apply_patch <<'EOF'` with plain paths."


def sole_patch(command: str) -> tuple[str, str] | None:
    """If the command is nothing but a patch: that, and the folder that it first moves to."""
    found = _SOLE.fullmatch(command)
    return (found["patch"], (found["folder"] or "").strip().strip("'\"")) if found else None


def judge_patch(call: Call, command: str) -> bool:
    """Reports what the program writes, if it is the one that applies patches."""
    program, *operands = call.words
    if program.value not in _PROGRAMS:
        return False
    effects: list[Effect] = []
    for operand in operands:
        effects += _effects(operand, call.folder)
    if call.stdin:
        head, as_written, _ = command.partition((call.stdin.value or "").strip() or "\0")
        folder = None if _EXPANDED_CD.search(head) else call.folder
        effects += _effects(call.stdin if as_written else None, folder)
    elif not operands:
        feeder = call.shell.feeder()
        is_cat = feeder and [word.value for word in feeder.words] == ["cat"]
        effects += _effects(feeder.stdin if feeder and is_cat else None, call.folder)
    for effect in effects:
        effect.span = program.span
        if isinstance(effect, Write) and effect.path is None:
            effect.advice = effect.advice or _PLAINLY
    call.step.effects += effects
    call.step.is_edit = True
    return True


def _effects(patch: Word | None, folder: str | None) -> list[Effect]:
    return effects_of(patch.value, folder) if patch and patch.value else [Write(None)]
