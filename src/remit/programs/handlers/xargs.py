"""xargs: the command that it runs, with what is known of its input."""

from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.catalog import find_entry
from remit.programs.handlers import find
from remit.programs.handlers.searches import printed_by
from remit.programs.listing import FOR_NUL, FOR_SCRIPT, FOR_XARGS
from remit.programs.words import Found, Supplied, Template, Word


def xargs(call: Call, arguments: Arguments) -> None:
    command = arguments.operands
    if not command:
        return
    appends = True
    found = _listed_input(call, arguments)
    if option := arguments.find("-I", "-i", "-J"):
        mark = option.values[0].value if option.values else "{}"
        if not mark:
            call.unproven(option.word, "replaces text that cannot be known")
            return
        many = option.name == "-J"
        replaced = [_with_input(word, mark, found, many=many) for word in command]
        # GNU drops the replacement when a limit follows it, and BSD appends if -J finds no mark.
        last = arguments.find(option.name, "-L", "-l", "-n")
        is_dropped = last is not option and not _takes_one_at_a_time(arguments)
        appends = is_dropped or (many and replaced == command)
        if is_dropped:
            call.runs(replaced)
        elif not appends:
            command = replaced
    if appends:
        unknown = Supplied(None, arguments.word.span, many=True, may_be_option=True)
        command = [*command, found or unknown]
    call.runs(command)


def _listed_input(call: Call, arguments: Arguments) -> Found | None:
    """The paths that a search pipes in, or the hashes that git does."""
    if arguments.has("-a", "-d", "-R", "-S"):
        return None
    listing = printed_by(call.shell.feeder())
    if listing is None:
        hashes = Found(None, arguments.word.span, many=True, escapes=True)
        return hashes if call.shell.is_piped_hashes() else None
    entry = find_entry(arguments.operands[0].text)
    if entry and entry.unknown_words:  # no name can mislead it, so the disk need not be checked
        return listing.paths(is_sure=False)
    marks = [word.text for word in arguments.values("-I")]
    into_script = any(find.is_script(arguments.operands, mark) for mark in marks)
    permitted = FOR_NUL if listing.ends_with_nul else FOR_XARGS
    if listing.ends_with_nul != arguments.has("-0"):
        return None
    if not listing.is_plain(FOR_SCRIPT if into_script else permitted):
        return None
    return listing.paths(only_names=into_script)


def _takes_one_at_a_time(arguments: Arguments) -> bool:
    counts = [word.value for word in arguments.values("-n")]
    return counts == ["1"] and not arguments.has("-L", "-l")


def _with_input(word: Word, mark: str, found: Found | None, *, many: bool) -> Word:
    if not _may_hold(word, mark):
        return word
    if found and word.value == mark:
        return found if many else found.one
    prefix = word.value.partition(mark)[0] if word.value else word.prefix.partition(mark[0])[0]
    may_be_option = prefix[:1] in ("", "-") or word.may_be_option
    many = many or word.many
    replaced = Supplied(None, word.span, prefix=prefix, many=many, may_be_option=may_be_option)
    replaced.suffix = (word.value or word.suffix).rpartition(mark)[2]
    if found and found.only_names and word.value:
        replaced.template = Template(word.value, mark, found.one)
    return replaced


def _may_hold(word: Word, mark: str) -> bool:
    """Whether xargs may find its mark in the word."""
    if word.value is not None:
        return mark in word.value
    if isinstance(word, Found):
        return not word.only_names or "{" not in mark
    if word.pattern is not None and word.matches:
        return any(mark in text for text in (word.pattern, *word.matches))
    # A stand-in differs from the real word only in letters and digits.
    stands_in = word.matches and not word.many and not any(map(str.isalnum, mark))
    return not stands_in or any(mark in text for text in word.matches)
