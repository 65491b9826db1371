"""What `init`, `uninstall` and `doctor` need from a host. The hook never imports this."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from remit.base.edits import Edit
from remit.hosts.protocol import Host
from remit.model.events import Event, Json
from remit.model.findings import Finding
from remit.model.roles import Role


class Trial(Struct, frozen=True):
    """How a registered command answered a sample."""

    denial: str | None = None  # the reason given
    fault: str | None = None  # why the host could not have used the answer
    is_missing: bool = False  # the command ran, but found no Remit to start


class Sample(Struct, frozen=True):
    """A made-up event. `run` sends it to the registered command, as `host` would."""

    name: str
    host: Host
    event: Event
    run: Callable[[], Trial]


class Registration(Struct, frozen=True):
    """A file or plugin that registers the hook."""

    path: str
    scope: str
    is_portable: bool  # its command looks for `remit` on PATH
    repair: str  # how the user renews it
    is_standard: bool  # each of its commands is, to the letter, one that this install writes
    # Given an empty folder that they may use, and the variables to run with.
    samples: Callable[[str, Mapping[str, str]], Iterable[Sample]]


class Installation(Protocol):
    """Registering the hook. A method with a body is the default for a host without that feature."""

    name: str  # the value of `--host`
    host: Host  # with Remit switched on
    scopes: tuple[str, ...]  # of `local`, `project`, `user` and `managed`; the default comes first
    personal_files: tuple[str, ...] = ()  # those of the project that git should ignore
    activation: str = ""  # what the user must still do before the hook runs

    def settings_files(self) -> dict[str, str]:
        """Each file that could register the hook, with its scope."""

    def is_registered_in(self, path: str) -> bool: ...

    def registering(self, scope: str, if_missing: str | None = None) -> Edit:
        """Raises RemitError if anything in the file would be lost, as `unregistering` does."""

    def unregistering(self, path: str) -> Edit: ...

    def companions(self, scope: str) -> list[Edit] | None:
        """The files of the mod, which Remit works without. None if their place is taken."""
        return []

    def remove_companions(self, scope: str) -> str | None:
        """Returns the folder that held them, if any did."""
        return None

    def managed_settings(self) -> Json:
        """What an administrator rolls out."""
        return {}

    def roll_out_steps(self) -> list[str]:
        """Where those settings go, so that they take effect."""
        return []

    def plugin_removal(self) -> str | None:
        """If a plugin registers the hook, the command that removes it."""
        return None

    def sample_writes(self, scope: str) -> list[Sample]:
        """Subagents of several types write in the project. The most ordinary type comes first."""


class Roles(Protocol):
    """What the policy gives each caller."""

    def main_role(self) -> Role: ...

    def agent_role(self, agent_type: str) -> Role: ...


class Inspection(Protocol):
    """The client and its settings, as a session started from this shell would find them."""

    host: Host
    top_model: str  # the cheapest that is too dear to inherit unasked
    modest_model: str  # the one to suggest instead
    hookless_flags: str  # those that start a session without hooks, as a phrase

    @property
    def client_version(self) -> str:
        """Empty if no client tells it."""

    @property
    def reports_call_ends(self) -> bool:
        """False if the hook is registered only in a way that leaves those out."""

    def registrations(self) -> list[Registration]: ...

    def session_start(self) -> Event:
        """That of main, on the model that it would get."""

    def last_session(self) -> float:
        """When a session last worked in the project; 0 if none has."""

    def how_to_unset(self, variable: str) -> str: ...

    def check_settings_files(self) -> Iterable[Finding]: ...

    def check_registration(self, deadline: float) -> Iterable[Finding]:
        """`deadline` is the number of seconds after which the hook gives up by itself."""

    def check_switches(self, is_main_limited: bool) -> Iterable[Finding]: ...

    def check_other_hooks(self) -> Iterable[Finding]: ...

    def check_client(self, agent_roles: list[Role]) -> Iterable[Finding]: ...

    def check_live(
        self, roles_on: Callable[[Host], Roles], tell: Callable[[str], None], capture: Path | None
    ) -> Iterable[Finding]:
        """Plays a scripted session, tells of each stage, and saves hook inputs in `capture`."""
