"""The policy format. Validation and the JSON Schema both come from these classes."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

VERSION = 1

Text = Annotated[str, Meta(min_length=1)]
Count = Annotated[int, Meta(ge=0)]
Model = Literal["haiku", "sonnet", "opus", "fable"]
Effort = Literal["low", "medium", "high", "xhigh", "max"]
Default = Literal["inherit", "required"]
Access = Literal["read-only", "worker", "full"]


def _about(description: str) -> Meta:
    return Meta(description=description)


class _Role(Struct, forbid_unknown_fields=True):
    write: Annotated[list[Text], _about("Paths it may change.")] | UnsetType = UNSET
    git: (
        Annotated[Literal["read", "commit", "push", "full"], _about("What it may do with git.")]
        | UnsetType
    ) = UNSET
    remote: (
        Annotated[Literal["none", "read", "write"], _about("What it may do to remote services.")]
        | UnsetType
    ) = UNSET
    unproven: (
        Annotated[Literal["deny", "sandbox", "run"], _about("Programs with unknown effects.")]
        | UnsetType
    ) = UNSET
    spawn: Annotated[list[Text], _about("Agent types it may start.")] | UnsetType = UNSET
    secrets: Annotated[list[Text], _about("Paths it may not read.")] | UnsetType = UNSET
    allow_commands: Annotated[list[Text], _about('Such as "npm test *".')] | UnsetType = UNSET
    deny_commands: Annotated[list[Text], _about('Such as "npm publish *".')] | UnsetType = UNSET
    allow_tools: Annotated[list[Text], _about("Tool names, with *.")] | UnsetType = UNSET
    deny_tools: Annotated[list[Text], _about("Tool names, with *.")] | UnsetType = UNSET
    brief: Annotated[str, _about("Text added to the generated brief.")] | UnsetType = UNSET


class Main(_Role):
    """The main conversation."""

    access: Annotated[Access, _about('Default "full".')] | UnsetType = UNSET
    headless: (
        Annotated[Literal["exempt", "enforce"], _about("Main's limits under -p and the SDK.")]
        | UnsetType
    ) = UNSET


class Agent(_Role):
    """A subagent's role."""

    access: Annotated[Literal[Access, "declared"], _about('Default "read-only".')] | UnsetType = (
        UNSET
    )
    default_model: (
        Annotated[Literal[Default, Model], _about("For a spawn that would inherit.")] | UnsetType
    ) = UNSET
    default_effort: (
        Annotated[Literal[Default, Effort], _about("For a spawn that would inherit.")] | UnsetType
    ) = UNSET
    max_model: Annotated[Model, _about("Deny a spawn on a dearer model.")] | UnsetType = UNSET
    max_effort: Annotated[Effort, _about("Deny a spawn at a higher effort.")] | UnsetType = UNSET
    hint: Annotated[str, _about("Added to tier denials.")] | UnsetType = UNSET
    check_reports: (
        Annotated[bool, _about("Send back a report that cites missing files or lines.")] | UnsetType
    ) = UNSET


class Budget(Struct, forbid_unknown_fields=True):
    """How many agents may start."""

    spawns_per_prompt: Count | UnsetType = UNSET
    spawns_per_session: Count | UnsetType = UNSET


class Policy(Struct, forbid_unknown_fields=True):
    """What each Claude Code agent may change, is told and may cost."""

    version: Annotated[Literal[1], _about("The version of this format.")] | UnsetType = UNSET
    mode: Annotated[Literal["enforce", "audit"], _about('"audit" only logs.')] | UnsetType = UNSET
    main: Main | UnsetType = UNSET
    subagents: Agent | UnsetType = UNSET
    agent: (
        Annotated[dict[Text, Agent], _about("By agent type; * is the only wildcard.")] | UnsetType
    ) = UNSET
    budget: Budget | UnsetType = UNSET


def json_schema() -> dict[str, Any]:
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "title": "remit.toml", **msgspec.json.schema(Policy)}
