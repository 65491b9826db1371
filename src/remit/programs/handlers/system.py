"""Programs that describe the machine, but can also show its secrets or change it."""

from remit.base import secrets
from remit.programs.arguments import Arguments
from remit.programs.call import Call


def printenv(call: Call, arguments: Arguments) -> None:
    if not arguments.operands:
        call.prints_environment(arguments.word)
    for word in arguments.operands:
        if word.value is None or secrets.is_secret_variable(word.value):
            call.prints_environment(word, word.value)


def ps(call: Call, arguments: Arguments) -> None:
    """`ps e` shows each process's environment, and so does -E on macOS."""
    for word in arguments.operands[:1]:
        if word.value and word.value.isalpha() and "e" in word.value:
            call.prints_environment(word)


def sysctl(call: Call, arguments: Arguments) -> None:
    for word in arguments.operands:
        if word.value is None or "=" in word.value:
            call.unproven(word, "may change a kernel setting")


def xxd(call: Call, arguments: Arguments) -> None:
    """It reads `-seek=1` as `-seek`, and takes the next word. So an input can become the output."""
    for option in arguments.options:
        if option.word.value is None or "=" in option.word.value:
            call.unproven(option.word, "may take the next word for its value")
