"""What several hosts do alike."""
