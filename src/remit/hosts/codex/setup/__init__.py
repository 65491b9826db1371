"""Registering the hook with Codex."""
