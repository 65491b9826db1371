"""The rules. They are given facts and return verdicts or text; they do no I/O."""
