"""A program's entry in the tables, as the parser and the engine use it."""

from enum import StrEnum

from msgspec import Struct


class Kind(StrEnum):
    """What a program does with the value of an option, or with an operand."""

    TEXT = "text"  # harmless, as is a path of which only the name is used
    NUMBER = "number"
    WORDS = "words"  # an option's words up to `;`, left to a handler
    READ = "read"
    READ_TREE = "read-tree"  # a tree is a folder and all below it
    SEARCH = "search"  # read-tree, of the current folder if none is given
    WRITE = "write"
    OUTPUT = "output"  # write, but `-` is standard output
    WRITE_TREE = "write-tree"
    EDIT = "edit"  # read and amend
    AMEND = "amend"  # a write that keeps what is there, and so passes a claim
    AMEND_TREE = "amend-tree"
    REMOVE = "remove"  # a write to a link itself, not its target
    REMOVE_TREE = "remove-tree"
    NEW_FOLDER = "new-folder"
    SOME_FILES = "some-files"  # a folder in which files of unknown names are written
    FOLDER = "folder"  # where later paths start, as in `git -C`
    NAME_GLOB = "name-glob"  # picks the files to read, as in `--include=.env*`
    CODE = "code"  # gets run, and so is unproven
    COMMAND = "command"  # with the remaining operands, judged in its turn
    OPAQUE_COMMAND = "opaque-command"  # the same, for an unproven runner such as sudo


Choices = tuple[str, ...]  # a table writes them as `{json,yaml,+*}`


class EffectName(StrEnum):
    """An effect that a table can give a whole command."""

    NONE = "none"
    GIT_READ = "git read"
    GIT_COMMIT = "git commit"
    GIT_PUSH = "git push"
    GIT_FULL = "git full"
    REMOTE_READ = "remote read"
    REMOTE_WRITE = "remote write"
    ENVIRONMENT = "environment"
    UNPROVEN = "unproven"
    FORBIDDEN = "forbidden"


class Order(StrEnum):
    """Where options may stand among the operands."""

    ANYWHERE = "anywhere"
    FIRST = "first"
    PLATFORM = "platform"  # anywhere with GNU's getopt, first with BSD's
    NONE = "none"  # every word is left to a handler


class Repeat(StrEnum):
    ONCE = ""
    OPTIONAL = "?"
    ANY = "..."


class OptionSpec(Struct, frozen=True, array_like=True):
    name: str  # its first spelling in the table
    kinds: tuple[Kind | Choices, ...]  # one for each value
    optional: bool  # a value counts only if it is attached, as in `--color=always`


class Slot(Struct, frozen=True):
    """A place for an operand."""

    kind: Kind | Choices
    repeat: Repeat


class Outcome(Struct, frozen=True):
    effects: tuple[EffectName, ...]
    reason: str
    advice: str


class Case(Struct, frozen=True):
    """Other operands or another outcome, for some options or some number of operands."""

    given: tuple[str, ...]  # one of these options is there
    without: tuple[str, ...]  # none of these is
    count: int
    or_more: bool
    operands: tuple[Slot, ...] | None
    outcome: Outcome | None


class Entry(Struct, frozen=True, omit_defaults=True):
    """A program or a subcommand. Options are keyed by each of their spellings."""

    name: str
    options: dict[str, OptionSpec] = {}
    global_options: dict[str, OptionSpec] = {}  # its subcommands have them too
    operands: tuple[Slot, ...] | None = None
    outcome: Outcome | None = None
    cases: tuple[Case, ...] = ()
    commands: dict[str, "Entry"] = {}  # by name, so that the cache holds each only once
    command_names: dict[str, str] = {}  # the name for each spelling of a command
    handler: str = ""
    last_handler: str = ""  # runs once the subcommand has been judged
    any_option: bool = False  # no option can do harm
    any_option_but: tuple[str, ...] = ()  # nor can one that holds none of these texts
    unknown_words: bool = False  # nor can a word that cannot be known
    abbreviations: bool = False
    single_dash: bool = False  # `-name` is one option, and no cluster
    detached: bool = False  # the letters of a cluster take their values from the next words
    dashless: bool = False  # the first word may be a cluster without its dash, as in `tar xf`
    order: Order = Order.ANYWHERE
    alone: tuple[str, ...] = ()  # as the only argument, each of these just prints help
    unlisted: EffectName = EffectName.UNPROVEN  # for a word that the entry does not account for
    unlisted_advice: str = ""

    def command(self, spelling: str | None) -> "Entry | None":
        name = self.command_names.get(spelling or "")
        return None if name is None else self.commands[name]
