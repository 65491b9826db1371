"""Loads Remit's own modules for the hook, in half the time that Python's import takes.

The hook loads some forty small modules, and searching for each, locking it and describing it costs
more than running it. This reads the `.pyc` file where it must be. Whatever is missing or stale is
left to Python's own import, which also compiles it anew.
"""

import builtins
import gc
import marshal
import os
import sys
from _frozen_importlib_external import MAGIC_NUMBER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType

_TOP = __file__.rsplit("/", 2)[0]
_MOST_BYTES = 1 << 15  # a larger file is cut short, fails to load, and is left to Python
_Module = type(sys)
_standard_import = builtins.__import__


class _Future:
    """The compiler has already acted on that import. All that is left is to bind a name."""

    annotations = None


def hasten() -> None:
    gc.disable()  # the process ends within milliseconds
    builtins.__import__ = _import  # type: ignore[assignment]


def load_hook() -> "Callable[[list[str]], object]":
    hasten()
    from remit.hook import main

    return main


def _import(
    name: str,
    globals: None = None,
    locals: None = None,
    fromlist: tuple[str, ...] = (),
    level: int = 0,
) -> object:
    if name.partition(".")[0] == "remit":
        _load(name)
        found = getattr(sys.modules.get(name), "__dict__", ())
        for attribute in fromlist if fromlist and "__path__" in found else ():
            if attribute not in found:
                _load(f"{name}.{attribute}")
    elif name == "__future__" and fromlist == ("annotations",):
        return _Future
    return _standard_import(name, globals, locals, fromlist, level)


def _load(name: str) -> None:
    if name in sys.modules:
        return
    parent, _, own = name.rpartition(".")
    _load(parent)
    if name in sys.modules or parent not in sys.modules:
        return
    stem = f"{_TOP}/{name.replace('.', '/')}"
    for source in (stem + ".py", stem + "/__init__.py"):
        if code := _compiled(source):
            break
    else:
        return
    module = sys.modules[name] = _Module(name)
    module.__file__, module.__package__ = source, parent
    if source != stem + ".py":
        module.__path__, module.__package__ = [stem], name
    try:
        exec(code, vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    setattr(sys.modules[parent], own, module)


def _compiled(source: str) -> "CodeType | None":
    folder, _, file = source.rpartition("/")
    try:
        status = os.stat(source)
        pyc = os.open(
            f"{folder}/__pycache__/{file[:-2]}{sys.implementation.cache_tag}.pyc", os.O_RDONLY
        )
        data = os.read(pyc, _MOST_BYTES)
        os.close(pyc)
        stamp = int(status.st_mtime) & 0xFFFFFFFF | status.st_size << 32
        is_fresh = data[:16] == MAGIC_NUMBER + bytes(4) + stamp.to_bytes(8, "little")
        code: CodeType | None = marshal.loads(data[16:]) if is_fresh else None
    except (OSError, EOFError, ValueError):
        return None
    return code
