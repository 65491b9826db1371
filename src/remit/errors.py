"""The one error that users are meant to see."""


class RemitError(Exception):
    """A fault that the user can mend. The message names the cause and the fix."""
