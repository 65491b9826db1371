"""One policy for what each Claude Code agent may change, is told and may cost."""

__version__ = "0.2.0"
