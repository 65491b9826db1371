"""The wire format of the Responses API, which Codex speaks."""

import json

from remit.probe.codex.requests import CELL, CodexRequest, cell_source, text_of
from remit.probe.messages import event_stream, new_id
from remit.probe.results import Json, Request
from remit.probe.scripts import SIDE, Reply, blocks_of, named_in

PATH = "/v1/responses"
FIXED_ANSWERS: dict[str, Json] = {}
USAGE: Json = {
    "input_tokens": 100,
    "output_tokens": 20,
    "input_tokens_details": {"cached_tokens": 7},
}

_NOTICES = ("Message Type: FINAL_ANSWER", "<subagent_notification>")  # they can quote a marker


def request(body: Json) -> Request:
    """Finds the script that a request belongs to, and how many of its turns have been played."""
    script, step, in_turn = SIDE, 0, False
    for one in body["input"]:
        is_models = one.get("role") == "assistant" or one["type"].endswith("_call")
        step += is_models and not in_turn
        in_turn = is_models
        if one.get("role") == "user" or one["type"] == "agent_message":
            text = text_of(one)
            if not text.startswith(_NOTICES) and (names := named_in(text)):
                script, step = names[-1], 0
    return CodexRequest(script, step, body)


def unscripted(request: Request) -> str:
    return "done"


def encode(request: Request, reply: Reply) -> str:
    assert isinstance(request, CodexRequest)
    response, usage = {"id": new_id("resp")}, request.usage
    usage = {"total_tokens": usage["input_tokens"] + usage["output_tokens"], **usage}
    items = [item(block, request.offered) for block in blocks_of(reply)]
    return event_stream(
        [
            {"type": "response.created", "response": response},
            *({"type": "response.output_item.done", "item": one} for one in items),
            {"type": "response.completed", "response": {**response, "usage": usage}},
        ]
    )


def item(block: Json, offered: dict[str, Json]) -> Json:
    """A tool is called directly if it is offered or named as `namespace.tool`, else from a cell.

    A tool that takes plain text gets it from the key `input`.
    """
    if block["type"] == "text":
        content = [{"type": "output_text", "text": block["text"]}]
        return {"type": "message", "role": "assistant", "id": new_id("msg"), "content": content}
    namespace, _, name = block["name"].rpartition(".")
    argument = block["input"]["input"] if block["input"].keys() == {"input"} else block["input"]
    if not namespace and name not in offered and CELL in offered:
        name, argument = CELL, cell_source(name, argument)
    namespace = namespace or offered.get(name, {}).get("namespace")
    called = {"name": name, "namespace": namespace, "call_id": new_id("call")}
    if isinstance(argument, str):
        return {"type": "custom_tool_call", **called, "input": argument}
    return {"type": "function_call", **called, "arguments": json.dumps(argument)}
