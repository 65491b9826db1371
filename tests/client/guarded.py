"""What the tests' workspaces can do, whichever client they run."""

import shutil
import subprocess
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
        options = {"cwd": self.project, "env": self.environment, **options}
        return in_process.remit_anywhere(*arguments, **options)

    def guard(self, policy=None, *init_arguments):
        """Runs `remit init`, which keeps the policy if one is given."""
        if policy is not None:
            self.write(".claude/remit.toml", policy)
        place = {"cwd": self.project, "env": self.environment}
        # The closing demonstration starts the hook, which the session is about to do.
        with patch("remit.cli.init.conclude"):
            in_process.remit("init", *init_arguments, **place, check=True)
