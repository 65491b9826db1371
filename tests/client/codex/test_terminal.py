"""A session that `codex exec` began, taken up again in Codex's terminal."""

import time

from remit.probe import marker
from remit.probe.api import ScriptedApi
from remit.probe.codex import responses
from remit.probe.codex.steps import bash, spawn, wait
from remit.probe.codex.workspace import KEY_VARIABLE
from tests.client.codex.roles import role
from tests.client.steps import denied

POLICY = """
[main]
access = "read-only"
ask = ["write"]
[subagents]
access = "declared"
"""


class Watcher:
    """Types nothing, and leaves once main has played its script."""

    interactive = True
    last_outcome = None

    def last_turn(self, request):
        if len(request.outcomes) > 1:  # a side request, as for a title, has no earlier calls
            self.last_outcome = request.outcomes[-1]
        return "done"

    def converse(self, client, api, timeout):
        deadline = time.monotonic() + timeout
        while not self.last_outcome:
            assert client.poll() is None and time.monotonic() < deadline, client.output[-2000:]


def resume(codex, session, turn):
    def launch(url):
        provider = f'{{name="scripted",env_key="{KEY_VARIABLE}",base_url="{url}/v1"}}'
        settings = ["model_provider=scripted", f"model_providers.scripted={provider}"]
        options = ["--dangerously-bypass-hook-trust", *(f"--config={one}" for one in settings)]
        return [*options, "resume", session, marker("resumed")], {KEY_VARIABLE: "dummy"}

    watcher = Watcher()
    api = ScriptedApi(responses, {"resumed": [turn, watcher.last_turn]})
    codex._session(launch, api, watcher, codex._new_records(), ".", 180)
    return watcher.last_outcome


def test_main_is_exempt_under_exec_and_held_once_a_person_resumes_the_session(codex):
    role(codex, "reviewer", 'sandbox_mode = "read-only"', 'model = "gpt-6-luna"')
    original = (codex.project / ".codex/agents/reviewer.toml").read_text()
    codex.write(".codex/agents/stale.toml", original.partition("sandbox_mode")[0])
    codex.guard(POLICY)
    main = [bash("touch a"), spawn("reviewer", agent_type="reviewer"), wait()]
    result = codex.run(main, {"reviewer": [bash("touch b")]}, capture=["SessionStart"])
    assert result.requests_of("reviewer")[0].model == "gpt-6-luna"  # of the name's first file
    assert denied(result, "reviewer") == [True]

    outcome = resume(codex, result.events("SessionStart")[0]["session_id"], bash("touch c"))
    assert "nobody can be asked" in outcome.text
    assert [path.name for path in codex.project.glob("?")] == ["a"]
