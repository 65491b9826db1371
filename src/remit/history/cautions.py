"""What a policy line opens, beyond the calls that it was made for."""

from remit.history.drafts import Edit
from remit.model import effects
from remit.model.denials import Denial
from remit.model.roles import Role


def caution_for(edit: Edit, denial: Denial, role: Role) -> str:
    """Empty only for a line that keeps the role what it is. `role` is the one that it edits."""
    who = "a read-only role" if role.access == "read-only" else "it"
    match edit.key:
        case "allow_commands" | "allow_tools":
            return f"lets {who} {_deed(denial.effect)}"
        case "write" if edit.value.startswith(("~/", "//")):
            return f"lets {who} change files outside the project"
        case "write" if role.access == "read-only":
            return f"lets {who} change files"
        case "git" if role.access == "read-only" or edit.value != "commit":
            return f"lets {who} {'commit' if edit.value == 'commit' else 'push and move branches'}"
        case "remote" if edit.value != "read":
            return f"lets {who} change services"
        case "unproven":
            return f"lets {who} run code"
        case "max_model" | "max_effort":
            return "raises a ceiling on what it may cost"
        case "spawn":
            return f"lets {who} have another agent do what it may not"
    return ""


def _deed(effect: effects.Effect | None) -> str:
    match effect:
        case effects.Destructive():
            return "destroy data or processes"
        case effects.Remote() | effects.ChangesSource():
            return "change something remote"
        case effects.Git() | effects.Forbidden():
            return "use git beyond its level"
        case effects.Write():
            return "change any file that this names"
    return "run code, which can write anywhere"
