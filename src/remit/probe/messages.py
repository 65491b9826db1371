"""The wire format of the Messages API, which Claude Code speaks."""

import json
import uuid
from collections.abc import Iterable, Iterator

from remit.probe.results import Json, Request, blocks
from remit.probe.scripts import SIDE, Reply, blocks_of, named_in

PATH = "/v1/messages"
USAGE: Json = {
    "input_tokens": 100,
    "output_tokens": 20,
    "cache_creation_input_tokens": 3,
    "cache_read_input_tokens": 7,
}
FIXED_ANSWERS: dict[str, Json] = {f"{PATH}/count_tokens": {"input_tokens": USAGE["input_tokens"]}}

_CHECKS = "safeguard_results"


def request(body: Json) -> Request:
    """Finds the script that a request belongs to, and how many of its turns have been played."""
    script, step = SIDE, 0
    for message in body["messages"] if body.get("tools") else []:
        if message["role"] == "assistant":
            step += 1
        elif message["role"] == "user":
            for block in blocks(message):
                text = block.get("text", "")
                # A completion notice can quote another script's marker.
                if "<task-notification>" not in text and (names := named_in(text)):
                    script, step = names[-1], 0
    return Request(script, step, body)


def unscripted(request: Request) -> str:
    """Auto mode has a second model grade what an agent hands back."""
    is_check = request.script == SIDE and "<severity>N</severity>" in request.text
    return "<severity>0</severity>" if is_check else "done"


def encode(request: Request, reply: Reply) -> str:
    whole = _message(request.model, reply, request.usage)
    if request.body.get("safeguards"):
        whole |= _nothing_flagged(whole)
    return event_stream(_events(whole)) if request.body.get("stream") else json.dumps(whole)


def _message(model: str, reply: Reply, usage: Json) -> Json:
    content = [
        {"id": new_id("toolu"), **block} if block["type"] == "tool_use" else block
        for block in blocks_of(reply)
    ]
    uses_tools = any(block["type"] == "tool_use" for block in content)
    return {
        "id": new_id("msg"),
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": content,
        "stop_reason": "tool_use" if uses_tools else "end_turn",
        "stop_sequence": None,
        "usage": usage,
    }


def _nothing_flagged(whole: Json) -> Json:
    """The service's answer to auto mode's check of the reply's tool calls."""
    passed = {"type": "evaluated", "outcome": "not_flagged"}
    calls = {block["id"]: passed for block in whole["content"] if block["type"] == "tool_use"}
    status = {"type": "available", "tool_uses": calls}
    return {_CHECKS: [{"type": "dangerous_tool_use", "status": status}]}


def event_stream(events: Iterable[Json]) -> str:
    return "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)


def _events(whole: Json) -> Iterator[Json]:
    usage, checks = whole["usage"], {key: whole[key] for key in whole.keys() & {_CHECKS}}
    whole = {key: value for key, value in whole.items() if key not in checks}
    # As in the real service, the output count is final only in the closing event.
    opening: Json = {"content": [], "stop_reason": None, "usage": {**usage, "output_tokens": 1}}
    yield {"type": "message_start", "message": {**whole, **opening}}
    for index, block in enumerate(whole["content"]):
        if block["type"] == "text":
            empty, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty = {**block, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": empty}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    stop = {"stop_reason": whole["stop_reason"], "stop_sequence": None, **checks}
    yield {"type": "message_delta", "delta": stop, "usage": usage}
    yield {"type": "message_stop"}


def new_id(kind: str) -> str:
    return f"{kind}_{uuid.uuid4().hex[:24]}"
