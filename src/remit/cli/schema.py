"""`remit schema`."""

from remit.cli.output import print_json
from remit.policy.schema import json_schema


def schema() -> None:
    """Print the JSON Schema of remit.toml, for editors."""
    print_json(json_schema())
