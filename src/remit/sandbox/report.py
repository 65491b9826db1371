"""What a run tells the hook, which so has no need to load a backend."""

from msgspec import Struct


class RunReport(Struct, kw_only=True):
    """How a run ended, and what about the sandbox may explain that."""

    exit: int  # the command's code, or minus the signal if one that was passed on ended it
    discarded: str = ""  # a sentence that names the project's changes that did not last
    notes: list[str] = []  # all else that the user is told
    hidden: list[str] = []  # the secret files and folders
    unset: list[str] = []  # the secret variables
    network: bool = False  # if not, the machine's was closed
    discards: bool = False  # if not, a write to the project that cannot last failed instead
