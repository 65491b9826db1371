"""The policies that `remit init` starts a project with."""

_ROLES = {
    "explore": """\
# Main is free. Subagents read, search and report, and change nothing.
[subagents]
access = "read-only"          # or "worker", "full", "declared"
""",
    "declared": """\
# Main is free. A subagent may change the project if its definition gives it an editing tool.
[subagents]
access = "declared"
""",
    "orchestrate": """\
# Main plans, delegates and commits. It runs tests through `remit run` or allow_commands.
[main]
access = "read-only"
git = "push"
remote = "write"
# headless = "enforce"        # also hold main to this under -p and the SDK

# A subagent may change the project if its definition gives it an editing tool.
[subagents]
access = "declared"
""",
}
PRESETS = tuple(_ROLES)

_POLICY = '''\
# What each agent may change, is told and may cost. `remit show` explains the result.
version = 1
mode = "{mode}"

{roles}\
default_model = "sonnet"      # for a spawn that would inherit a dearer one
default_effort = "medium"
brief = """
Rest every claim on something that you saw in this run. \\
Mark anything that you did not check as unchecked."""

[agent.Explore]
default_model = "haiku"
default_effort = "low"

# One agent type with a role of its own:
# [agent.implementer]
# access = "worker"
# write = ["src/**", "tests/**"]

[budget]
spawns_per_prompt = 100
'''


def preset_text(name: str, audit: bool = False) -> str:
    return _POLICY.format(mode="audit" if audit else "enforce", roles=_ROLES[name])
