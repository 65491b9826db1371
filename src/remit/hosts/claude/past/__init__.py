"""Past sessions, read from their transcripts. The hook imports only `rows` and `replies`."""
