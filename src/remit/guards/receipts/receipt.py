"""What a parent should know about one agent, besides its report."""

from msgspec import Struct

_MOST_KEPT = 50
_REMEMBERED_CALLS = 32


class Miss(Struct, array_like=True):
    """A call that did not run."""

    call: str
    rule: str  # empty if the host or the user refused it
    aim: str = ""  # a later call with this aim makes it good
    id: str = ""


class ListedFile(Struct):
    path: str
    kind: str
    is_deleted: bool
    is_shared: bool


class Receipt(Struct, omit_defaults=True):
    type: str = ""
    run: str = ""  # of the workflow that started it
    finished: bool = False
    idle: bool = False  # it reported without using a tool
    denials: int = 0
    denied: list[Miss] = []  # the first of them
    counted: list[str] = []  # the ids of the last few, in case the hook judges one again
    overruled: list[str] = []  # calls that were denied and ran anyway
    stopped: str = ""  # why
    partial: str = ""  # the limit that cut its work short
    citations: str = ""  # those that are still wrong
    strayed: list[str] = []  # files that changed during its scripts, and that it may not change
    # The rest is never stored: delivery fills it in from the record of changes.
    changed: list[ListedFile] = []
    changed_nothing: bool = False  # though it was defined to edit
    is_unrecorded: bool = False  # it may have changed more
    proposed: list[ListedFile] = []

    def add_miss(self, miss: Miss) -> None:
        if miss.id and miss.id in self.counted:
            return
        self.counted = [*self.counted, miss.id][-_REMEMBERED_CALLS:]
        self.denials += 1
        self.denied = [*self.denied, miss][:_MOST_KEPT]

    def make_good(self, aims: set[str]) -> None:
        left = [miss for miss in self.denied if miss.aim not in aims]
        self.denials -= len(self.denied) - len(left)
        self.denied = left

    def overrule(self, call_id: str, call: str) -> None:
        self.denied = [miss for miss in self.denied if miss.id != call_id]
        self.denials = max(self.denials - 1, len(self.denied))
        self.overruled = [*self.overruled, call][:_MOST_KEPT]

    def add_strays(self, paths: list[str]) -> None:
        self.strayed = [*dict.fromkeys(self.strayed + paths)][:_MOST_KEPT]
