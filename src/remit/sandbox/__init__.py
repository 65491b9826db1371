"""`remit run`: a command whose writes cannot last.

`status` says which backend works here. `planning` decides what one run shows, hides and keeps.
`runner` hands that `plan` to a `backend`, waits, and then copies back the changes that last.

The first process in the sandbox imports this file, so it must import nothing.
"""
