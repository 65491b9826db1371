"""Which commands print nothing but the paths that they find, and which pass such lines on."""

import re

from remit.programs.arguments import Arguments, parse
from remit.programs.call import Call
from remit.programs.catalog import entry_of
from remit.programs.entries import Entry
from remit.programs.handlers import find
from remit.programs.listing import Listing
from remit.programs.words import Word

# With no options but these, a program prints some of the lines that it is given, and no others.
_FILTERS = {
    "grep": "-e -E -F -i -v -w",
    "head": "-n",
    "sort": "-f -n -r -u -V",
    "tail": "-n",
    "uniq": "",
}
# With one of the first options, and none besides the second, a search prints only paths.
_SEARCHES = {
    "grep": ("-l -L", "-e -E -F -i -I -n -P -r -s -v -w -x -Z --exclude --exclude-dir --include"),
    "rg": ("-l --files", "-e -F -g -i -n -P -s -S -t -T -U -w -0 -. --no-ignore"),
}


def printed_by(call: Call | None) -> Listing | None:
    source = past_filters(call)
    if source is None or source.folder is None:
        return None
    name = source.words[0].text
    if name != "find" and name not in _SEARCHES:
        return None
    arguments = parse(entry_of(name), source.words)
    listing = (find.printed_paths if name == "find" else _matching_files)(source, arguments)
    if listing is None or not listing.roots or (listing.ends_with_nul and source is not call):
        return None
    return listing


def past_filters(call: Call | None) -> Call | None:
    """The command whose lines these are, as for `ls | sort | head`."""
    while call is not None and _is_filter(call):
        call = call.shell.feeder()
    return call


def _is_filter(call: Call) -> bool:
    words = call.words
    name = words[0].text
    if name not in _FILTERS or any(word.value is None for word in words):
        return False
    if name in ("head", "tail") and len(words) == 2 and re.fullmatch(r"-\d+", words[1].known_start):
        return True
    arguments = parse(entry_of(name), words)
    patterns = 1 if name == "grep" and not arguments.has("-e") else 0
    return len(arguments.operands) == patterns and _has_only(arguments, _FILTERS[name], words)


def _has_only(arguments: Arguments, permitted: str, words: list[Word]) -> bool:
    """Parses again from the options alone, since some tables pass what they do not list."""
    strict = parse(Entry(arguments.name, arguments.entry.options), words)
    if arguments.only_help or strict.faults or strict.vanishing:
        return False
    return all(option.name in permitted.split() for option in strict.options)


def _matching_files(call: Call, arguments: Arguments) -> Listing | None:
    listing, others = _SEARCHES[call.words[0].text]
    if not _has_only(arguments, f"{listing} {others}", call.words):
        return None
    if not arguments.has(*listing.split()):
        return None
    if arguments.name == "grep" and not _recurses(arguments):
        return None
    first_place = 0 if arguments.has("-e", "--files") else 1
    patterns, places = arguments.operands[:first_place], arguments.operands[first_place:]
    if any(word.many for word in patterns) or not find.are_fixed(places):
        return None
    roots = find.root_paths(places, arguments.word)
    names = [word.value or word.pattern or "" for word in arguments.values("--include")]
    names_hold = (
        not arguments.has("--exclude")
        and all(name.startswith("*.") and name[2:].isalnum() for name in names)
        and all(map(call.is_folder, roots))
    )
    return Listing(
        call,
        roots,
        names if names_hold else [],
        ends_with_nul=arguments.has("-Z", "-0"),
        may_name_input=not places and not arguments.has("--files"),
    )


def _recurses(arguments: Arguments) -> bool:
    """With -r and not -R, which follows links out of the roots."""
    spellings = [option.word.value or "R" for option in arguments.options if option.name == "-r"]
    return bool(spellings) and not any("R" in text for text in spellings)
