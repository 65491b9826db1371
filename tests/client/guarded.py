"""What the tests' workspaces can do, whichever client they run."""

import os
import shutil
import subprocess
import sys
from contextlib import chdir
from unittest.mock import patch

from tests.cli import in_process


class Guarded:
    def furnish(self, warm_cache):
        shutil.copytree(warm_cache, self.home / ".cache")
        self.write(self.home / ".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
        self.write("README.md", "# Sample\n")
        for arguments in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "First commit"]):
            self.command("git", *arguments, check=True)

    def command(self, *arguments, **options):
        """Runs a program in the project, with the workspace's home."""
        options = {"cwd": self.project, "env": self.environment, **options}
        return subprocess.run([*map(str, arguments)], capture_output=True, text=True, **options)

    def remit(self, *arguments, **options):
        return self.command(sys.executable, "-m", "remit", *arguments, **options)

    def guard(self, policy=None, *init_arguments):
        """Runs `remit init`, which keeps the policy if one is given."""
        if policy is not None:
            self.write(".claude/remit.toml", policy)
        with patch.dict(os.environ, self.environment, clear=True), chdir(self.project):
            done = in_process.remit("init", *init_arguments)
        assert done.returncode == 0, done.stdout + done.stderr
