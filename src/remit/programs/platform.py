"""What is particular to the operating system."""

import os
import sys

ON_BSD = sys.platform != "linux"
MAX_PATH = 4096  # no system takes a longer one, and resolving it would take seconds

# A program in one of these is taken to be the one that the tables describe.
SYSTEM_FOLDERS = frozenset(
    {
        "/bin",
        "/sbin",
        "/usr/bin",
        "/usr/sbin",
        "/usr/local/bin",
        "/usr/local/opt/coreutils/libexec/gnubin",
        "/opt/homebrew/bin",
        "/opt/homebrew/opt/coreutils/libexec/gnubin",
        "/opt/local/bin",
        "/home/linuxbrew/.linuxbrew/bin",
        "/run/current-system/sw/bin",
    }
)


def differs_by_process(path: str) -> bool:
    """As /proc/self/cwd does, which the hook and the shell see as different folders."""
    parts = [part for part in path.split("/") if part not in ("", ".")]
    tops = parts[:1] + os.path.normpath(path).lstrip("/").split("/")[:1]
    return ("proc" in tops or "dev" in tops) and ("cwd" in parts or "fd" in parts)
