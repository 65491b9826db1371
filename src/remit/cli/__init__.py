"""The `remit` command: one file per subcommand. Nothing else imports this package."""

import atexit
import gc
import os
import sys


def main() -> None:
    try:
        _dispatch()
    except (ImportError, SyntaxError) as error:
        _refuse(f"this install is damaged, or was made for another Python ({error})")


def _dispatch() -> None:
    # `hook` and `run` are started for agents, many times a session, so each command loads only
    # what it needs.
    command, arguments = sys.argv[1:2], sys.argv[2:]
    if command == ["hook"] and "--help" not in arguments and sys.platform != "win32":
        from remit import launch

        launch.main(arguments)
    elif sys.version_info < (3, 11):
        _refuse(f"Python {sys.version.split()[0]} is too old")
    elif command == ["run"] and sys.platform != "win32":
        gc.set_threshold(100_000)  # as below
        from remit.cli import run

        os._exit(run.main(arguments))  # nothing is buffered, and tidying up takes 3 ms
    else:
        # Collecting among the imports, and again at exit, takes a quarter of a command's time.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        from remit.cli import app

        app.main()


def _refuse(cause: str) -> None:
    remedy = "Reinstall Remit with Python 3.11 or later. Until then, REMIT=off lets agents work."
    print(f"remit: {cause}. {remedy}", file=sys.stderr)
    sys.exit(2)
