"""A reading git command is unproven where the repository's own config makes it run a program."""

import os

from remit.base import repository
from remit.base.files import contents_of
from remit.base.globs import star_matches
from remit.base.repository import Worktree
from remit.base.text import quoted, shell_word
from remit.programs.arguments import Arguments
from remit.programs.call import Call
from remit.programs.git.config import (
    FALSE,
    Settings,
    expand_path,
    read_settings,
    repository_settings,
    user_settings,
)
from remit.programs.git.features import ConfigValues, Feature, features_used
from remit.programs.git.overrides import overrides_of
from remit.programs.git.repositories import is_repository_unknown, repository_of

_HOOK = "post-index-change"

# A config that holds none of these names no program, and need not be parsed.
_PROGRAM_HINTS = (
    b"askpass", b"browser", b"cmd", b"command", b"driver", b"external", b"filter", b"fsmonitor",
    b"helper", b"hook", b"include", b"[lfs", b"[man", b"program", b"protocol", b"proxy",
    b"textconv", b"uploadpack", b"vcs", b"worktreeconfig",
)  # fmt: skip

# For each feature, the keys that name its program and the flags that avoid it. Flags that start
# with `-c` go before the subcommand.
_PROGRAM_KEYS = {
    Feature.INDEX: {"core.fsmonitor": "-c core.fsmonitor=false"},
    Feature.REFRESH: {_HOOK: "-c core.hooksPath=/dev/null", "hook.*.event": ""},
    Feature.CLEAN: {"filter.*.clean": "-c", "filter.*.process": "-c", "lfs.extension.*.clean": ""},
    Feature.SMUDGE: {"filter.*.smudge": "-c", "filter.*.process": "-c", "lfs.*.smudge": ""},
    Feature.EXTERNAL_DIFF: {"diff.external": "--no-ext-diff", "diff.*.command": "--no-ext-diff"},
    Feature.TEXTCONV: {"diff.*.textconv": "--no-textconv"},
    Feature.SIGNATURE: dict.fromkeys(("gpg.program", "gpg.*.program"), "--no-show-signature"),
    Feature.MERGE: {"merge.*.driver": ""},
    Feature.ARCHIVE: {"tar.*.command": ""},
    Feature.MANUAL: dict.fromkeys(("man.*.cmd", "man.*.path", "browser.*", "*.browser"), ""),
    Feature.TRANSPORT: {
        "core.sshcommand": "-c core.sshCommand=ssh",
        "core.askpass": "-c core.askPass=",
        "credential.*helper": "-c credential.helper=",
        "core.gitproxy": "",
        "protocol.*allow": "",
        "remote.*.uploadpack": "",
        "remote.*.vcs": "",
    },
}
_LFS_COMMANDS = ("clean", "filter-process", "smudge")
_STOCK_PROGRAMS = {
    "core.fsmonitor": (*FALSE, "1", "on", "true", "yes"),
    "core.sshcommand": ("ssh",),
    "credential.*helper": ("cache", "libsecret", "manager", "osxkeychain", "store", "wincred"),
    "diff.*.textconv": ("cat",),
    "filter.*": ("cat",),
    "gpg.*program": ("gpg", "gpg2", "gpgsm", "ssh-keygen"),
    "merge.*.driver": ("true",),
    "protocol.*allow": ("never",),
}


def judge_configured_programs(call: Call, arguments: Arguments, command: Arguments) -> None:
    found = repository_of(call, arguments)
    if not (_may_name_program(found) if found else is_repository_unknown(call, arguments)):
        return
    if found is None or is_repository_unknown(call, arguments):
        if features_used(call, command, _no_values):
            reason = "runs in a repository that cannot be known, whose config may name a program"
            call.unproven(command.word, reason, "Write the folder's name out.")
        return
    home = call.environment.get("HOME", "/")
    overrides = overrides_of(arguments)
    settings = _own_settings(found, home, overrides)

    def config_values(pattern: str) -> list[str]:
        """A switch in the user's config can start a program that the repository names."""
        if pattern in overrides:
            every = list(overrides.items())
        else:
            every = settings + user_settings(call.environment)
        values = (value for key, value in every if star_matches(pattern, key))
        return [value for value in values if value.lower() not in FALSE]

    switches = config_values if _may_be_switched_on(settings) else _no_values
    used = features_used(call, command, switches)
    programs = _programs(used, settings, overrides, command)
    if used and os.path.lexists(found.top + "/.gitmodules"):
        inner = _used_in_submodules(used, command, config_values)
        for submodule in _submodules(found.top, home) if inner else ():
            theirs = _programs(inner, _own_settings(submodule, home, overrides), overrides, command)
            programs |= {key: _in_submodule(flags) for key, flags in theirs.items()}
    if programs:
        reason = f"would run a program that the repository sets with {quoted(min(programs))}"
        call.unproven(command.word, reason, _advice(programs, command))


def names_transport_program(settings: Settings) -> bool:
    return any(
        star_matches(pattern, key) and _names_program(key, value)
        for pattern in _PROGRAM_KEYS[Feature.TRANSPORT]
        for key, value in settings
    )


