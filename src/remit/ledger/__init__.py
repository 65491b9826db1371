"""What Remit remembers between calls: the log, counters and notes."""
