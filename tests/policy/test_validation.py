import tomllib

import jsonschema
import pytest

from remit.base.errors import RemitError
from remit.policy.presets import PRESETS, preset_text
from remit.policy.schema import json_schema
from remit.policy.validation import validate

FAULTS = {
    '[subagents]\n\nacess = "worker"': ["line 3", "`acess` under [subagents]", "mean access?"],
    '[main]\naccess = "readonly"': ["line 2", 'Did you mean "read-only"?'],
    '[main]\naccess = "Read-Only"': ['Did you mean "read-only"?'],
    '[main]\naccess = "declared"': ['"full" or "read-only" or "worker"'],
    '[Main]\naccess = "full"': ["line 1", "Did you mean main?"],
    '[agents.x]\naccess = "full"': ["Did you mean agent?"],
    '[main]\nmax_model = "opus"': ["belongs under [subagents] or [agent.TYPE]"],
    '[subagents]\nheadless = "exempt"': ["belongs under [main]"],
    '[subagents]\nmode = "audit"': ["belongs at the top"],
    '[agent.a]\ngit = "read"\n[agent."b:*"]\ngit = 1': ["line 4", '[agent."b:*"]'],
    '[subagents]\nwrite = "src/**"': ['write = ["src/**"]'],
    '[subagents]\nwrite = [\n"a",\n3]': ["line 2", "must be text"],
    '[budget]\nspawns_per_prompt = "5"': ["whole number"],
    "[budget]\nspawns_per_prompt = -1": ["0 or more"],
    "[budget]\nspawns_per_prompt = true": ["whole number"],
    '[subagents]\ncheck_reports = "yes"': ["true or false"],
    '[agent]\naccess = "worker"': ["a table, as in [agent.TYPE]"],
    "version = 2\nfuture = 1": ["line 1", "Upgrade Remit"],
    "version = true": ["must be 1"],
}
MISTAKEN_PATTERNS = {
    '[subagents]\nallow_commands = ["Bash(npm test)"]': ["the command alone"],
    '[subagents]\nallow_commands = ["cd x && make"]': ["can never match"],
    '[subagents]\ndeny_commands = ["echo \'a"]': ["never closed"],
    '[subagents]\ndeny_tools = ["Bash(rm *)"]': ["name alone"],
    '[subagents]\nwrite = ["{src,tests}/**"]': ["braces"],
    "[subagents]\nwrite = ['src\\**']": ["Use /"],
    "version = 1\r[main]\r": ["carriage return"],
    "version =\u00a01": ["no-break space", "line 1"],
    "```toml\nversion = 1\n```": ["Remove the lines of ```"],
    "[main]\r\naccess = \u201cfull\u201d": ["curly quote \u201c", "line 2"],
    '[main]\naccess = "full\u201d\n': ["curly quote \u201d", "line 2"],
    "[main]\naccess = 'full\u2019\n": ["curly quote \u2019"],
    '[main]\nbrief = "It\u2019s so."\naccess = full': ["needs quotes", "line 3"],
    "[main]\n\u200baccess = 'full'": ["U+200B ZERO WIDTH SPACE", "line 2"],
    "[main\naccess = 1": ["not valid TOML", "line 1"],
}


@pytest.mark.parametrize(("text", "parts"), (FAULTS | MISTAKEN_PATTERNS).items())
def test_a_fault_is_told_with_its_place_and_its_fix(text, parts):
    with pytest.raises(RemitError) as raised:
        validate(text.encode())
    for part in parts:
        assert part in str(raised.value)


@pytest.mark.parametrize("text", FAULTS)
def test_the_json_schema_refuses_what_remit_refuses(text):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(tomllib.loads(text), json_schema())


@pytest.mark.parametrize("name", PRESETS)
def test_each_preset_is_valid_and_sets_tiers_a_budget_and_a_brief(name):
    policy = validate(preset_text(name).encode())
    jsonschema.validate(policy, json_schema())
    assert policy["subagents"]["default_model"] == "sonnet"
    assert policy["agent"]["Explore"] == {"default_model": "haiku", "default_effort": "low"}
    assert policy["budget"] == {"spawns_per_prompt": 100}
    assert "unchecked" in policy["subagents"]["brief"]
    assert validate(preset_text(name, audit=True).encode())["mode"] == "audit"


def test_a_bom_and_crlf_change_nothing():
    text = preset_text("orchestrate")
    assert validate(text.replace("\n", "\r\n").encode("utf-8-sig")) == validate(text.encode())


def test_another_encoding_is_named_as_the_cause():
    with pytest.raises(RemitError, match="UTF-8"):
        validate("version = 1".encode("utf-16"))
