"""The command line's frame: the list of commands and the one error boundary."""

import importlib
import io
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from remit import __version__
from remit.base.errors import RemitError
from remit.base.text import printable
from remit.cli.output import errors

# `remit.cli.NAME` holds a function of the same name. That of `run` is in `run_help`.
# Only the command that is asked for is imported: the price list alone is slow to load,
# and on Windows an import would fail before the error below could be shown.
COMMANDS = (
    "init", "uninstall", "doctor", "check", "show", "run", "diff", "undo", "apply", "log",
    "report", "replay", "pause", "resume", "schema", "hook",
)  # fmt: skip
ERROR = 2
NEEDS_WSL = (
    "Remit does not run on native Windows, and has changed nothing. It needs WSL: install Remit "
    "and Claude Code there, and run `remit init` there."
)


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_types(super().get_params(ctx))


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_types(super().get_params(ctx))


def _without_types(parameters: list[Any]) -> list[Any]:
    """Typer's help puts `<bool>` after a flag, and `<list[str]>` after an argument."""
    for parameter in parameters:
        if isinstance(parameter, TyperOption) and parameter.is_flag:
            parameter.metavar = ""
        elif parameter.param_type_name == "argument":
            parameter.display_type_rich = lambda **_: None
    return parameters


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"remit {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """One policy for what each Claude Code agent may change, is told and may cost."""


def build(commands: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        cls=_Group, callback=_options, no_args_is_help=True, pretty_exceptions_enable=False
    )
    for name in commands:
        module = "run_help" if name == "run" else name
        function = getattr(importlib.import_module(f"remit.cli.{module}"), name)
        app.command(name, cls=_Command)(function)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a terminal that is not UTF-8
    asked = tuple(name for name in sys.argv[1:2] if name in COMMANDS)
    try:
        if sys.platform in ("win32", "cygwin", "msys"):
            raise RemitError(NEEDS_WSL)
        build(asked or COMMANDS)(prog_name="remit")
    except (RemitError, OSError) as error:
        is_from_getcwd = isinstance(error, FileNotFoundError) and error.filename is None
        cause = "The current folder no longer exists." if is_from_getcwd else error
        for line in f"remit: {cause}".splitlines():
            errors.print(printable(line))
        sys.exit(ERROR)
