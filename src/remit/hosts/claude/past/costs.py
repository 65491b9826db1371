"""The client's own account of what a session has cost, its subagents included."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from remit.hosts.claude.models import plain_name
from remit.hosts.common.rows import TAIL_BYTES, rows
from remit.model.usage import Dollars, Tally

_Count = Annotated[int, msgspec.Meta(ge=0, le=10**15)]


class _ModelUsage(msgspec.Struct, rename="camel"):
    cost: Dollars = msgspec.field(name="costUSD")
    input_tokens: _Count = 0
    output_tokens: _Count = 0
    cache_read_input_tokens: _Count = 0
    cache_creation_input_tokens: _Count = 0
    long_writes: _Count = msgspec.field(default=0, name="cacheCreationEphemeral1hInputTokens")
    web_search_requests: _Count = 0


class _CostRow(msgspec.Struct, rename="camel"):
    type: Literal["cost-state"]
    model_usage: dict[str, _ModelUsage]
    has_unknown_model_cost: bool = False  # then the client has guessed


def billed_in(transcript: Path) -> dict[str, Tally]:
    """By the last such row, which the client writes as a session ends."""
    last = None
    for row in rows(str(transcript), b'"cost-state"', TAIL_BYTES) if transcript.is_file() else ():
        with suppress(ValueError):
            last = msgspec.convert(row, _CostRow)
    billed: dict[str, Tally] = defaultdict(Tally)
    for model, usage in last.model_usage.items() if last else ():
        billed[plain_name(model)].add(_as_tally(usage))
    if last and last.has_unknown_model_cost:
        return {}
    return {model: used for model, used in billed.items() if used.tokens}


def _as_tally(usage: _ModelUsage) -> Tally:
    return Tally(
        input=usage.input_tokens,
        output=usage.output_tokens,
        cache_read=usage.cache_read_input_tokens,
        cache_write=max(usage.cache_creation_input_tokens, usage.long_writes),
        cache_write_1h=usage.long_writes,
        web_searches=usage.web_search_requests,
        cost=usage.cost,
    )
