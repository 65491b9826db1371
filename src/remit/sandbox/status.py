"""Whether `remit run` works here. The hook asks, so the self-test's result is remembered."""

import os
import re
import time
from collections.abc import Iterable
from functools import partial

from msgspec import Struct

from remit.base.cache import cached
from remit.base.errors import RemitError
from remit.base.files import contents_of, fingerprint
from remit.base.paths import is_within
from remit.base.text import printable
from remit.model.protected import Protected
from remit.sandbox import discovery, selftest
from remit.sandbox.discovery import Kind, Program

FAILURE_SECONDS = 60
_KERNEL_SETTINGS = (
    selftest.APPARMOR_SWITCH,
    "/proc/sys/kernel/unprivileged_userns_clone",
    "/proc/sys/user/max_user_namespaces",
    "/proc/self/attr/current",
    "/proc/self/uid_map",
)


class Status(Struct, frozen=True):
    """Either a `program` that passed its self-test, or the `fault` that says why there is none."""

    program: Program | None = None
    overlays: bool = False
    fault: str | None = None
    passed_over: list[str] = []  # why each better backend is not in use
    failed_trials: list[str] = []  # what tools need, and the self-test found missing


def unavailable(enclosing: str | None = None) -> str | None:
    """Why no sandbox works here, as a clause with no full stop. None if one does."""
    return backend(enclosing).fault


def cannot_hold(
    writes: Iterable[str], protected: Protected, enclosing: str | None = None
) -> str | None:
    """Why no sandbox here can keep just these real paths, as a clause. None if one can."""
    found = backend(enclosing)
    if found.program and found.program.kind is Kind.LANDLOCK:
        return why_landlock_cannot_write(writes, protected)
    return found.fault


def why_landlock_cannot_write(
    writes: Iterable[str], protected: Protected, git_folders: Iterable[str] = ()
) -> str | None:
    """A clause about the first of these real paths that cannot be kept. None if all can."""
    held = [*protected.spellings, *git_folders]
    for path in writes:
        holds_some = protected.has_place_below(path) or any(is_within(path, one) for one in held)
        if os.path.isdir(path) and holds_some:
            return (
                f"cannot write all of {printable(path)}: it holds protected files, which Landlock "
                "cannot keep out of a written folder. Name the folders below it instead"
            )
    return None


def backend(enclosing: str | None = None, *, retry: bool = False) -> Status:
    """This machine's best backend. With `retry`, no remembered failure is trusted.

    `enclosing` names the sandbox that the command is known to run in. A failure is blamed on it.
    """
    try:
        kinds = discovery.kinds(enclosed=enclosing is not None)
    except RemitError as error:
        return Status(fault=str(error))
    faults: list[str] = []
    for kind in kinds:
        try:
            program = discovery.find(kind)
            result = _require_pass(program, retry, enclosing)
            return Status(program, result.overlays, None, faults, result.failed_trials)
        except RemitError as error:
            faults.append(str(error))
    return Status(fault=", and ".join(faults))


def _require_pass(program: Program, retry: bool, enclosing: str | None) -> selftest.Result:
    """A pass is remembered for as long as the circumstances hold, and a failure for a minute."""
    circumstances = (_circumstances(program), enclosing)
    minute = int(time.time() / FAILURE_SECONDS)
    remember = partial(cached, shape=selftest.Result, code=os.path.dirname(__file__))
    test = partial(selftest.run, program, enclosing)

    def pass_or_raise() -> selftest.Result:
        if retry:
            result = test()
        else:
            result = remember(f"{program.kind}-recent", build=test, inputs=(circumstances, minute))
        if result.fault:
            raise RemitError(result.fault)
        return result

    # A pass of Landlock's also counts inside a host's sandbox, where the cache cannot be written.
    # Should that sandbox forbid a step, the run is refused.
    lasting = (tuple(os.uname()), os.getuid()) if program.kind is Kind.LANDLOCK else circumstances
    return remember(f"{program.kind}-passed", build=pass_or_raise, inputs=lasting)


def _circumstances(program: Program) -> object:
    """What could change the result: the program, the kernel, and the limits on this process."""
    return (
        program,
        fingerprint(filter(os.path.exists, [program.path])),
        tuple(os.uname()),
        os.getuid(),
        re.findall(rb"(?m)^(?:NoNewPrivs|Seccomp|CapEff).*", contents_of("/proc/self/status")),
        [contents_of(path) for path in _KERNEL_SETTINGS],
    )
