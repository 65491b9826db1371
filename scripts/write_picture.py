"""Write the README's picture from what `remit check` really prints."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.text import Text

from remit.policy.presets import preset_text

COMMANDS = ("git log --oneline | head -5", "grep -c TODO app.py | sort -ro counts.txt", "pytest -q")

console = Console(record=True, width=100)
with tempfile.TemporaryDirectory() as folder:
    policy = Path(folder, "project/.claude/remit.toml")
    policy.parent.mkdir(parents=True)
    policy.write_text(preset_text("explore"))
    path = f"{Path(sys.executable).parent}:{os.defpath}"
    environment = {"HOME": folder, "PATH": path, "FORCE_COLOR": "1", "TERM": "xterm"}
    for command in COMMANDS:
        words = ["remit", "check", "--as", "Explore", command]
        done = subprocess.run(
            words, cwd=policy.parents[1], env=environment, stdout=subprocess.PIPE, text=True
        )
        console.print(Text(f"$ {shlex.join(words)}", style="cyan"))
        console.print(Text.from_ansi(done.stdout))

picture = console.export_svg(title="remit check", unique_id="remit")
without_web_fonts = re.sub(r"\s*@font-face \{.*?\}", "", picture, flags=re.DOTALL)
(Path(__file__).parents[1] / "docs/check.svg").write_text(without_web_fonts)
