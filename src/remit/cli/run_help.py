"""How `remit run` appears in help and completion. `remit.cli.run` does the work."""

from typing import Annotated

import typer

from remit.cli.run import main


def run(
    command: Annotated[
        list[str], typer.Argument(metavar="COMMAND", help="A program and its arguments, after --.")
    ],
    write: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATH",
            help="Let changes to this file or folder last; protected files stay protected. "
            "A final / makes the folder if it is missing. May be repeated.",
        ),
    ] = None,
    network: Annotated[bool, typer.Option("--network", help="Open the network.")] = False,
    role: Annotated[
        str | None,
        typer.Option(
            "--as",
            metavar="main|TYPE",
            help="Give it what a confined command of this role gets: the role's write paths, "
            "scratch, secrets and network. Not with the other options.",
        ),
    ] = None,
) -> None:
    """Run a command where its writes cannot last.

    It gets throwaway copies of the project and home, no network and no secrets.

    Streams, signals and the exit code pass through. For a pipeline, use bash -c.
    """
    options = [f"--write={path}" for path in write or ()] + ["--network"] * network
    options += [] if role is None else [f"--as={role}"]
    raise typer.Exit(main([*options, "--", *command]))
