"""A backend's trial before its first use: a canary write must fail to last."""

from __future__ import annotations

import os
import subprocess
import tempfile


def run(program: str) -> tuple[str | None, bool]:
    """Why the backend cannot be used, if it cannot, and whether it has overlays."""
    with tempfile.TemporaryDirectory() as folder:
        command = [program, "--unshare-all", "--ro-bind", "/", "/", "/bin/sh", "-c"]
        done = subprocess.run(
            [*command, 'echo ran; echo > "$0/canary"', folder], capture_output=True, text=True
        )
        if done.stdout != "ran\n":
            return f"bubblewrap cannot start ({done.stderr.strip()})", False
        return ("a canary write lasted" if os.listdir(folder) else None), False
