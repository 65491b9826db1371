"""Commands that are known to destroy, publish, edit or print a secret. See docs/dev/programs.md.

The program tables prove a command harmless, so they read every word strictly. These tables only
ever add an objection, so they read loosely, and need not know a program's other options.
"""
