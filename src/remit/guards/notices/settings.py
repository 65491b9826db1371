"""A live change of settings that would switch the hook off.

The host shows no notice at that event, and afterwards there is no hook to give one. So the change
is held back until the user has been told, and from then on the settings are theirs again.
"""

from contextlib import suppress

from msgspec import Struct

from remit.base.text import printable
from remit.guards.context import Context
from remit.ledger import project
from remit.ledger.notes import Note
from remit.ledger.session import file_name
from remit.model.denials import Denial
from remit.model.events import Event, SessionStarted, SettingsChanged
from remit.model.verdicts import Verdict


class _Loss(Struct):
    is_held: bool = False
    is_known: bool = False  # the user was told, or the hook is registered in a way that is not seen
    was_withheld: bool = False  # so the client still has the settings from before


def hold_change(event: SettingsChanged, verdict: Verdict, context: Context) -> None:
    if not context.enforced_session:
        return
    finding = None if _is_uninstalled(context) else context.host.wiring.loss()
    with _note(event, context).editing() as loss:
        loss.is_known = loss.is_known and bool(finding)
        loss.was_withheld = loss.is_held = bool(finding) and not loss.is_known
    if finding and loss.is_held:
        deed = "would switch Remit off, so it is held back"
        verdict.objection = Denial(
            rule="settings", part="A change of settings", deed=deed, advice=str(finding)
        )


def only_lingers(event: Event, context: Context) -> bool:
    """Whether the policy went with the hook, as on a branch without Remit.

    The defaults would then make workers read-only, which nobody has asked for.
    """
    if context.policy.all_layers or not context.session or isinstance(event, SettingsChanged):
        return False
    with suppress(OSError):  # the defaults then hold
        return _note(event, context).read().was_withheld and bool(context.host.wiring.loss())
    return False


def tell_of_change(event: Event, context: Context) -> list[str]:
    note = _note(event, context)
    if not (isinstance(event, SessionStarted) or note.read().is_held):
        return []
    finding = context.host.wiring.loss()  # it may have been undone since
    with note.editing() as loss:
        was_held, loss.is_held, loss.is_known = loss.is_held, False, bool(finding)
    if not (finding and was_held) or _is_uninstalled(context):
        return []
    cause = printable(str(finding))
    if only_lingers(event, context):
        return [f"The settings changed and the policy is gone, so Remit is off. {cause}"]
    return [
        f"The settings changed, and would switch Remit off. {cause} "
        "The change is held back until the next one, or a new session."
    ]


def _is_uninstalled(context: Context) -> bool:
    return any(
        map(project.was_just_uninstalled, (context.locations.root, context.locations.config))
    )


def _note(event: Event, context: Context) -> Note[_Loss]:
    """Of the client, whose settings outlast a session that is cleared."""
    client = str(context.host.shells.client_process or event.session_id)
    return Note(project.notes(context.locations.launch), "loss", _Loss, f"loss-{file_name(client)}")
