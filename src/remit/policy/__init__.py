"""The policy: its schema, its files, and the roles that they resolve to."""
