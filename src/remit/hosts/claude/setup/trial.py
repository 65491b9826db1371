"""Made-up calls in the form that Claude Code sends."""

import os
from collections.abc import Mapping
from functools import partial

from remit.hosts.claude.callers import DEFAULT_AGENT
from remit.hosts.claude.host import ClaudeCode
from remit.hosts.common.trial import sample_call, try_command
from remit.hosts.installation import Sample
from remit.model.events import Json


def sample(name: str, command: str, payload: Json, environment: Mapping[str, str]) -> Sample:
    host = ClaudeCode(environment)
    variables = {name: value for name, value in environment.items() if name != "CLAUDE_PID"}
    run = partial(try_command, command, payload, variables | {"CLAUDE_PROJECT_DIR": payload["cwd"]})
    return Sample(name, host, host.event(payload), run)


def sample_write(folder: str, agent_type: str | None = DEFAULT_AGENT) -> Json:
    write = {"file_path": os.path.join(folder, "notes.txt"), "content": "hello\n"}
    return sample_call(folder, agent_type, "Write", write)
