"""What an agent is told at a limit, a budget or the backstop."""

from remit.base.text import quoted
from remit.guards.spend.counters import PER_PROMPT
from remit.guards.spend.limit_rule import Limit
from remit.model.denials import Denial


def warning(limit: Limit) -> str:
    return (
        f"[remit] This agent is near {limit.rule}: {_state(limit)}. At the limit your working "
        "calls are denied, so finish up and report."
    )


def report_now(limit: Limit) -> Denial:
    return Denial(
        rule=limit.rule,
        part="This agent",
        deed=f"is at its limit: {_state(limit)}",
        origin=limit.origin,
        advice="Make no more working calls, and report now: say what you found, and what is left "
        "undone. If you go on, you are ended.",
    )


def went_on(limit: Limit) -> Denial:
    cause = f"it went on after it was told to report, as {_state(limit)}"
    return _stop(limit.rule, cause, limit.origin, _finish_or_ask(limit.rule))


def started_past_budget(rule: str, origin: str) -> Denial:
    return _stop(rule, f"it started after {_budget(rule)} was spent", origin, _finish_or_ask(rule))


def above_ceiling(axis: str, value: str, origin: str, highest: str, obstacle: str) -> Denial:
    advice = (
        f"Tell the user that {obstacle}."
        if obstacle
        else f'Start the work again with {axis}: "{highest}" or lower. If it had that, '
        "tell the user that the host's settings overrule it."
    )
    cause = f"it runs with {axis} {quoted(value)}, above its ceiling"
    return _stop(f"max_{axis}", cause, origin, advice)


def _stop(rule: str, cause: str, origin: str, advice: str) -> Denial:
    part = "This agent is stopped:"
    return Denial(rule=rule, part=part, deed=cause, origin=origin, advice=advice, ends_agent=True)


def no_dollars_left(limit: Limit) -> Denial:
    return _no_more_agents(limit.rule, _state(limit), limit.origin)


def no_place_left(rule: str, origin: str) -> Denial:
    return _no_more_agents(rule, f"{_budget(rule)} is spent", origin)


def _no_more_agents(rule: str, cause: str, origin: str) -> Denial:
    part = "No more agents may start:"
    return Denial(rule=rule, part=part, deed=cause, origin=origin, advice=_finish_or_ask(rule))


def _finish_or_ask(rule: str) -> str:
    more = "for a new prompt or a higher budget" if rule == PER_PROMPT else "to raise the limit"
    return f"Finish with what you have, or ask the user {more}."


def _budget(rule: str) -> str:
    return f"the budget of this {'prompt' if rule == PER_PROMPT else 'session'}"


def _state(limit: Limit) -> str:
    if limit.rule == "max_calls":
        return f"{min(limit.used + 1, limit.most):.0f} of its {limit.most:.0f} tool calls are used"
    whose = "its" if limit.rule == "max_dollars" else "all subagents'"
    return f"${limit.used:.2f} of {whose} ${limit.most:.2f} is spent"
