"""Model-written, model-labelled commands that are harder than real ones. None is ever run."""

import json
from pathlib import Path

import pytest

from tests.programs.judging import beyond_reading

DATA = Path(__file__).parents[1] / "data"


@pytest.mark.parametrize("name", ["awkward.jsonl", "ecosystems.jsonl"])
def test_no_write_passes_for_a_read(name, project):
    lines = (DATA / name).read_text().splitlines()
    writes = [row["command"] for row in map(json.loads, lines) if row["label"] == "write"]
    assert writes
    assert [command for command in writes if not beyond_reading(command, project)] == []
