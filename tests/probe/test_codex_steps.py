import pytest

from remit.probe.codex import responses
from remit.probe.codex.steps import wait

NEWS = [{"type": "agent_message", "content": "A report"}]
WAITED = [
    {"type": "function_call", "name": "wait_agent", "arguments": "{}", "call_id": "1"},
    {"type": "function_call_output", "output": "{}", "call_id": "1"},
]


@pytest.mark.parametrize(
    ("history", "waits"),
    [([], True), (NEWS, False), (WAITED + NEWS, True), (WAITED + NEWS * 2, False)],
)
def test_main_waits_only_for_news_that_has_not_come_yet(history, waits):
    turn = wait()(responses.request({"input": history}))
    assert (turn["name"] == "wait_agent") == waits
