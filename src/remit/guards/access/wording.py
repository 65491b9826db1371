"""An objection, worded as a denial."""

from enum import Enum

from remit.base.text import clip, printable, quoted
from remit.guards.access.rule import Objection
from remit.guards.origins import cite, cite_origin
from remit.model import effects
from remit.model.denials import Denial
from remit.model.effects import Effect, Step, Write
from remit.model.events import ToolCall
from remit.model.locations import Locations
from remit.model.roles import ACCESS_KEYS, Role


def denial(
    objection: Objection,
    call: ToolCall,
    hand_over: str,
    where: Locations,
    host_name: str,
    scratch: str,
) -> Denial:
    return Denial(
        rule=objection.rule,
        part=_part(objection, call),
        deed=_deed(objection, where),
        origin=_origin(objection, where, host_name),
        advice=_better_spelling(objection) or _next_step(objection, hand_over, where, scratch),
        role=objection.role,
        step=objection.step,
        effect=objection.effect,
        entry=objection.entry,
    )


class Taker(Enum):
    """Who could make a call that its caller may not."""

    MAIN = "main can {}"
    SUBAGENT = "main can have another agent {}"
    MAIN_IF_ALLOWED = "main can {}, if the user agrees"
    USER = "the user can {}, as main may not"


def hand_over(role: Role, taker: Taker, steps: list[Step], spawn_tool: str) -> str:
    if role.is_main:
        delegate = f"delegate it to a subagent that may do it, using the {spawn_tool} tool"
        return (
            delegate if taker is Taker.SUBAGENT else "ask the user, as no subagent may do it either"
        )
    found = [effect for step in steps for effect in step.all_effects]
    if _only_fetches(found):
        return f"name what you needed in your report so that {taker.value.format('fetch it')}"
    if _only_edits(found):
        return f"describe the exact change in your report so that {taker.value.format('apply it')}"
    return f"name the call and its purpose in your report so that {taker.value.format('make it')}"


def describe(effect: Effect, where: Locations) -> str:
    """What an effect does, as the rest of a sentence."""
    match effect:
        case effects.Read(path) | effects.Write(str(path)):
            verb = "writes" if isinstance(effect, Write) else "reads"
            return (
                f"{verb} {quoted(where.shown(path), 200)}" + " and what is below it" * effect.tree
            )
        case effects.Write():
            return "writes to a path that cannot be known"
        case effects.ChangesSource(path):
            return f"changes {quoted(path, 200) if path else 'source files'} through the forge"
        case effects.Git(level, in_scratch):
            in_temp = f', or "{in_scratch}" in the temp folder' if in_scratch else ""
            return f'needs git = "{level}"{in_temp}'
        case effects.Remote("local"):
            return "changes a service on this machine"
        case effects.Remote(level):
            return f"{'changes' if level == 'write' else 'reads'} something remote"
        case effects.StartsAgent(agent_type):
            return f"starts a {quoted(agent_type, 200)} agent"
        case effects.ShowsEnvironment(variable):
            return f"shows {quoted(variable, 200) if variable else 'the environment'}"
        case effects.Unproven(reason) | effects.Forbidden(reason) | effects.Destructive(reason):
            return clip(printable(reason), 400).rstrip(".")
        case effects.EntersSandbox(str(role)):
            return f"runs a program in the sandbox as {quoted(role, 200)}"
    return "runs a program in the sandbox"


def _only_fetches(found: list[Effect]) -> bool:
    return any(isinstance(effect, effects.Remote) for effect in found) and all(
        isinstance(effect, effects.Read)
        or (isinstance(effect, effects.Git | effects.Remote) and effect.level in ("read", "commit"))
        for effect in found
    )


def _only_edits(found: list[Effect]) -> bool:
    changes = [effect for effect in found if not isinstance(effect, effects.Read)]
    return bool(changes) and all(isinstance(one, Write | effects.ChangesSource) for one in changes)


def _part(objection: Objection, call: ToolCall) -> str:
    step, effect, command = objection.step, objection.effect, call.command
    if command is None or step is None:
        return f"The tool {quoted(call.tool)}"
    whole = command[slice(*step.span)].strip()
    word = command[slice(*effect.span)].strip() if effect else ""
    if word and isinstance(effect, effects.Unproven | effects.Forbidden):  # it names that word
        return quoted(word) + (f" in {quoted(whole)}" if whole not in ("", word) else "")
    return quoted(whole or word or command)


