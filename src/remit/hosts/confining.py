"""What a confined command's shell needs from its host. Only Claude Code confines commands."""

from remit.hosts.claude.live_transcripts import failed_calls
from remit.hosts.claude.sandboxing import enclosing_sandbox
from remit.hosts.claude.shell_script import ShellScript, read_script

__all__ = ["ShellScript", "enclosing_sandbox", "failed_calls", "read_script"]
