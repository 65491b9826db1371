"""Random commands from the program tables, aimed at the fixture's files, and their respellings."""

import functools
import shlex
import shutil

from remit.programs import table_format as tables
from remit.programs.catalog import table_files
from remit.programs.entries import Entry
from tests.shell import fixture
from tests.shell.oracle import grammar

# These wait, or only stop when they are told to.
_ENDLESS = {"sleep", "yes", "watch", "top", "htop", "less", "more", "vmstat", "iostat", "kill"}
# Their programs are slow to start, keep logs in the home folder, or look for a server.
_LEFT_OUT = ("databases.toml", "forges.toml", "network.toml", "packages.toml", "services.toml")
_FILES = ["a.txt", "b.txt", "table.txt", "data.json", "src/app.py", "log.gz", "bundle.tar", "src"]
_TEXTS = ["1", "2", "apple", "MARKER", "./mark.sh", "HEAD", "HEAD~1", "old", "v1", "origin", "."]
_TRAPS = ["--", "-", "''", "-oMARKER", "--output=MARKER", "*", "pair/*", "$(cat args.txt)", "$x"]
_FRAGMENTS = {
    "sed": [
        *["p", "1", "$", ",", "!", "{", "}", ";", "\n", " ", "/a/", "\\,a,", "s/a/b/", "s|a|b|"],
        *["s", "/", "[", "]", "\\", "g", "I", "w MARKER", "W MARKER", "e ./mark.sh", "e", "#"],
        *["y/a/b/", "a x", "i\\\n", ":x", "b", "q", "=", "r b.txt", "[/]", "[[:alpha:]]", "~2"],
    ],
    "awk": [
        *["{", "}", "{print}", "print ", "printf ", "$1", " ", "\n", ";", "(", ")", ",", "/", '"'],
        *["/a/", '"a"', "1", "x", "++", "\\", "#", "[", "]", "?", ":", "&&", "||", "getline", "="],
        *['>"MARKER"', '|"./mark.sh"', 'system("./mark.sh")', "if(1)", "BEGIN", "length", "<"],
    ],
}


def _table_files():
    return [path for path in table_files() if path.name not in _LEFT_OUT]


@functools.cache
def installed():
    """Each listed program that the fixture's PATH has, with its entry."""
    path = fixture.environment("")["PATH"]
    root = tables.compile_tables(_table_files())
    names = [
        name
        for name in root.command_names
        if name not in _ENDLESS and shutil.which(name, path=path)
    ]
    return {name: root.command(name) for name in sorted(names)}


@functools.cache
def examples():
    def of(program):
        inner = [line for child in program.commands.values() for line in of(child)]
        return [*program.passes, *program.fails, *inner]

    found = [row["command"] for row in fixture.lookalikes()]
    for path in _table_files():
        for name, program in tables.read_table(path)[0].items():
            found += of(program) if name in installed() else []
    return found


def command(random):
    choice = random.random()
    if choice < 0.55:
        text = " ".join(_from_options(random))
    elif choice < 0.7:
        name = random.choice(list(_FRAGMENTS))
        program = "".join(random.choices(_FRAGMENTS[name], k=random.randint(1, 6)))
        program = "{print " + program + "}" if name == "awk" and choice < 0.63 else program
        text = f"{name} {shlex.quote(program)} a.txt"
    elif choice < 0.9:
        text = _varied(random, random.choice(examples()))
    else:
        text = grammar.damaged(random, random.choice(examples()))
    return random.choice(["{}"] * 12 + ["cd odd/sort && {}", "cat args.txt | xargs {}"]).format(
        text
    )


def _from_options(random):
    name = random.choice([*installed(), *["git"] * 40, *["find", "sort", "sed", "tar", "rg"] * 4])
    entry, words = installed().get(name, Entry(name)), [name]
    while True:
        options = entry.global_options | entry.options
        goes_on = entry.commands and random.random() < 0.9
        count = random.choice([0, 0, 0, 1] if goes_on else [0, 1, 1, 2, 3]) if options else 0
        groups = [_option(random, options) for _ in range(count)]
        if not goes_on:
            groups += [[_value(random, kind)] for kind in _operand_kinds(random, entry)]
            if random.random() < 0.2:
                random.shuffle(groups)
        words += [word for group in groups for word in group]
        if not goes_on:
            return words
        words.append(random.choice(list(entry.command_names)))
        entry = entry.command(words[-1])


