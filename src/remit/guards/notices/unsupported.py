"""On a host where no role can be held, Remit enforces nothing, and says so once a session."""

from remit.guards.context import Context


def notices(context: Context) -> list[str]:
    notice = (
        f"{context.host.traits.name} is not supported, because its hooks do not tell a subagent "
        "from main. Remit enforces nothing in this session."
    )
    return [notice] if context.session and context.session.first_time(notice) else []
