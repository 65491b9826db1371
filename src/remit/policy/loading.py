"""Reading the policy files. A broken one gives way to its last good version."""

from __future__ import annotations

import os

from remit import folders, hotpath
from remit.policy.resolution import Layer, Policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

MAX_BYTES = 1 << 20
_CODE = ("policy/compiling.py", "policy/schema.py", "policy/validation.py", "names.py")


def load_policy(files: Iterable[str], managed_file: str = "", *, remember: bool = True) -> Policy:
    """The files in the order that they apply; missing ones are skipped.

    Without `remember`, nothing is written: no cache and no last good version.
    """
    problems: dict[str, str] = {}
    layers = [_load(path, problems, remember) for path in dict.fromkeys(files)]
    managed = _load(managed_file, problems, remember)
    return Policy([layer for layer in layers if layer], managed, problems)


def _load(path: str, problems: dict[str, str], remember: bool) -> Layer | None:
    if not os.path.lexists(path):
        return None
    last_good = f"{folders.state()}/policies/{hotpath.digest(os.fsencode(path)).hex()}.toml"
    compiled = _compiled(path, last_good, remember)
    if "problem" not in compiled:
        return Layer(path, compiled)
    earlier = _compiled(last_good, None, remember)
    is_lost = "problem" in earlier
    meanwhile = "the file is skipped" if is_lost else "its last good version applies"
    problems[path] = f"{compiled['problem']} Until it is mended, {meanwhile}."
    return None if is_lost else Layer(path, earlier)


def _compiled(path: str, last_good: str | None, remember: bool) -> dict[str, Any]:
    try:
        if not os.path.isfile(path):
            return {"problem": "it is not a file, or is a link that leads nowhere."}
        if os.path.getsize(path) > MAX_BYTES:
            return {"problem": "it is larger than the limit of 1 MiB."}
        data = hotpath.read_bytes(path)
    except OSError as error:
        return {"problem": f"it cannot be read: {error.strerror}."}

    def build() -> dict[str, Any]:
        hotpath.enable_libraries()
        from remit.policy.compiling import compile_policy

        compiled = compile_policy(data)
        if remember and last_good and "problem" not in compiled:
            try:
                hotpath.replace_file(last_good, data)
            except OSError:
                pass
        return compiled

    if not remember:
        return build()
    code = hotpath.fingerprint(f"{folders.PACKAGE}/{name}" for name in _CODE)
    name = "policy-" + hotpath.digest(os.fsencode(path)).hex()
    return hotpath.cached(name, (data, last_good, code), build)
