"""The level of a fetch, by the refs that it can move."""

from remit.base.globs import star_matches
from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.git.config import FALSE, repository_settings
from remit.programs.git.configured_programs import names_transport_program
from remit.programs.git.repositories import is_repository_unknown, repository_of
from remit.programs.words import Word

# These store tags or settings, or change how much history the repository has.
_BEYOND_TRACKING = (
    "-t", "--set-upstream", "--filter", "--depth", "--deepen", "--shallow-since",
    "--shallow-exclude", "--unshallow", "--update-shallow",
)  # fmt: skip
_TRACKING = ("refs/remotes/", "remotes/")
_ONLY_TRACK = "Run a plain `git fetch REMOTE BRANCH`, and read REMOTE/BRANCH or FETCH_HEAD."


def fetch(call: Call, command: Arguments) -> None:
    """`fetch` and `pull`. Overwriting or deleting a local branch or tag needs the most."""
    if option := command.find("-P", "-u"):
        call.changes_git(option.word, "full")
    if command.has("-f") and command.has("-t"):
        call.changes_git(command.word, "full", "Fetch the tags without `--force`.")
    if option := command.find(*_BEYOND_TRACKING):
        call.changes_git(option.word, "commit", _ONLY_TRACK)
    for word in command.operands[1:]:
        if (text := _text_of(word)) is not None:
            is_local = text == "tag" or _stores_locally(text)
        else:
            is_local = not word.only_names or ":" in word.prefix
        if _overwrites(word, command):
            call.changes_git(word, "full", "Fetch without forcing or pruning local branches.")
        elif is_local:
            call.changes_git(word, "commit", _ONLY_TRACK)
    as_configured(call, command)


def as_configured(call: Call, command: Arguments) -> None:
    """The repository's config can send a plain fetch to local refs, or through a program."""
    found = repository_of(call, command)
    if found is None:
        if is_repository_unknown(call, command):
            call.changes_git(command.word, "commit", "Write the folder's name out.")
        return
    settings = repository_settings(found, call.environment.get("HOME", "/"))
    if names_transport_program(settings) or any(_reaches_further(*one) for one in settings):
        call.changes_git(command.word, "commit")


def _text_of(refspec: Word) -> str | None:
    """An unquoted `*` that matches no file reaches git as it is."""
    return refspec.pattern if refspec.pattern and not refspec.matches else refspec.value


def _overwrites(refspec: Word, command: Arguments) -> bool:
    known = _text_of(refspec)
    text = known or refspec.prefix
    is_forced = text.startswith("+") or command.has("-f", "-p")
    return is_forced and (_stores_locally(text) or (known is None and bool(text)))


def _stores_locally(refspec: str) -> bool:
    destination = refspec.partition(":")[2]
    return bool(destination) and not destination.startswith(_TRACKING)


def _reaches_further(key: str, value: str) -> bool:
    if star_matches("remote.*.fetch", key):
        return _stores_locally(value)
    return key.endswith(".prunetags") and value.lower() not in FALSE
