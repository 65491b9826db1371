"""Links that a call may make and then follow, before any check can see where they lead."""

from collections.abc import Iterator

from msgspec.structs import replace

from remit.model.effects import Manner, Read, Step, Write

# Whatever else writes may make a link, or copy or unpack one.
_MAKE_NO_LINKS = frozenset({
    "awk", "chmod", "curl", "dd", "find", "mkdir", "mktemp", "rm", "rmdir", "sed", "sort", "split",
    "tee", "touch", "truncate", "uniq", "wget",
})  # fmt: skip


def possible_links(steps: list[Step]) -> Iterator[tuple[Step, Write]]:
    """Each path at or below which a step may leave a link."""
    for step in steps:
        for effect in step.effects:
            if isinstance(effect, Write) and effect.path and may_link(step, effect):
                yield step, replace(effect, path=effect.path.removesuffix("/*"))


def may_link(step: Step, write: Write) -> bool:
    """Whether the step's program may leave a link there, or a folder with files in it."""
    if not step.words or step.sandboxed or write.makes_folder or write not in step.effects:
        return False
    program, *arguments = step.words
    is_plain_copy = program == "cp" and all(word and word[0] != "-" for word in arguments)
    only_removes = program == "git" and arguments[:1] in (["clean"], ["rm"])
    only_edits = write.tree and write.manner == Manner.AMENDS
    return not (is_plain_copy or only_removes or only_edits or program in _MAKE_NO_LINKS)


def uses(steps: list[Step], maker: Step, link: Write) -> Iterator[Write]:
    """The paths that would follow the link if they lay at or below it."""
    names_any_target = any((word or "").rpartition("/")[2] == "ln" for word in maker.words[:1])
    for step in (step for step in steps if not step.sandboxed):
        for effect in step.shell_effects if step is maker else step.all_effects:
            match effect:
                case Read(path) if names_any_target:  # which could be a secret
                    yield Write(path)
                # Making the folder first, or removing the link, does not follow it.
                case Write(str(path)) if path != link.path or (
                    effect.follows_link and not effect.makes_folder
                ):
                    yield Write(path)
