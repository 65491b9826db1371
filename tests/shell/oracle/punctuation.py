"""A few marks at random, in each place where a shell reads text by other rules.

A grammar writes what is well formed, but the shells' quirks lie in what is barely so.
"""

SETUP = "a=a.txt; b=; c='(touch MARKER)'; "
PLACES = [
    "argv a@ touch MARKER",
    "argv @",
    'argv "@"',
    "argv a <a.txt@ touch MARKER",
    "argv {a,@}",
    'argv "${b:-@}"',
    "argv ${b:-@}",
    'argv "${a#@}"',
    'argv "${a/a/@}"',
    'argv "${b:-${a/a/@}}"',
    "argv $((1@))",
    "argv $(argv a@)",
    "argv `argv a@`",
    'argv "`argv a@`"',
    'b=@; argv "$b"',
    "b=(@)",
    "{ argv a@ touch MARKER; }",
    "for i in a@; do argv $i; done",
    "case a in a@) argv;; esac",
    "[[ a =~ @ ]]",
    "cat <<E\n@\nE",
    "cat <<E\n${b:-@}\nE",
]
MARKS = [
    *'""\'\\$${}()[]<&|;#=!-2q \n',
    *("\\\n", "$a", "$b", "$c", "${a}", "\\$a", "(touch MARKER)", " touch MARKER"),
]


def command(generator):
    marks = generator.choices(MARKS, k=generator.randint(2, 5))
    return SETUP + generator.choice(PLACES).replace("@", "".join(marks))
