"""GitHub Copilot CLI, which runs the hooks in a project's `.claude` folder."""
