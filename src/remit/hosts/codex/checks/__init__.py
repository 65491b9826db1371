"""What `doctor` checks about Codex."""
