"""The hook's cost is its imports, so pin them."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from remit import folders
from remit.policy.presets import preset_text
from tests.guarding import MAIN

PERMITTED = {
    "__future__", "_collections_abc", "_json", "_stat", "errno", "gc", "genericpath", "os",
    "os.path", "posixpath", "stat",
}  # fmt: skip
# Runs the launcher, and lists the modules that it added just before the hook would exit.
WATCH = """
import posix, sys
known, leave = set(sys.modules), posix._exit
def tell(code):
    print(*set(sys.modules) - known, file=sys.stderr, flush=True)
    leave(code)
posix._exit = tell
__file__ = sys.argv[1]
exec(open(__file__, "rb").read())
"""
READING = {"command": "git log --oneline | head -5"}
BUSY = {"command": "for f in src/*.py; do sed -n 1,9p \"$f\" | awk '{print $1}'; done; find . -ls"}


def imported(guard, payload, package=folders.PACKAGE):
    command = [sys.executable, "-I", "-S", "-c", WATCH, package + "/launch.py"]
    for _ in ("fills the caches", "counts"):
        done = subprocess.run(
            command,
            input=json.dumps(payload),
            env=os.environ | guard.environment,
            capture_output=True,
            text=True,
            check=True,
        )
    assert "remit.hook" in done.stderr.split()
    return set(done.stderr.split()), done.stdout


@pytest.mark.parametrize(
    ("by", "tool", "given", "most_modules"),
    [
        (MAIN, "Bash", READING, 20),
        ("Explore", "Read", {"file_path": "a"}, 36),
        ("Explore", "Bash", READING, 42),
        ("Explore", "Bash", BUSY, 70),
        ("Explore", "Write", {"file_path": "a"}, 55),
        ("Explore", "mcp__github__get_issue", {}, 36),
        (MAIN, "Agent", {"prompt": "p"}, 50),
    ],
)
def test_the_common_calls_import_no_library(guard, by, tool, given, most_modules):
    guard.policy(preset_text("explore"))
    call = guard.payload("PreToolUse", by, tool_name=tool, tool_input=given)
    modules, answer = imported(guard, call)
    own = {name for name in modules if name.partition(".")[0] == "remit"}
    assert "fault" not in answer
    assert modules - own <= PERMITTED
    assert len(own) <= most_modules


def test_a_stale_or_cut_off_pyc_is_not_used(guard, tmp_path):
    package = shutil.copytree(folders.PACKAGE, tmp_path / "remit")
    call = guard.payload("PreToolUse", tool_name="Write", tool_input={"file_path": "a"})
    assert "[remit: local hook]" in imported(guard, call, str(package))[1]
    source = package / "verdict.py"
    source.write_text(source.read_text().replace("local hook", "upgraded"))
    for compiled in (package / "rules/__pycache__").iterdir():
        compiled.write_bytes(compiled.read_bytes()[:10])
    assert "[remit: upgraded] The tool" in imported(guard, call, str(package))[1]
