"""Will Codex run the hook for every event? It must be registered, loaded, trusted and enabled."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from remit.hosts.codex.checks.survey import Hook, Survey
from remit.hosts.codex.setup.registration import HOOKS, HOW_TO_TRUST, hooks_files, is_same_file
from remit.hosts.common.entries import Entry, are_outdated, entries_for, entries_in
from remit.hosts.common.hook_line import fallback_of, is_hook_line
from remit.hosts.common.settings import read_settings
from remit.hosts.protocol import Host
from remit.model.findings import Finding, fault, ok, warning


class Source(Struct, frozen=True):
    """A file that registers Remit."""

    path: str
    scope: str
    entries: list[Entry]

    @property
    def repair(self) -> str:
        return f"Run `{HOOKS.commands.init} --scope {self.scope}`, and trust the hooks again."


def sources_of(host: Host) -> list[Source]:
    files = hooks_files(host).items()
    found = [Source(path, scope, entries_in(read_settings(path))) for path, scope in files]
    return [source for source in found if source.entries]


def check(host: Host, sources: list[Source], survey: Survey, deadline: float) -> Iterator[Finding]:
    shown = host.locations.shown
    if not sources:
        yield fault("Remit's hook is not registered with Codex.", f"Run `{HOOKS.commands.init}`.")
        return
    files = " and ".join(shown(source.path) for source in sources)
    if survey.failure:
        text = f"Codex skips an untrusted hook, and its trust is unknown: {survey.failure}."
        yield fault(text, "Mend that, or pass --client PATH.")
    else:
        faults = list(_not_run(sources, survey, deadline, files))
        yield from faults or [ok(f"In {files}, and trusted for every event.")]
    if len(sources) > 1:
        text = f"Registered twice, in {files}, so every call is slower."
        yield warning(text, "Run `remit uninstall --host codex`.")
    for source in sources:
        fallback = fallback_of(entry.command for entry in source.entries)
        if are_outdated(source.entries, entries_for(HOOKS, source.scope, fallback)):
            text = f"The entries in {shown(source.path)} are not the ones that this install writes."
            yield warning(text, source.repair)


def _not_run(
    sources: list[Source], survey: Survey, deadline: float, files: str
) -> Iterator[Finding]:
    loaded = [
        hook
        for hook in survey.hooks
        if is_hook_line(hook.command or "")
        and any(is_same_file(hook.source_path, source.path) for source in sources)
    ]
    if not loaded and survey.is_project_untrusted:
        yield fault(f"Codex does not trust this project, so it ignores {files}.", HOW_TO_TRUST)
    elif not loaded:
        fix = "Mend the other faults. A linked worktree also needs a .codex folder of its own."
        yield fault(f"Codex does not load {files}.", fix)
    else:
        events, repair = defaultdict(list), sources[-1].repair
        for event in HOOKS.events:
            hooks = [hook for hook in loaded if hook.event_name.lower() == event.lower()]
            causes = [_shortfall(one, deadline, repair) for one in hooks] or [("missing", repair)]
            if all(causes) and causes[0]:
                events[causes[0]].append(event)
        for (cause, fix), names in events.items():
            yield fault(f"The hook is {cause}, so Codex skips it for {', '.join(names)}.", fix)


def _shortfall(hook: Hook, deadline: float, repair: str) -> tuple[str, str] | None:
    """Why a loaded handler does not do its job, and the fix."""
    if hook.matcher not in (None, "", "*", ".*"):
        return 'narrowed by a "matcher"', repair
    if hook.is_async or hook.timeout_sec <= deadline:
        return 'cut short by "async" or "timeout"', repair
    if hook.trust_status == "modified":
        return "changed since you trusted it", HOW_TO_TRUST
    if hook.trust_status not in ("trusted", "managed"):
        return "not trusted", HOW_TO_TRUST
    return None if hook.enabled else ("disabled", "Enable it under /hooks in Codex.")