def _may_name_program(found: Worktree) -> bool:
    config = contents_of(found.common_folder + "/config").lower()
    return (
        any(hint in config for hint in _PROGRAM_HINTS)
        or os.path.lexists(found.top + "/.gitmodules")
        or os.path.lexists(f"{found.common_folder}/hooks/{_HOOK}")
    )


def _no_values(_: str) -> list[str]:
    return []


def _may_be_switched_on(settings: Settings) -> bool:
    """Whether they name a program that only runs if another setting asks for it."""
    return any(key.startswith(("gpg.", "merge.")) for key, _ in settings)


def _own_settings(found: Worktree, home: str, overrides: dict[str, str]) -> Settings:
    """The hook counts as a setting, under its own name."""
    settings = repository_settings(found, home)
    folders = [
        expand_path(path, found.top, home) for key, path in settings if key == "core.hookspath"
    ]
    hooks = [f"{folder}/{_HOOK}" for folder in (*folders, found.common_folder + "/hooks")]
    if "core.hookspath" not in overrides:
        settings += [(_HOOK, hook) for hook in hooks if os.path.isfile(hook)]
    return settings


def _programs(
    used: set[Feature], settings: Settings, overrides: dict[str, str], command: Arguments
) -> dict[str, str]:
    """The keys that would start a program, each with the flags that avoid it."""
    if Feature.TEXTCONV in used and any(key.endswith(".textconv") for key, _ in settings):
        used = used | {Feature.SMUDGE}  # even `cat` is handed files in their working form
    programs = {}
    for feature in used:
        for pattern, flags in _PROGRAM_KEYS[feature].items():
            for key, value in settings:
                if star_matches(pattern, key) and _names_program(key, overrides.get(key, value)):
                    programs[key] = _flags_against(key, flags, command)
    return programs


def _names_program(key: str, value: str) -> bool:
    if key.startswith("hook."):
        return value == _HOOK
    words = value.replace("git lfs", "git-lfs", 1).split()
    if key.startswith("filter.") and words[:1] == ["git-lfs"] and len(words) > 1:
        return words[1] not in _LFS_COMMANDS or not {"--", "--skip", "%f"}.issuperset(words[2:])
    stock = [values for pattern, values in _STOCK_PROGRAMS.items() if star_matches(pattern, key)]
    return bool(value) and not any(value.lower() in values for values in stock)


def _flags_against(key: str, flags: str, command: Arguments) -> str:
    if flags == "-c":  # a filter is switched off by emptying it
        driver = key.rpartition(".")[0]
        return f"-c {shell_word(key)}=\n-c {shell_word(driver)}.required=false"
    # range-diff starts a log of its own, which only settings reach.
    has_flag = flags in command.entry.options and command.name != "git range-diff"
    if flags == "--no-show-signature":
        formats = [word.text for word in command.values("--format")]
        asked = command.has("--show-signature") or "%G" in "".join(formats)
        stock = "ssh-keygen" if key == "gpg.ssh.program" else "gpgsm" if "x509" in key else "gpg"
        return flags if has_flag and not asked else f"-c {shell_word(key)}={stock}"
    if flags == "--no-textconv" and not has_flag:
        return f"-c {shell_word(key)}=cat"
    return flags


def _used_in_submodules(
    used: set[Feature], command: Arguments, config_values: ConfigValues
) -> set[Feature]:
    """Git asks each submodule for its status, and on request for its diff."""
    ignored = command.find("--ignore-submodules")
    inner = set()
    if not ignored or any(word.value not in ("all", "dirty") for word in ignored.values):
        inner = used & {Feature.INDEX, Feature.CLEAN, Feature.REFRESH}
    given = [word.value for word in command.values("--submodule")]
    styles = given[-1:] or config_values("diff.submodule")
    if "diff" in styles or None in styles:
        inner |= {Feature.TEXTCONV, Feature.EXTERNAL_DIFF}
    return inner


def _in_submodule(flags: str) -> str:
    """Settings given with `-c` reach a submodule, and options do not."""
    return "--submodule=short" if flags.startswith("--") else flags


def _submodules(top: str, home: str) -> list[Worktree]:
    found: dict[str, Worktree] = {}
    waiting = [top]
    for parent in waiting:
        for key, path in read_settings([parent + "/.gitmodules"], home):
            if key.endswith(".path") and "\0" not in path:
                folder = os.path.realpath(os.path.join(parent, path))
                if folder not in found and (submodule := repository.worktree_at(folder)):
                    found[folder] = submodule
                    waiting.append(folder)
    return list(found.values())


def _advice(programs: dict[str, str], command: Arguments) -> str:
    if not all(programs.values()):
        return ""
    flags = sorted({flag for text in programs.values() for flag in text.split("\n")})
    before = [flag for flag in flags if flag.startswith("-c")]
    after = [flag for flag in flags if flag.startswith("--")]
    line = " ".join(["git", *before, command.name.removeprefix("git "), *after])
    return f"Start the command with {quoted(line, 400)}."
