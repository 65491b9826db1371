"""What an editing tool would make of a file, known without running it."""

from collections.abc import Callable

from msgspec import Struct


class Edit(Struct, frozen=True):
    """`change` takes the present contents, and gives None if the edit does not fit them."""

    path: str
    change: Callable[[bytes], bytes | None] | None  # None removes the file
    is_whole: bool = False  # the result owes nothing to present contents
    moved_from: str = ""  # the file whose contents `change` takes instead
