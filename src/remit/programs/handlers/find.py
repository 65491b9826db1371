"""find, bfs and fd: what they delete, run and print."""

from remit.programs.arguments import Arguments
from remit.programs.call import Call, RunMode
from remit.programs.handlers.find_expression import (
    DELETES,
    RUNS,
    WRITES,
    Primary,
    limiting_names,
    parse_expression,
)
from remit.programs.listing import FOR_SCRIPT, Listing
from remit.programs.words import (
    Found,
    Supplied,
    Template,
    Word,
    expand_globs,
    literal,
    one_path,
    with_ending,
)

_PRINTS = {"-print", "-print0"}
_PRINTS_MORE = {
    *RUNS, *WRITES, "-color", "-D", "-files0-from", "-follow", "-help", "-L", "-ls", "-printf",
    "-printx", "-status", "-version",
}  # fmt: skip
_TAKES_HELP = ("-regextype", "-S")  # bfs lists their choices when the value is `help`
_SHELLS = ("bash", "sh", "zsh")
_FD_MARKS = ("{}", "{.}", "{/}", "{//}", "{/.}")
_MAX_PAIRS = 50_000  # of a root and a word; past it, the roots count as unknown


def find(call: Call, arguments: Arguments) -> None:
    roots, primaries = parse_expression(call, arguments)
    used = {primary.name for primary in primaries}
    if used.isdisjoint(DELETES + RUNS):
        return
    paths = () if "-files0-from" in used else root_paths(roots, arguments.word)
    if len(paths) * len(arguments.operands) > _MAX_PAIRS:
        paths = ()
    escapes = not used.isdisjoint(("-L", "-follow"))
    for primary, names in zip(primaries, limiting_names(primaries), strict=True):
        found = Found(None, primary.word.span, matches=paths, names=names, escapes=escapes)
        if primary.name in DELETES:
            call.writes(found)
        elif primary.name in RUNS and primary.values[:-1]:
            _run_action(call, primary, found, roots)


def fd(call: Call, arguments: Arguments) -> None:
    roots = [*arguments.operands[1:], *arguments.values("--search-path")]
    paths = root_paths(roots, arguments.word)
    endings = [word.text for word in arguments.values("-e")]
    names = [f"*.{ending.lstrip('.')}" for ending in endings] if all(endings) else []
    if len(paths) * len(call.words) * max(1, len(names)) > _MAX_PAIRS:
        paths, names = (), []
    escapes = arguments.has("-L")
    may_be_option = arguments.has("--strip-cwd-prefix", "--path-separator")
    for option in arguments.options:
        if option.name in ("-x", "-X") and option.values:
            found = Found(None, option.word.span, matches=paths, names=names, escapes=escapes)
            found.many, found.may_be_option = option.name == "-X", may_be_option
            command = [_filled_in(word, found, _FD_MARKS) for word in option.values]
            call.runs([*command, found] if command == option.values else command)


def printed_paths(call: Call, arguments: Arguments) -> Listing | None:
    """None unless this `find` prints nothing but paths."""
    if arguments.only_help:
        return None
    roots, primaries = parse_expression(call, arguments)
    used = {primary.name for primary in primaries}
    if arguments.vanishing or call.step.effects or not are_fixed(roots):
        return None
    if used & _PRINTS_MORE or used >= _PRINTS or any(map(_asks_for_help, primaries)):
        return None
    if used.isdisjoint(_PRINTS):  # then find acts as on `( EXPRESSION ) -print`
        opening, *closing = (
            Primary(literal(text, arguments.word)) for text in ("(", ")", "-print")
        )
        primaries = [opening, *primaries, *closing]
    pairs = zip(primaries, limiting_names(primaries), strict=True)
    limits = [names for primary, names in pairs if primary.name in _PRINTS]
    names = limits[0] if len(limits) == 1 else []
    return Listing(call, root_paths(roots, arguments.word), names, ends_with_nul="-print0" in used)


def is_script(command: list[Word], mark: str) -> bool:
    """Whether the mark stands inside a script, as in `sh -c 'cat {}'`."""
    texts = [word.value for word in command]
    return len(texts) == 3 and texts[0] in _SHELLS and texts[1] == "-c" and mark in (texts[2] or "")


def are_fixed(roots: list[Word]) -> bool:
    """Whether they are the paths themselves, and not stand-ins for them."""
    return all(word.value not in (None, "-") or word.pattern for word in roots)


def root_paths(roots: list[Word], program: Word) -> tuple[str, ...]:
    """Empty if one of them cannot be known."""
    words = expand_globs(roots or [literal(".", program)])
    paths = tuple(one_path(word) or word.pattern or "" for word in words)
    return paths if all(paths) else ()


def _asks_for_help(primary: Primary) -> bool:
    return primary.name in _TAKES_HELP and any(word.value == "help" for word in primary.values)


def _run_action(call: Call, action: Primary, found: Found, roots: list[Word]) -> None:
    *command, end = action.values
    found.many = end.value == "+"
    if found.matches and not found.escapes and not found.many and is_script(command, "{}"):
        listing = Listing(call, found.matches, found.names)
        found.only_names = are_fixed(roots) and listing.is_plain(FOR_SCRIPT)
    folder = call.folder
    if action.name.endswith("dir"):  # the command runs in the folder of each file
        located = tuple(call.locate(path) or "" for path in found.matches)
        found.matches, folder = located if all(located) else (), None
    words = [_filled_in(word, found, ("{}",)) for word in command]
    call.shell.run_words(words, folder, RunMode.PLAIN)


def _filled_in(word: Word, found: Found, marks: tuple[str, ...]) -> Word:
    """The word with a found path in place of each mark."""
    text = word.text
    if not any(mark in text for mark in marks):
        return word
    if text == "{}":
        return found
    rest = text.removeprefix("{}")
    if rest != text and "{" not in rest and ".." not in rest:
        if "/" not in rest:
            return with_ending(found, rest)
        if rest.startswith("/"):
            name = rest.rpartition("/")[2]
            return found.with_names([name] if name.strip(".") else [], word)
    return Supplied(
        None,
        word.span,
        prefix=text.partition("{")[0],
        many=found.many,
        may_be_option=text.startswith(("-", "{/}", "{/.}")),  # the last two are bare names
        template=Template(text, "{}", found) if found.only_names else None,
    )
