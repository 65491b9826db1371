"""What a variable holds, and which ones the shell or other programs act on."""

import re
from collections.abc import Mapping

from remit.shell.expand.values import (
    NATURAL,
    NEVER_ASSIGNED,
    SOME_PATH,
    UNKNOWN,
    Trait,
    Value,
    exactly,
)
from remit.shell.expand.world import World
from remit.shell.syntax.nodes import is_name


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# May be passed on to any program, with a plain value.
_SETTINGS = _names("""
    CARGO_TERM_COLOR CGO_ENABLED CI CLICOLOR CLICOLOR_FORCE COLORTERM DO_NOT_TRACK FORCE_COLOR
    GH_NO_UPDATE_NOTIFIER GH_PROMPT_DISABLED GH_REPO GIT_CONFIG_NOSYSTEM GIT_LITERAL_PATHSPECS
    GIT_MERGE_AUTOEDIT GIT_NO_LAZY_FETCH GIT_OPTIONAL_LOCKS GIT_TERMINAL_PROMPT GOARCH GOOS
    HOMEBREW_NO_AUTO_UPDATE AWS_DEFAULT_REGION AWS_PROFILE AWS_REGION GIT_AUTHOR_DATE
    GIT_AUTHOR_EMAIL GIT_AUTHOR_NAME GIT_COMMITTER_DATE GIT_COMMITTER_EMAIL GIT_COMMITTER_NAME
    LANG LANGUAGE LC_ALL LC_COLLATE LC_CTYPE LC_MESSAGES LC_MONETARY LC_NUMERIC LC_TIME NODE_ENV
    NODE_NO_WARNINGS NO_COLOR PIP_DISABLE_PIP_VERSION_CHECK PYTHONDONTWRITEBYTECODE PYTHONHASHSEED
    PYTHONIOENCODING PYTHONUNBUFFERED PYTHONUTF8 PY_COLORS QUOTING_STYLE RUST_BACKTRACE RUST_LOG
    TERM TIME_STYLE TZ
""")
_SIZES = _names("COLUMNS LINES MANWIDTH")
PAGERS = _names("AWS_PAGER BAT_PAGER GH_PAGER GIT_PAGER MANPAGER PAGER SYSTEMD_PAGER")
_EDITORS = _names("GIT_EDITOR GIT_SEQUENCE_EDITOR")

# The shell acts on these itself, or sets them, even when they are not exported.
_STEERING = _names("""
    ARGC ARGV0 BAUD CDPATH CHILD_MAX COPROC CPUTYPE DIRSTACK DIRSTACKSIZE EGID ENV EPOCHREALTIME
    EPOCHSECONDS ERRNO EUID EXECIGNORE FCEDIT FIGNORE FPATH FUNCNAME FUNCNEST GID GLOBIGNORE
    GLOBSORT GROUPS HISTCHARS HISTCMD HISTFILE HISTFILESIZE HISTSIZE HOME HOSTFILE IFS KEYBOARD_HACK
    KEYTIMEOUT LINENO LISTMAX LOGCHECK MAIL MAILCHECK MAILPATH MANPATH MODULE_PATH NULLCMD OLDPWD
    OPTIND PATH PERIOD POSIXLY_CORRECT PPID PROMPT PROMPT2 PROMPT3 PROMPT4 PROMPT_COMMAND PS0 PS1
    PS2 PS3 PS4 PSVAR PWD RANDOM READNULLCMD REPORTMEMORY REPORTTIME SAVEHIST SECONDS SHELL
    SHELLOPTS SHLVL SRANDOM STTY TERMINFO TERMINFO_DIRS TEXTDOMAIN TEXTDOMAINDIR TMOUT TMPDIR
    TMPPREFIX TMPSUFFIX TRY_BLOCK_ERROR TRY_BLOCK_INTERRUPT TTYIDLE UID USERNAME WATCH ZDOTDIR
    aliases argv builtins cdpath chpwd_functions commands dirstack dis_aliases dis_builtins
    dis_functions dis_galiases dis_saliases fignore fpath funcstack functions functions_source
    galiases histchars history historywords jobdirs jobstates jobtexts keymaps mailpath manpath
    module_path modules nameddirs options parameters path prompt psvar reswords saliases signals
    termcap terminfo userdirs usergroups watch widgets zsh_eval_context zshexit_functions
""")
_STEERING_PREFIXES = ("BASH", "ZSH_", "ZLE_")
# Harmless to assign, but the shell changes them unasked.
VOLATILE = _names("""
    _ - MAPFILE MATCH MBEGIN MEND OPTARG PIPESTATUS REPLY match mbegin mend pipestatus reply status
""")
_NUMBERS = _names("# ? $ BASHPID EPOCHSECONDS EUID LINENO PPID RANDOM SECONDS UID")
# The hook's environment is not the shell's. These are the variables that the two share.
_SHARED = ("HOME", "LOGNAME", "TMPDIR", "USER")


def look_up(name: str, world: World, environment: Mapping[str, str]) -> Value:
    if name in _NUMBERS:
        return NATURAL
    if name in VOLATILE:
        return UNKNOWN
    if name in world.variables:
        return world.variables[name]
    if name in ("PWD", "OLDPWD"):
        folder = world.folder if name == "PWD" else world.previous_folder
        return SOME_PATH if folder is None else exactly(folder)
    if world.has_unlisted_variables or not is_name(name):
        return UNKNOWN
    if name in _SHARED and (name in environment or name == "TMPDIR"):
        return exactly(environment.get(name, ""))
    if name in environment or steers_shell(name) or is_setting(name):
        return UNKNOWN
    return NEVER_ASSIGNED


def steers_shell(name: str) -> bool:
    return name in _STEERING or name.startswith(_STEERING_PREFIXES)


def is_setting(name: str) -> bool:
    return name in _SETTINGS or name in _SIZES or name in PAGERS or name in _EDITORS


def is_harmless_setting(name: str, value: Value) -> bool:
    if name in _SIZES:
        return value.has(Trait.SAFE_IN_ARITHMETIC)
    if not value.known:
        return False
    if name in PAGERS:
        return value.text in ("", "cat")
    if name in _EDITORS:
        return value.text in (":", "true", "cat")
    return ".." not in value.text and bool(re.fullmatch(r"[\w+.:/@-]*", value.text))
