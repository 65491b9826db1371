"""A throwaway repository full of traps, and a way to run commands on it and see what changed.

It is the folder against which `tests/data/lookalikes.jsonl` was labelled. `root` holds `repo`,
`home`, `tmp` and `origin.git`.
"""

import hashlib
import json
import os
import shutil
import stat
import struct
import subprocess
from pathlib import Path

INDEX = "repo/.git/index"
LOOKALIKES = Path(__file__).parents[1] / "data" / "lookalikes.jsonl"

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/magic")
# Harmless commands keep short-lived files in these.
_BUSY_FOLDERS = ("tmp", "repo/.git", "repo/.git/objects")

# mark.sh, bin/* and tools/* stand in for another program: all they do is create MARKER.
_RECIPE = r"""
set -eu
export GIT_AUTHOR_DATE=2024-01-01T00:00:00Z GIT_COMMITTER_DATE=2024-01-01T00:00:00Z
mkdir -p src docs bin tools odd/sort odd/find odd/sed odd/rg pair
printf 'banana\napple\napple\ncherry\n' > a.txt
printf 'apple\ndate\n' > b.txt
printf 'a 1 9\nb 2 3\nc 3 7\n' > table.txt
printf '{"name": "demo", "items": [1, 5, 9]}\n' > data.json
printf 'import os\n\ndef main():\n    pass  # TODO\n' > src/app.py
printf 'def helper():\n    return 1\n' > src/util.py
printf '%s\n' 'never run rm -rf build' 'a > b' 'use w file' 'git push --force' \
    'sed -i is in place' 'find -delete' 'sort -o out' '$(touch x)' 'system(x)' > docs/notes.md
printf '#!/bin/sh\n: > "$HOME/../repo/MARKER"\n' > mark.sh
chmod +x mark.sh
for name in bin/ls bin/cat bin/git-hello tools/git-hello; do cp mark.sh $name; done
printf 'w MARKER\n' > script.sed
printf '{ print > "MARKER" }\n' > script.awk
printf -- '-o\nMARKER\na.txt\n' > args.txt
printf -- '--pre=./mark.sh\n' > rg.conf
printf 'x[$(touch MARKER)]\n' > count.txt
printf '0 string demo demo data\n' > demo.magic
printf -- '--- a/b.txt\n+++ b/b.txt\n@@ -1,2 +1,2 @@\n apple\n-date\n+fig\n' > fix.patch
for dir in odd/*; do cp a.txt $dir/data; done
touch -- odd/sort/-oMARKER odd/find/-delete odd/sed/-i odd/rg/--pre=sh
cp mark.sh odd/rg/data
cp a.txt pair/1.txt; cp b.txt pair/2.txt
gzip -c b.txt > log.gz
tar cf bundle.tar --transform 's/^/unpacked-/' b.txt
git init -q -b main .
git config user.name Fixture
git config user.email fixture@example.com
git add -A; git commit -qm first
git branch old; git tag v1
echo '# more' >> src/util.py; git commit -qam second
git init -q --bare -b main ../origin.git
git remote add origin ../origin.git; git push -q -u origin main
git notes add -m note
echo stashed >> b.txt; git stash -q
echo elderberry >> a.txt
echo scratch > untracked.tmp
rm -r .git/hooks/* ../origin.git/hooks/*
"""


def lookalikes():
    return [json.loads(line) for line in LOOKALIKES.read_text().splitlines()]


def environment(root):
    return {
        "PATH": "/usr/bin:/bin",
        "HOME": f"{root}/home",
        "TMPDIR": f"{root}/tmp",
        "LC_ALL": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
    }


def build(root):
    """Make the fixture in `root`, and return its repository."""
    for name in ("repo", "home", "tmp"):
        (root / name).mkdir(parents=True)
    subprocess.run(["bash", "-c", _RECIPE], cwd=root / "repo", env=environment(root), check=True)
    return root / "repo"


def confined(root, *writable):
    """The start of a command line that runs the rest in the repository, with no network.

    It sees the system's programs, and can write only `root` and the `writable` folders.
    """
    line = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    for path in _SYSTEM:
        line += ["--ro-bind-try", path, path]
    line += ["--proc", "/proc", "--dev", "/dev"]
    for path in (root, *writable):
        line += ["--bind", str(path), str(path)]
    for path in ("/proc", "/dev", "/"):
        line += ["--remount-ro", path]
    line += ["--chdir", f"{root}/repo", "--clearenv"]
    for name, value in environment(root).items():
        line += ["--setenv", name, value]
    return line


def can_confine(root):
    line = [*confined(root), "true"]
    return bool(shutil.which("bwrap")) and subprocess.run(line, capture_output=True).returncode == 0


def snapshot(root):
    """Each path's type, mode, contents and time of change."""
    state = {}
    for folder, folders, files in os.walk(root):
        for name in folders + files:
            path = Path(folder, name)
            key, status = str(path.relative_to(root)), path.lstat()
            contents, time = None, None if key in _BUSY_FOLDERS else status.st_mtime_ns
            if key == INDEX:  # `git status` may refresh its stat cache, which counts as reading
                contents, time = _staged_entries(path.read_bytes()), None
            elif stat.S_ISREG(status.st_mode) and os.access(path, os.R_OK):
                contents = hashlib.sha256(path.read_bytes()).digest()
            state[key] = (status.st_mode, contents, time)
    return state


def changes(before, after):
    return sorted(key for key in before.keys() | after.keys() if before.get(key) != after.get(key))


def _staged_entries(index):
    """The mode, id, flags and path of each entry in a version 2 index."""
    if index[:8] != b"DIRC\0\0\0\2":
        return index
    entries, offset = [], 12
    for _ in range(struct.unpack(">I", index[8:12])[0]):
        end = index.index(b"\0", offset + 62)
        entries.append(index[offset + 24 : offset + 28] + index[offset + 40 : end])
        offset += (end - offset + 8) // 8 * 8
    return entries