def _deed(objection: Objection, where: Locations) -> str:
    if objection.effect is None:
        return "is on a deny list"
    if objection.rule == "protected":
        return f"would change {quoted(where.shown(str(objection.entry)), 200)}"
    if objection.rule == "secrets" and isinstance(objection.effect, Write):
        return describe(objection.effect, where) + ", a copy of a secret that could then be read"
    if _is_not_kept(objection):
        return describe(objection.effect, where) + ", which no `--write` keeps"
    return describe(objection.effect, where)


def _has_unknown_names(path: str, objection: Objection) -> bool:
    """As when an archive is unpacked in a folder that is not itself protected."""
    return path.endswith("/*") and "*" not in str(objection.entry)


def _is_not_kept(objection: Objection) -> bool:
    return objection.rule == "write" and objection.step is not None and objection.step.sandboxed


def _origin(objection: Objection, where: Locations, host_name: str) -> str:
    role, entry = objection.role, objection.entry
    match objection.rule:
        case "protected":
            return (
                f"no restricted role may change Remit's, {host_name}'s or git's own configuration"
            )
        case "forbidden":
            return f"no restricted role may run that ({_why_restricted(role, where)})"
        case "permissions":
            return f"{entry} in {host_name}'s settings, which also holds inside the sandbox"
        case "secrets" if entry is None:
            entry = next(pattern for pattern in role.secrets if not pattern.startswith("!"))
    return cite(role, objection.rule, where, entry)


def _why_restricted(role: Role, where: Locations) -> str:
    for key, origin in role.origins.items() if role.access == "full" else ():
        if origin.key in (*ACCESS_KEYS, "destructive", "deny_commands", "deny_tools", "secrets"):
            return cite_origin(origin, where, is_entry=isinstance(key, tuple))
    return cite(role, "access", where)


def _better_spelling(objection: Objection) -> str:
    role, effect = objection.role, objection.effect
    # A git form's advice is a milder form, which is no help to a role that may not do that either.
    leads_to_reading = isinstance(effect, effects.Git) and effect.level == "commit"
    may_only_read = role.git == "read" or not role.write
    is_futile = objection.rule == "git" and may_only_read and not leads_to_reading
    return effect.advice if effect and objection.rule != "secrets" and not is_futile else ""


def _next_step(objection: Objection, hand_over: str, where: Locations, scratch: str) -> str:
    """`scratch` is the folder in which the role may make files."""
    role, effect = objection.role, objection.effect
    words = objection.step.words if objection.step else []
    match objection.rule, effect:
        case "secrets", Write():
            return "Name only the files and folders that you need, and leave that one where it is."
        case "secrets", _:
            return "Go on without it, and name what you needed instead of reading it another way."
        case "forbidden", effects.EntersSandbox():
            own = "main" if role.is_main else role.name
            return f"Give `--as` only your own role, {quoted(own or '')}, at the project's root."
        case "forbidden", _:
            return "Say the same with plainer commands, or leave it to the user."
        case "spawn", _ if not role.is_main:
            return "Do the work yourself, or say in your report which agent main should start."
        case "deny_commands", _ if None in words:
            return f"Spell out each word, so that it can be ruled out, or {hand_over}."
        case "protected", Write(str(path)) if _has_unknown_names(path, objection):
            return (
                f"Put the files in the temp folder, and copy them in a second call, or {hand_over}."
            )
        case "protected", Write(tree=True):
            return f"Start from a narrower folder, or {hand_over}."
        case "write", _ if role.is_main and {"--ours", "--theirs"} & set(words):
            return (
                "To end the conflict, have a subagent edit the files in this checkout, then "
                "`git add` them and `--continue`; or back out, as with `git merge --abort`."
            )
        case "write", _ if _is_not_kept(objection):
            return f"Keep to the `--write` paths, add one that your role may write, or {hand_over}."
        case "write", Write(str(path)) if scratch and where.shown(path).startswith(
            ("/tmp/", "/var/tmp/", scratch + "/")
        ):
            return (
                f"For scratch data, spell out a new name directly in {printable(scratch)}; "
                f"otherwise {hand_over}."
            )
        case "write", _ if role.has_write_paths:
            paths = (
                "the project"
                if role.write == ["**"]
                else clip(printable(", ".join(role.write)), 200)
            )
            return f"Keep to {paths}, spelling each path out, or {hand_over}."
    return f"Do not try another way: {hand_over}."
