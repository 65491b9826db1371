"""Shell commands, turned into effects. Knows nothing of Claude Code or of policies."""
