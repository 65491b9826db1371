"""The macOS backend: the fence's plan as a Seatbelt profile."""

import os
import signal
import subprocess
from collections.abc import Iterable
from contextlib import ExitStack, suppress

from msgspec import Struct

from remit.base.repository import ancestors
from remit.base.secrets import SECRET_PATHS
from remit.sandbox import fence
from remit.sandbox.backend import Started, named_pipes
from remit.sandbox.fence import Fence
from remit.sandbox.plan import Plan

# No launchd, Apple events, keychain or preferences daemon: each would act on the command's behalf.
# kern.procargs shows other processes' variables. Node and Java count processors through the power
# service and two sysctl writes that change nothing.
_BASE = """\
(version 1)
(deny default)
(allow process-exec process-fork file-read* sysctl-read pseudo-tty ipc-posix-sem ipc-posix-shm)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow sysctl-write (sysctl-name "kern.grade_cputype" "kern.tcsm_enable"))
(allow signal process-info* (target same-sandbox))
(allow user-preference-read mach-host*)
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"
  "com.apple.system.opendirectoryd.membership" "com.apple.PowerManagement.control"))
(allow file-write-data file-ioctl
  (literal "/dev/null" "/dev/zero" "/dev/ptmx") (regex #"^/dev/(fd/[0-9]+|ttys[0-9]+)$"))
(allow system-socket (socket-domain AF_UNIX))"""
# A dual-stack server on 127.0.0.1 does not count as "localhost", so any local address may be bound.
_LOOPBACK = """\
(allow network-bind network-inbound (local ip "*:*"))
(allow network-outbound (remote ip "localhost:*"))"""
_NETWORK = """\
(allow system-socket)
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup (global-name "com.apple.SystemConfiguration.configd"
  "com.apple.SystemConfiguration.DNSConfiguration" "com.apple.trustd.agent"))"""
# Apple's bash and mktemp ignore TMPDIR. Bash first asks whether it may write the folder itself.
_SYSTEM_TEMP_FOLDERS = ("/private/var/tmp", "/private/tmp")
_SYSTEM_TEMP_FILES = (
    "^/private/(var/)?tmp/sh-thd[^/]*$",
    r"^/private/var/folders/[^/]+/[^/]+/T/tmp\.[A-Za-z0-9]+(/|$)",
)
_AS_MISSING = "deny file-read* (with errno ENOENT)"


class Profile(Struct):
    """Of the rules that match, the last wins.

    Paths are passed as parameters, so that no file name can be read as a rule.
    """

    rules: list[str] = []
    parameters: dict[str, str] = {}  # each path's name

    def add_paths(self, action: str, extent: str, paths: Iterable[str]) -> None:
        for path in paths:
            name = self.parameters.setdefault(path, f"P{len(self.parameters)}")
            self.rules.append(f'({action} ({extent} (param "{name}")))')

    def add_expressions(self, action: str, expressions: Iterable[str]) -> None:
        literals = " ".join(f'#"{expression}"' for expression in expressions)
        self.rules.append(f"({action} (regex {literals}))")

    def options(self) -> list[str]:
        definitions = [f"-D{name}={path}" for path, name in self.parameters.items()]
        return ["-p", "\n".join(self.rules), *definitions]


def start(program: str, plan: Plan, cleanup: ExitStack, *, overlays: bool) -> Started:
    enclosure = fence.prepare(plan, cleanup)
    new_scratch = _named_new_scratch(plan)
    if plan.scratch:
        cleanup.callback(plan.scratch.note_made, new_scratch)
    profile, environment = make_profile(plan, enclosure, new_scratch), enclosure.environment
    # `load_dotenv()` raises on a file that it finds and cannot read.
    if dotenvs := sorted(one for one in plan.secrets if os.path.basename(one).startswith(".env")):
        if _can_pass_as_missing(program):
            profile.add_paths(_AS_MISSING, "literal", dotenvs)
        else:
            environment = environment | {"PYTHON_DOTENV_DISABLED": "1"}
    watched = enclosure.watch(fence.kept_paths(plan))
    process = subprocess.Popen(
        [program, *profile.options(), "--", *plan.command],
        cwd=plan.folder,
        env=environment,
        pass_fds=named_pipes(plan.command),
        start_new_session=True,
    )
    cleanup.callback(_end_group, process.pid)
    return Started(process, process.pid, watched, fence.notes(plan, "macOS"))


