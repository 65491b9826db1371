"""The effects of each kind of value that a table can give an option or an operand."""

from msgspec import Struct
from msgspec.structs import replace

from remit.model.effects import Manner
from remit.programs.call import Call, RunMode
from remit.programs.entries import Choices, Kind
from remit.programs.words import Found, Word, literal, one_path, unknown

# These take all the remaining operands.
COMMAND_MODES = {Kind.COMMAND: RunMode.PLAIN, Kind.OPAQUE_COMMAND: RunMode.OPAQUE}

_LONGEST_GLOB = 1000
_STREAMS = ("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2")


class _PathUse(Struct):
    reads: bool = False
    writes: bool = False
    tree: bool = False
    follows_link: bool = True
    makes_folder: bool = False
    manner: Manner = Manner.REPLACES
    not_files: tuple[str, ...] = ()  # values that name a stream
    source: str | None = None
    merges: bool = False


_PATH_USES = {
    Kind.READ: _PathUse(reads=True, not_files=("-",)),
    Kind.READ_TREE: _PathUse(reads=True, tree=True, not_files=("-",)),
    Kind.SEARCH: _PathUse(reads=True, tree=True, not_files=("-",)),
    Kind.WRITE: _PathUse(writes=True, not_files=_STREAMS),
    Kind.OUTPUT: _PathUse(writes=True, not_files=("-", *_STREAMS)),
    Kind.WRITE_TREE: _PathUse(writes=True, tree=True),
    Kind.EDIT: _PathUse(reads=True, writes=True, manner=Manner.AMENDS),
    Kind.AMEND: _PathUse(writes=True, manner=Manner.AMENDS, not_files=_STREAMS),
    Kind.AMEND_TREE: _PathUse(writes=True, tree=True, manner=Manner.AMENDS),
    Kind.REMOVE: _PathUse(writes=True, follows_link=False),
    Kind.REMOVE_TREE: _PathUse(writes=True, tree=True, follows_link=False),
    Kind.NEW_FOLDER: _PathUse(writes=True, makes_folder=True),
}
_AS_TREE = {Kind.READ: Kind.READ_TREE, Kind.WRITE: Kind.WRITE_TREE, Kind.REMOVE: Kind.REMOVE_TREE}


def report(call: Call, kind: Kind | Choices, word: Word, *, tree: bool = False) -> None:
    """Report what a program does with one value, and with `tree` to all that is below it."""
    match kind:
        case Kind.FOLDER:
            path = one_path(word)
            call.folder = None if path is None else call.locate(path)
        case Kind.SOME_FILES:
            path = one_path(word)
            call.writes(unknown(word) if path is None else literal(f"{path}/*", word))
        case Kind.CODE:
            call.unproven(word, "is run as code")
        case Kind.NAME_GLOB:
            _report_name_glob(call, word)
        case Kind() if kind in COMMAND_MODES:
            call.runs([word], COMMAND_MODES[kind])
        case Kind() if kind in _PATH_USES:
            _report_path(call, _PATH_USES[_AS_TREE[kind] if tree else kind], word)


def report_copy(
    call: Call, kind: Kind, source: Word, target: Word, *, tree: bool, merges: bool = False
) -> None:
    """Report a write that puts what the source holds at the target."""
    use = _PATH_USES[_AS_TREE[kind] if tree else kind]
    _report_path(call, replace(use, source=source.value, merges=merges), target)


def accepts(kind: Kind | Choices, word: Word) -> bool:
    """Only numbers and choices limit what the value may be."""
    start = word.known_start.removeprefix("=")  # some programs take `-o=json`
    if isinstance(kind, Kind):
        return kind is not Kind.NUMBER or start[:1].isdigit() or word.numeric
    prefixes = tuple(choice[:-1] for choice in kind if choice.endswith("*"))
    return start.startswith(prefixes) or (bool(word.value) and start in kind)


def _report_path(call: Call, use: _PathUse, word: Word) -> None:
    if isinstance(word, Found):
        if use.reads:
            call.reads(word, tree=True)
            for name in word.names:
                _report_name_glob(call, literal(name, word))
        if use.writes:
            call.writes(word, manner=use.manner)
    elif word.value not in use.not_files:
        if use.reads:
            call.reads(word, tree=use.tree)
        if use.writes:
            call.writes(
                word,
                tree=use.tree,
                follows_link=use.follows_link,
                makes_folder=use.makes_folder,
                manner=use.manner,
                source=use.source,
                merges=use.merges,
            )


def _report_name_glob(call: Call, word: Word) -> None:
    """A filter that asks for secrets by name, as `--include=.env*` does, is a read of them."""
    pattern = word.value or word.pattern
    if not pattern or pattern.startswith("!") or len(pattern) > _LONGEST_GLOB:
        return
    head, _, rest = pattern.rpartition("/")[2].partition("{")
    choices, _, tail = rest.partition("}")
    for choice in choices.split(","):
        name = head + choice + tail
        # `*.env` asks for `.env` too.
        for spelling in dict.fromkeys((name, name.replace("*", ""))):
            if spelling.strip("*."):
                call.reads(literal(spelling, word))
