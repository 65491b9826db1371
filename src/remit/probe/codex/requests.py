"""A request to the Responses API, read as one to the Messages API is."""

import json
import re

from remit.probe.results import Json, Outcome, Request

CELL = "exec"  # the tool that runs JavaScript, from which most models call the other tools

_CALL_IN_CELL = re.compile(r"text\(await tools\.(\w+)\((.*)\)\)")
_FAILURE = re.compile(r"^Script failed|blocked by PreToolUse hook")


def cell_source(tool: str, argument: Json | str) -> str:
    return f"text(await tools.{tool}({json.dumps(argument)}))"


def text_of(item: Json) -> str:
    parts = item.get("content") or item.get("output") or ""
    if isinstance(parts, str):
        return parts
    return "\n".join(part.get("text") or part.get("encrypted_content", "") for part in parts)


class CodexRequest(Request):
    @property
    def effort(self) -> str | None:
        effort: str | None = (self.body.get("reasoning") or {}).get("effort")
        return effort

    @property
    def offered(self) -> dict[str, Json]:
        """The tools that can be called without a cell, by name, each with its `namespace`."""
        listed = [tool for one in (self.body, *self.body["input"]) for tool in one.get("tools", [])]
        return {
            tool["name"]: {**tool, "namespace": None if tool is group else group["name"]}
            for group in listed
            for tool in group.get("tools", [group])
            if "name" in tool
        }

    @property
    def tools(self) -> list[str]:
        return list(self.offered)

    @property
    def text(self) -> str:
        return "\n".join([self.body.get("instructions", ""), *map(text_of, self.body["input"])])

    @property
    def outcomes(self) -> list[Outcome]:
        """The API marks no errors: `is_error` means that a hook blocked it, or its cell failed."""
        items = [item for item in self.body["input"] if "call_id" in item]
        answers = {item["call_id"]: text_of(item) for item in items if "output" in item}
        return [
            Outcome(*_called(item), bool(_FAILURE.search(answer)), answer)
            for item in items
            if "name" in item and (answer := answers.get(item["call_id"])) is not None
        ]


def _called(item: Json) -> tuple[str, Json]:
    if "arguments" in item:
        return item["name"], json.loads(item["arguments"])
    inner = _CALL_IN_CELL.fullmatch(item["input"])
    tool, argument = (inner[1], json.loads(inner[2])) if inner else (item["name"], item["input"])
    return tool, argument if isinstance(argument, dict) else {"input": argument}
