"""Writing the log: one JSON line for each decision, in a private folder of bounded size."""

import json
import os
import time
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated

import msgspec

from remit.base import folders
from remit.base.locks import try_to_lock
from remit.base.text import clip
from remit.hosts.protocol import Host
from remit.ledger.summary import REASON_LIMIT, SUMMARY_LIMIT, summarise
from remit.model.events import Event, ToolCall
from remit.model.verdicts import Verdict

VERSION = 1
CURRENT = "decisions.jsonl"
DAY = 24 * 60 * 60
KEPT_DAYS = 30
FILE_BYTES = 2_000_000
TOTAL_BYTES = 50_000_000

_NAME_LIMIT = 200
_LIMITS = {"project": 1000, "summary": SUMMARY_LIMIT, "reason": REASON_LIMIT}
_LOCK_SECONDS = 0.5
_READ_FLAGS = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
_OPEN_FLAGS = os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_NOFOLLOW | os.O_NONBLOCK


class Entry(msgspec.Struct):
    version: int
    time: Annotated[datetime, msgspec.Meta(tz=True)]
    session: str
    project: str
    agent_id: str | None
    agent_type: str | None
    tool: str
    summary: str
    verdict: str
    rule: str
    reason: str
    audit: bool
    model: str = ""  # that the caller really ran on


class Attempt(msgspec.Struct):
    """One try at a call. A resident that is killed midway leaves the call to be tried again."""

    nonce: str
    may_be_second: bool = False


def folder() -> str:
    return folders.state() + "/log"


def entry_for(event: Event, verdict: Verdict, host: Host) -> Entry:
    decision, caller = verdict.audited or verdict, event.caller
    tool, given = (event.tool, event.input) if isinstance(event, ToolCall) else (event.name, {})
    subject = host.subject(tool, decision.updated_input or given)
    summary, reason = summarise(subject, decision.grounds)
    agent_type = "main" if decision.caller.is_main else decision.caller.name or caller.type
    return Entry(
        version=VERSION,
        time=datetime.now(UTC),
        session=event.session_id,
        project=host.locations.root,
        agent_id=caller.id,
        agent_type=agent_type,
        tool=tool,
        summary=summary,
        verdict=decision.outcome,
        rule=decision.rule,
        reason=reason,
        audit=decision is not verdict,
        model=caller.model,
    )


def append(entry: Entry, attempt: Attempt | None = None) -> None:
    """Raises OSError if the line could not be written whole."""
    fields = msgspec.structs.asdict(entry)
    if attempt:
        if attempt.may_be_second and _was_just_logged(attempt.nonce):
            return
        fields["nonce"] = attempt.nonce
    fields["time"] = entry.time.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    for key, value in fields.items():
        if isinstance(value, str):
            # A lone surrogate would make the line unreadable to strict parsers such as jq.
            text = value.encode(errors="replace").decode()
            fields[key] = clip(text, _LIMITS.get(key, _NAME_LIMIT))
    if not _append(json.dumps(fields, separators=(",", ":")).encode() + b"\n"):
        raise OSError("the disk is full")


def archives() -> list[str]:
    """The paths of the files that are no longer written to, oldest first."""
    names = (name for name in os.listdir(folder()) if name.endswith("." + CURRENT))
    return [f"{folder()}/{name}" for name in sorted(names)]


def _was_just_logged(nonce: str) -> bool:
    line_end = f'"nonce":"{nonce}"}}\n'.encode()

    def holds_it(path: str) -> bool:
        with suppress(OSError), open(os.open(path, _READ_FLAGS), "rb") as file:
            return line_end in (file.read(2 * FILE_BYTES) or b"")
        return False

    folders.make_private(folder())
    # In this order, so that a line is still found if it is archived meanwhile.
    return holds_it(f"{folder()}/{CURRENT}") or any(map(holds_it, archives()[-1:]))


def _append(line: bytes) -> bool:
    folders.make_private(folder())
    path = f"{folder()}/{CURRENT}"
    while True:
        file = os.open(path, _OPEN_FLAGS, 0o600)
        try:
            _lock(file)
            status = os.fstat(file)
            if not os.path.samestat(status, os.stat(path)):
                continue
            if _is_full_or_old(status):
                _archive(path)
                continue
            if status.st_size and os.pread(file, 1, status.st_size - 1) != b"\n":
                line = b"\n" + line  # a full disk or a kill cut the last line short
            return os.write(file, line) == len(line)
        except FileNotFoundError:
            continue  # another hook archived the file while this one waited for it
        finally:
            os.close(file)


def _lock(file: int) -> None:
    """Wait briefly. A suspended hook must not stall the rest, and one append is atomic anyway."""
    deadline = time.monotonic() + _LOCK_SECONDS
    with suppress(OSError):  # this file system has no locks
        while time.monotonic() < deadline and not try_to_lock(file):
            time.sleep(0.002)


def _is_full_or_old(status: os.stat_result) -> bool:
    """A file holds one day at most, so that deleting whole files bounds the age of every line."""
    is_old = status.st_mtime // DAY < time.time() // DAY
    return status.st_size >= FILE_BYTES or (status.st_size > 0 and is_old)


def _archive(path: str) -> None:
    os.rename(path, f"{folder()}/{time.time_ns()}-{os.getpid()}.{CURRENT}")
    total = FILE_BYTES
    for archive in reversed(archives()):
        status = os.stat(archive)
        total += status.st_size
        if total > TOTAL_BYTES or status.st_mtime < time.time() - KEPT_DAYS * DAY:
            os.unlink(archive)
