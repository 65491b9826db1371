"""The `remit` command: whether it is really Remit, and what `remit run` lets through."""

import os
from collections.abc import Iterator

from remit.base import identity
from remit.base.errors import RemitError
from remit.model import effects
from remit.programs.arguments import Arguments
from remit.programs.call import Call, RunMode
from remit.programs.catalog import entry_of
from remit.programs.engine import judge_entry
from remit.programs.platform import SYSTEM_FOLDERS
from remit.programs.words import Word, literal
from remit.sandbox.options import USAGE, parse_run_options


def names_remit(call: Call) -> bool:
    return os.path.basename(call.words[0].text) == "remit" or _is_module_form(call)


def judge_remit(call: Call) -> None:
    program, *arguments = call.words
    if _is_module_form(call):
        del arguments[: len(identity.MODULE_FORM)]
        call.words = [program, *arguments]
        is_genuine = True
    else:
        is_genuine = _is_genuine(call, program.text)
    if not is_genuine:
        advice = f"Start Remit as {identity.full_spelling()} instead."
        call.unproven(program, "is not the Remit that guards this session", advice)
    if arguments and arguments[0].value == "run":
        _judge_run(call, arguments[0], arguments[1:], is_genuine)
    else:
        judge_entry(call, entry_of("remit"))


def replay(call: Call, arguments: Arguments) -> None:
    """`remit undo` and `remit apply`."""
    if not arguments.operands:
        return
    agent, *words = arguments.operands
    named = [word.value and call.locate(word.value) for word in words]
    write = effects.Replays(
        None,
        follows_link=False,
        agent=agent.value,
        is_undo=arguments.word.value == "undo",
        named=tuple(filter(None, named)) if all(named) else (),
        span=agent.span,
        advice="Spell out the id of an agent with something to undo or apply: see `remit diff`.",
    )
    call.step.effects.append(write)


def _is_module_form(call: Call) -> bool:
    """Whether it has the very Python of an install run Remit as a module."""
    python, *options = (word.value for word in call.words[: 1 + len(identity.MODULE_FORM)])
    if python is None or options != identity.MODULE_FORM:
        return False
    return any(python == install.python for install in _installs(call))


def _installs(call: Call) -> Iterator[identity.Install]:
    """Those that guard the session. If they refused each other's command, none would pass."""
    yield identity.this_install()
    yield from call.shell.registered_installs()


def _is_genuine(call: Call, name: str) -> bool:
    search_path = call.environment.get("PATH", os.defpath)
    if "/" in name:
        path = call.locate(name)
    elif call.folder is None and not all(map(os.path.isabs, search_path.split(os.pathsep))):
        return False
    elif not (path := identity.find_program(name, search_path, call.folder)):
        return True  # the shell's PATH may be longer than the hook's, as for any other program
    return path is not None and (
        os.path.dirname(path) in SYSTEM_FOLDERS
        or any(install.has_script(path) for install in _installs(call))
    )


def _judge_run(call: Call, run: Word, arguments: list[Word], is_genuine: bool) -> None:
    try:
        options = parse_run_options([word.value for word in arguments])
    except RemitError as error:
        call.unproven(run, f"is misused: {error}", f"Spell it as `{USAGE}`.")
        return
    if options.help:
        return
    for at, path in options.writes:
        if arguments[at].many:
            call.unproven(arguments[at], "may be several words", "Give each path its own --write.")
        call.writes(Word(path, arguments[at].span), tree=True)
    if options.network is not None:
        call.reaches_remote(arguments[options.network], "write")
    command = arguments[options.start :]
    _report_named_files(call, command[1:])
    if is_genuine and options.role:
        call.enters_sandbox(arguments[options.role[0]], options.role[1])
    elif is_genuine:
        call.enters_sandbox(run)
    call.runs(command, RunMode.SANDBOXED if is_genuine else RunMode.OPAQUE)


def _report_named_files(call: Call, words: list[Word]) -> None:
    """The kernel hides only the built-in secrets, and any program may read a file it is given."""
    for word in words:
        for text in word.matches if word.value is None else (word.value,):
            name = text.partition("=")[2] if text.startswith("-") else text
            if call.is_file(name):
                call.reads(literal(name, word))