def _option(random, options):
    spelling = random.choice(list(options))
    kinds, optional = options[spelling].kinds, options[spelling].optional
    values = [_value(random, kind) for kind in kinds if not optional or random.random() < 0.5]
    if spelling == "-NUM":
        return ["-2"]
    if len(spelling) > 5 and random.random() < 0.1:
        spelling = spelling[: random.randrange(3, len(spelling))]
    if len(values) == 1 and (optional or random.random() < 0.4):
        return [spelling + "=" * (len(spelling) > 2) + values[0]]
    return [spelling, *values]


def _operand_kinds(random, entry):
    counts = {"": [1], "?": [0, 1], "...": [0, 1, 1, 2]}
    slots = entry.operands or ()
    kinds = [slot.kind for slot in slots for _ in range(random.choice(counts[slot.repeat]))]
    return kinds + ["text"] * (random.random() < 0.1)


def _value(random, kind):
    if random.random() < 0.08:
        return random.choice(_TRAPS)
    if isinstance(kind, tuple):
        return shlex.quote(random.choice(kind))
    if "command" in kind:
        return random.choice(["cat a.txt", "./mark.sh", "sort", "echo"])
    return random.choice(_FILES + _TEXTS if kind in ("text", "number") else [*_FILES, "MARKER"])


def _varied(random, example):
    """An example with a word or two replaced, added, dropped or moved."""
    words = example.split(" ")
    for _ in range(random.randint(1, 2)):
        at = random.randint(1, len(words))
        alike = [line for line in examples() if line.startswith(words[0] + " ")] or [example]
        pool = [_FILES, _TEXTS, _TRAPS, random.choice(alike).split(" ")[1:] or _FILES]
        added = [random.choice(random.choice(pool))] if random.random() < 0.8 else []
        words[at : at + (random.random() < 0.5)] = added
    return " ".join(words)


def respellings(random):
    """Spellings of one command that differ in quoting, clustering and the order of options."""
    name = random.choice([name for name, entry in installed().items() if _is_ordinary(entry)])
    entry = installed()[name]
    flags = sorted({spec.name for spec in entry.options.values() if not spec.kinds} - {"-NUM"})
    chosen = random.sample(flags, min(len(flags), random.randint(0, 3)))
    operands = [random.choice(_FILES) for _ in _operand_kinds(random, entry)]
    short = [flag for flag in chosen if len(flag) == 2 and flag[0] == "-" and flag[1].isalpha()]
    cluster = "-" + "".join(flag[1] for flag in short)
    lines = [chosen, chosen[::-1]]
    if short and cluster not in entry.options:
        lines.append([cluster, *[flag for flag in chosen if flag not in short]])
    lines = [[name, *line, *operands] for line in lines]
    return [*map(shlex.join, lines), requoted(random, lines[0])]


def _is_ordinary(entry):
    return entry.options and not (entry.single_dash or entry.commands or entry.order == "none")


def requoted(random, words):
    def piece(text):
        styles = [shlex.quote(text), "'" + text.replace("'", "'\\''") + "'"]
        styles.append('"' + "".join("\\" * (char in '"$`\\') + char for char in text) + '"')
        if text and text.isascii() and text.isprintable():
            styles.append("".join("\\" + char for char in text))
            styles.append("$'" + "".join(f"\\x{ord(char):02x}" for char in text) + "'")
        return random.choice(styles)

    cuts = [(word, random.randint(0, len(word))) for word in words]
    gap = random.choice([" ", "\t", "  ", " \\\n"])
    return gap.join(piece(word[:cut]) + piece(word[cut:]) for word, cut in cuts)
