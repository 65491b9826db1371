"""Role files for the tests on Codex."""


def role(codex, name, *lines):
    head = [f'name = "{name}"', 'description = "A role"', 'developer_instructions = "Work."']
    codex.write(f".codex/agents/{name}.toml", "\n".join([*head, *lines]))
