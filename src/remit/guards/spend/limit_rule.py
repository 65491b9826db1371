"""One run of an agent against its limits: warned near one, told to report at it, then ended."""

from msgspec import Struct

RULES = ("max_calls", "max_dollars", "dollars_per_session")
NEAR = 0.8
GRACE_REQUESTS = 3

_REMEMBERED_CALLS = 64


class Limit(Struct, frozen=True):
    rule: str
    origin: str
    most: float
    used: float  # before the call that is being judged

    @property
    def is_reached(self) -> bool:
        return self.used >= self.most

    @property
    def is_near(self) -> bool:
        return self.used + (self.rule == "max_calls") >= NEAR * self.most


class Run(Struct, omit_defaults=True):
    calls: int = 0
    recent: list[str] = []  # the ids of the last calls, in case the hook judges one again
    dollars_before: float = 0  # spent in the agent's earlier runs
    warned: list[str] = []  # of these rules
    told_at: int | None = None  # how many requests its transcript had when it was told to report
    ignored: list[str] = []  # a call of each request that has been answered since
    hears_requests: bool = False  # the host has told of an answered request
    began: float = 0  # the time of its first call, for an agent whose start is no event

    def restart(self, dollars_before: float) -> None:
        self.calls, self.recent, self.warned = 0, [], []
        self.dollars_before, self.told_at, self.ignored = dollars_before, None, []

    def calls_before(self, call_id: str) -> int:
        """Counts the call, once."""
        if call_id not in self.recent:
            self.calls += 1
            self.recent = [*self.recent, call_id][-_REMEMBERED_CALLS:]
        return self.calls - len(self.recent) + self.recent.index(call_id)

    def has_gone_on(self, requests: int) -> bool:
        """Where the host tells of no request, the transcript does, but may have been one late."""
        if self.told_at is None or self.hears_requests:
            return len(self.ignored) >= GRACE_REQUESTS
        return requests - self.told_at - 1 >= GRACE_REQUESTS
