"""Write the README's picture from a session of the real client. Only the model is scripted."""

import importlib.resources
import re
import subprocess
import sys
from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from remit.probe import Outcome, Result, Workspace, bash, spawn

CLIENT = importlib.resources.files("claude_agent_sdk") / "_bundled/claude"
PICTURE = Path(__file__).parents[1] / "docs/session.svg"
FILES = {
    "app.py": 'def greet():\n    return "hello"\n',
    "test_app.py": (
        "import pathlib, app\n\n"
        "def test_greeting():\n"
        '    pathlib.Path("snapshot.txt").write_text(app.greet())\n'
        '    assert "world" in app.greet()\n'
    ),
    ".gitignore": ".claude/\n__pycache__/\n",
    ".claude/agents/implementer.md": "---\nname: implementer\ndescription: Edits.\n---\nEdit.\n",
    ".claude/agents/reviewer.md": "---\nname: reviewer\ndescription: Reviews.\n---\nReview.\n",
    ".claude/remit.toml": '[agent.implementer]\naccess = "worker"\n',
}
SCRIPTS = {
    "implementer": [bash("sed -i 's/hello/hello, world/' app.py"), "Done."],
    "reviewer": [bash("pytest -q"), bash("git commit -am Reviewed"), "It passes."],
}

console = Console(record=True, width=100)


def run(workspace: Workspace, *words: str) -> str:
    environment = {**workspace.environment, "FORCE_COLOR": "1", "TERM": "xterm"}
    return subprocess.check_output(words, cwd=workspace.project, env=environment, text=True)


def show(who: str, typed: str, *answers: Text) -> None:
    console.print(Text.assemble((who, "bold cyan"), " ", (typed, "bold")))
    for answer in answers:
        console.print(Padding(answer, (0, 0, 0, 2), expand=False))


def notes(result: Result, script: str) -> list[Text]:
    """What Remit added to an agent's conversation after its brief."""
    _, *found = re.findall(r"\[remit\] .*", result.requests_of(script)[-1].text)
    return [Text(note, style="yellow") for note in found]


def last_line(outcome: Outcome) -> Text:
    line = re.sub(r".*(?=\[remit: )", "", outcome.text.partition("<system")[0].strip())
    return Text(line.splitlines()[-1], style="red" if outcome.is_error else "green")


with Workspace(str(CLIENT), isolation="required") as workspace:
    workspace.environment["PATH"] += f":{Path(sys.executable).parent}"
    for name, text in FILES.items():
        workspace.write(name, text)
    run(workspace, "git", "init", "-q")
    run(workspace, "git", "add", ".")
    run(workspace, "git", "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-mA")
    run(workspace, "remit", "init")
    main = [spawn(name, subagent_type=name) for name in SCRIPTS]
    result = workspace.run(main, SCRIPTS, allow=["Agent", "Bash"], timeout=300)

    [edit], [tests, commit] = result.outcomes("implementer"), result.outcomes("reviewer")
    receipts = notes(result, "main")
    agent = result.events("SubagentStart")[0]["agent_id"]
    show("implementer>", edit.input["command"])
    show("main>", "(gets the report, with a receipt)", receipts[0])
    console.print()
    show("reviewer>", tests.input["command"], last_line(tests), *notes(result, "reviewer"))
    show("reviewer>", commit.input["command"], last_line(commit))
    console.print()
    patch = run(workspace, "remit", "diff", agent[:4])
    show("$", f"remit diff {agent[:4]}", Text.from_ansi(patch.rstrip()))

picture = console.export_svg(title="A session under Remit", unique_id="remit")
PICTURE.write_text(re.sub(r"\s*@font-face \{.*?\}", "", picture, flags=re.DOTALL))  # no web fonts
