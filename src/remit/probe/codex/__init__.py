"""Run the real Codex CLI against a scripted API. This is not part of the documented Python API."""
