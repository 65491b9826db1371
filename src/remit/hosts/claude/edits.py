"""What a file would hold after an Edit or a Write."""

from remit.hosts.common.file_tools import with_line_ends_of
from remit.model.events import ToolCall

TOOLS = {"Edit": ("old_string", "new_string"), "Write": ("content",)}


def edited(call: ToolCall, contents: bytes) -> bytes | None:
    given = [call.input.get(name) for name in TOOLS[call.tool]]
    texts = [one.encode(errors="replace") for one in given if isinstance(one, str)]
    if len(texts) < len(given):
        return None
    if call.tool == "Write":
        return texts[0]
    old, new = texts
    if not old:
        return None if contents.strip() else new
    old, new = (with_line_ends_of(contents, one) for one in (old, new))
    places = contents.count(old)
    if places == 0 or (places > 1 and not call.input.get("replace_all")):
        return None
    if not new and not old.endswith(b"\n"):  # the client removes the line's end with its text
        old = next(old + end for end in (b"\r\n", b"\n", b"") if old + end in contents)
    return contents.replace(old, new)
