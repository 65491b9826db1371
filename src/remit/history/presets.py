"""What each preset would have denied, in as much of the past as can be read quickly."""

import random
import time
from contextlib import suppress

from msgspec import Struct

from remit.history.replay import Replay
from remit.hosts.past import Past, Selection
from remit.policy.presets import PRESETS, preset_path


class Comparison(Struct):
    calls: int = 0
    sessions: set[str] = set()
    denied: dict[str, int] = {}
    is_whole: bool = False


class _OutOfTime(Exception):
    pass


def compare_presets(past: Past, seconds: float) -> Comparison:
    """The project's latest sessions come first, and every preset judges the same calls."""
    deadline = time.monotonic() + seconds

    def keep_time(_: object = None) -> bool:
        if time.monotonic() >= deadline:
            raise _OutOfTime
        return True

    found, selection = Comparison(), Selection(past.locations.root)
    replays = {name: Replay(str(preset_path(name))) for name in PRESETS}
    with suppress(_OutOfTime):
        sessions = filter(keep_time, past.sessions(selection))
        reader = past.reader(selection, keep_time)
        for session in sorted(sessions, key=lambda each: each.end, reverse=True):
            calls = list(reader.calls(session))
            random.Random(0).shuffle(calls)  # or a sample would hold only main's, which come first
            for call, variables in filter(keep_time, calls):
                for replay in replays.values():
                    replay.add(call, variables)
                found.calls += 1
                found.sessions.add(session.id)
        found.is_whole = True
    for name, replay in replays.items():
        found.denied[name] = sum(group.calls for group in replay.groups)
    return found
