"""Shells and interpreters that wait for input, which Codex then sends them past every hook."""

import os
import re

from remit.programs.call import Call

_SHELLS = r"(a|ba|c|da|fi|k|mk|tc|z)?sh"
# For each family of programs: the options with which it has no prompt, and those that force one.
_FAMILIES = {
    _SHELLS: (r"--help|--version|-\w*[cn]\w*", r"-\w*s\w*"),
    r"(i?python|pypy)[\d.]*": (
        r"--help.*|--version|-h|-V+|-[A-Za-z]*[cm].*",
        r"-[BEIOPSbdqsuv]*i[A-Za-z]*",
    ),
    r"php[\d.]*": (r".*", r"-a|--interactive"),
    r"R|deno|ghci|irb|julia|lua[\d.]*|node(js)?|perl|pwsh|ruby|tclsh": (
        r"(?!(-[iq]|-No\w+|--(experimental-.*|no-.*|quiet|simple-prompt|vanilla))$).*",
        r"--interactive",
    ),
}
# Options whose value would pass for a script.
_TAKES_VALUE = re.compile(r"[-+][a-z]*o|-[WX]|--(init-file|rcfile)")
_INPUTS = ("-", "/dev/stdin", "/dev/tty", "/dev/fd/0")


def refuse_prompt(call: Call) -> None:
    name, *arguments = (word.value or "" for word in call.words)
    for family, (promptless, forcing) in _FAMILIES.items():
        if not re.fullmatch(family, os.path.basename(name)) or call.shell.is_given_input():
            continue
        options, script = _options_and_script(arguments)
        is_bare = script in _INPUTS and not any(re.fullmatch(promptless, one) for one in options)
        if is_bare or any(re.fullmatch(forcing, option) for option in options):
            reason = "waits for code on its input, where no hook can see it"
            advice = "Give it the code at once, as a file, an argument or a here-document."
            call.forbidden(call.words[0], reason, advice)


def _options_and_script(arguments: list[str]) -> tuple[list[str], str]:
    options: list[str] = []
    words = iter(arguments)
    for word in words:
        if word == "-" or not word.startswith(("-", "+")):
            return options, word
        options.append(word)
        if _TAKES_VALUE.fullmatch(word):
            next(words, None)
    return options, "-"