def _named_new_scratch(plan: Plan) -> list[str]:
    """Only entries that the command names can be told from those that others make meanwhile."""
    if not plan.scratch:
        return []
    named = set(map(os.path.realpath, plan.paths_in_command))
    entries = filter(None, map(plan.scratch.entry_of, named))
    return sorted(one for one in entries if not os.path.lexists(one) and plan.lasts(one, True))


def _can_pass_as_missing(program: str) -> bool:
    """Apple does not document the choice of an error, so it is tried before it is relied on."""
    profile = Profile(["(version 1)", "(allow default)"])
    profile.add_paths(_AS_MISSING, "literal", ["/bin/sh"])
    command = [program, *profile.options(), "--", "/bin/cat", "/bin/sh"]
    done = subprocess.run(command, env={}, stdin=subprocess.DEVNULL, capture_output=True)
    return b"/bin/sh: No such file" in done.stderr


def _end_group(group: int) -> None:
    with suppress(OSError):  # nothing was left running
        os.killpg(group, signal.SIGKILL)


def make_profile(plan: Plan, enclosure: Fence, new_scratch: Iterable[str] = ()) -> Profile:
    profile = Profile([_BASE, _LOOPBACK, *([_NETWORK] if plan.network else [])])
    temp = [enclosure.temp]
    profile.add_paths("allow network-bind network-inbound network-outbound", "subpath", temp)
    profile.add_paths("allow file-write-data", "literal", _SYSTEM_TEMP_FOLDERS)
    profile.add_expressions("allow file-write*", _SYSTEM_TEMP_FILES)
    # Either may itself have come from mktemp.
    profile.add_paths("deny file-write*", "subpath", [plan.home, *plan.project_folders])
    profile.add_paths("allow file-write*", "subpath", [*fence.kept_paths(plan), *new_scratch])
    _deny_protected(profile, plan)
    _deny_secrets(profile, plan)
    # Rules go by path, so a folder that was moved would take what it holds out of their reach.
    above = {one for path in (*plan.protected_paths, *plan.secrets) for one in ancestors(path)[1:]}
    movable = sorted(one for one in above if plan.lasts(one, True))
    profile.add_paths("deny file-write-unlink", "literal", movable)
    profile.add_paths("allow file-read-data file-write*", "subpath", enclosure.unkept)
    return profile


def _deny_protected(profile: Profile, plan: Plan) -> None:
    settings = [
        f"/{_expression(folder)}(/({'|'.join(map(_expression, names))})(/|$)|$)"
        for folder, names in plan.protected.by_name.items()
    ]
    profile.add_expressions("deny file-write*", [r"/\.git(/|$)", *settings])
    profile.add_paths("deny file-write*", "subpath", plan.protected_paths)
    profile.add_paths("deny file-write*", "subpath", plan.project_folders[1:])


def _deny_secrets(profile: Profile, plan: Plan) -> None:
    """A role has secrets of its own, and none that git tracks, so no built-in name applies."""
    for entry in () if plan.for_role else SECRET_PATHS:
        if entry.startswith(("//**/", "!//**/")):
            action = "allow" if entry.startswith("!") else "deny"
            name = _expression(os.path.basename(entry))
            profile.add_expressions(f"{action} file-read-data", [f"/{name}$"])
    profile.add_paths("deny file-read-data file-write*", "subpath", sorted(plan.secrets))


def _expression(name_pattern: str) -> str:
    return name_pattern.replace(".", r"\.").replace("*", "[^/]*")
