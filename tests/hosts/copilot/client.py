"""The real Copilot CLI, offline, against a Chat Completions API that plays scripts."""

import json
import os
import tempfile
import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from remit.probe.process import ClientProcess
from remit.probe.scripts import marker, named_in

PATIENCE_SECONDS = 240


def call(tool, /, **arguments):
    return {"type": "function", "function": {"name": tool, "arguments": json.dumps(arguments)}}


def bash(command, **extra):
    return call("bash", command=command, description="Run it", **extra)


def patch(*lines):
    text = "\n".join(["*** Begin Patch", *lines, "*** End Patch\n"])
    return {"type": "custom", "custom": {"name": "apply_patch", "input": text}}


def spawn(script, agent_type="general-purpose", **extra):
    fields = {"name": script, "description": script, "prompt": marker(script), "mode": "sync"}
    return call("task", agent_type=agent_type, **fields | extra)


class Api(BaseHTTPRequestHandler):
    """A turn is a report, a call, a list of calls, or a function from the request to one."""

    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompts = [one["content"] for one in request["messages"] if one["role"] == "user"]
        script = (named_in(json.dumps(prompts)) or [""])[0]
        self.server.last_requests[script] = request
        step = sum(one["role"] == "assistant" for one in request["messages"])
        turn = [*self.server.scripts.get(script, [])[step:], "done"][0]
        turn = turn(request) if callable(turn) else turn
        if isinstance(turn, str):
            message, ending = {"content": turn}, "stop"
        else:
            calls = enumerate(turn if isinstance(turn, list) else [turn])
            numbered = [one | {"index": at, "id": f"{script}_{step}_{at}"} for at, one in calls]
            message, ending = {"tool_calls": numbered}, "tool_calls"
        choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": ending}
        usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
        reply = {"id": "reply", "model": request["model"], "choices": [choice], "usage": usage}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())


def run(program, project, home, scripts, *options, model, variables=None):
    """Plays the script `main`. Returns each script's last request, and what the client printed."""
    with (
        tempfile.TemporaryFile() as errors,
        closing(ClientProcess(terminal=False, isolate=True, stderr=errors)) as client,
        ThreadingHTTPServer(("", 0), Api, bind_and_activate=False) as api,
    ):
        assert client.isolated, "the client may run only in a network that has just a loopback"
        api.socket.close()
        api.socket, api.scripts, api.last_requests = client.listener, scripts, {}
        threading.Thread(target=api.serve_forever, daemon=True).start()
        environment = {
            "HOME": str(home),
            "PATH": os.environ["PATH"],
            "COPILOT_OFFLINE": "true",
            "COPILOT_MODEL": model,
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_PROVIDER_BASE_URL": f"http://127.0.0.1:{client.listener.getsockname()[1]}/v1",
        }
        arguments = [program, "-p", marker("main"), "--stream", "off", *options]
        client.start(arguments, project, environment | (variables or {}))
        client.input.close()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (status := client.poll()) is None and time.monotonic() < deadline:
            pass
        api.shutdown()
        errors.seek(0)
        assert status == 0, errors.read()
    return api.last_requests, client.output.decode()


def results(request):
    """What each of the script's calls answered."""
    return [one["content"] for one in request["messages"] if one["role"] == "tool"]
