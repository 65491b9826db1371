"""Works out what a shell command would do, without running it. See docs/dev/programs.md."""

from remit.shell.interpret.interpreter import analyse
from remit.shell.interpret.simple import BUILTINS
from remit.shell.syntax.parser import parses

__all__ = ["BUILTINS", "analyse", "parses"]
