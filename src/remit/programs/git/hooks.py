"""Skipping git's hooks needs `full`: by an option, by `-c`, or through the environment."""

import re

from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.git.config import FALSE, user_settings
from remit.programs.git.overrides import HOOKS_PATH, is_harmless, key_of
from remit.programs.words import Word

_RUNS_HOOKS = frozenset(
    f"git {name}"
    for name in (
        "am", "checkout", "cherry-pick", "commit", "merge", "pull", "push", "rebase", "revert",
        "switch", "worktree add",
    )
)  # fmt: skip
KEEP_HOOKS = "Let git's hooks run, and fix what they find."

# Hook managers that are switched off by a false value.
_MANAGERS = ("HK", "HUSKY", "LEFTHOOK")
# Any value of these leaves hooks out, or takes them from somewhere else.
_SKIPPING = r"""(?x)
      SKIP | SKIP_\w+ | NO_VERIFY | \w*HOOKS?_(?:SKIP|DISABLE)\w* | \w+_SKIP_HOOKS?
    | (?:HK|HUSKY|LEFTHOOK|OVERCOMMIT|PREK|PRE_COMMIT)_(?:SKIP|EXCLUDE|DISABLE|BIN|CONFIG|FILE)\w*
    | ONLY | PRE_COMMIT_ALLOW_NO_CONFIG | SIMPLE_GIT_HOOKS_RC
    | GIT_COMMON_DIR | GIT_CONFIG_(?:GLOBAL|PARAMETERS|SYSTEM)
"""


def runs_hooks(command: Arguments) -> bool:
    return command.name in _RUNS_HOOKS and not command.only_help


def judge_skipping(call: Call, arguments: Arguments, command: Arguments) -> None:
    words: list[Word] = [word for word in arguments.values("-c") if key_of(word) == HOOKS_PATH]
    skip = "-n" if command.name == "git commit" else "--no-verify"
    if (last := command.find(skip, "--verify")) and last.name == skip:
        words.append(last.word)
    for word in words:
        call.changes_git(word, "full", KEEP_HOOKS)
    for name, value in call.shell.assigned().items():
        if _skips(call, name, value):
            call.changes_git(command.word, "full", f"Leave {name} out. {KEEP_HOOKS}")


def _skips(call: Call, name: str, value: str | None) -> bool:
    """`value` is None if it cannot be known."""
    if value == "":
        return False
    if name in _MANAGERS:
        return value is None or value.lower() in FALSE
    if name.startswith("GIT_CONFIG_KEY_"):
        setting = call.shell.assigned().get(name.replace("KEY", "VALUE"))
        key = value and value.lower()
        return not key or key == HOOKS_PATH or not is_harmless(key, setting)
    if name in ("HOME", "XDG_CONFIG_HOME"):  # they hide the user's own config
        return any(key == HOOKS_PATH for key, _ in user_settings(call.environment))
    return bool(re.fullmatch(_SKIPPING, name))
