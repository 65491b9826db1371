"""The words which show whether a report claims that a path exists. They are English only.

A line number is such a claim in itself. A path without one may be mentioned for any reason, so it
needs words that make the claim. A false alarm costs an extra turn, so the excuses are generous.
"""

import re
from functools import partial


def _any_of(phrases: str) -> str:
    """Patterns separated by commas, as whole words."""
    choices = "|".join(" ".join(phrase.split()) for phrase in phrases.split(","))
    return rf"(?<![\w-])(?:{choices})(?!\w)"


# Compiled on first use: most processes check no report, and these patterns are large.
_search = partial(re.search, flags=re.IGNORECASE)
_match = partial(re.match, flags=re.IGNORECASE)


_ELSEWHERE = _any_of(r"""
    upstream, third-party, stdlib, standard library, sdist, tarball, (?:container|docker) image,
    their (?:code\w*|repo\w*|source|implementation|version), their(?= `?_),
    (?:library|package|framework|crate|gem|dependency|SDK)(?:'s| source| itself| code),
    (?:in|inside|from|of) the (?:\S+ )?(?:library|framework|crate|gem|SDK), the \S+ repo(?:sitory)?,
    (?:other|another|separate|sibling|external) (?:\S+ )?(?:repo\w*|project|service), on GitHub,
    github\.com, \d+\.\d+\.(?:\d+|x), (?-i:v)\d+\.\d+,
    (?-i:In (?:[A-Z][\w.]*|_+) (?:\d|the|it|this)\w*), stack ?trace, traceback, backtrace,
    (?:on|in|from) (?:the )?\S+ branch, on branch, (?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7}[0-9a-f]*,
    HEAD[~^]\d*, origin/\w+, git (?:log|show|history), (?-i:PR) ?#?\d+, hypothetical\w*
""")
_GONE = _any_of(r"""
    deleted, removed, dropped, renamed, moved, relocated, merged, folded, consolidated, absorbed,
    inlined, gone, replaced, superseded, no longer, any ?more, used to (?:be|live|exist|hold|have),
    former(?:ly)?, previous(?:ly)?, originally, old, (?:was|were) (?:at|in|on), stale, outdated,
    out of date, dangling, (?:broken|dead) (?:link|reference|import)s?, cleaned (?:\w+ )?up,
    removals?, renames, before (?:the|my|this) (?:refactor\w*|change|edit|split|rewrite), reverted,
    deletions?, split (?:up|into),
    (?:not|\w+n't|never|nor|neither) (?:\w+ )?(?:\w+ )?(?:exists?|existed|there|present|on disk),
    (?:not|\w+n't|cannot|unable to|failed to) (?:be )?(?:find|found|locate|located|open|see),
    (?:not|\w+n't|never) (?:yet |been )?(?:created|written|committed|checked in|generated),
    (?:not|\w+n't) (?:in|part of) (?:the|this), no such, non-?existent, absent, ENOENT, nowhere,
    neither, none of, only (?:has )?\d+ lines, (?:is|has) only \d+, typo, git-?ignored,
    (?:past|beyond) the end, (?:is|are) wrong about, there is no(?= `?$),
    missing(?=\s*(?:$|[.:)|*\u2014\x2c]|(?:from|files?|in|so|and|but|too|entirely)\b))
""")
_NOT_YET_BEFORE = _any_of(r"""
    creat(?:e|es|ing), add(?:ing)?, introduc(?:e|ing), new, propos\w+, suggest\w*, recommend\w*,
    consider, should, would, could, might, may, can(?! (?:be )?(?:find|found|see|seen)\b), will,
    worth, an?(?= `?$), \w+'ll, \w+'d, shall, needs?, wants?, plan(?:ned)?, todo, mov(?:e|ing),
    renam(?:e|ing), extract(?:ing)?, split(?:ting)?, put(?:ting)?, place, home, belongs?, goes, go,
    delete, remove, writ(?:e|es|ing), written, sav(?:e|es|ed|ing), generat\w+, emits?, outputs?,
    produces?, builds?, compiles?, cop(?:y|ies), scaffold\w*, if, created, added, unless, whether,
    optional\w*, expect\w*, looks? for, looked for, searched, checked for, tried, falls? back,
    defaults? to, no, not, none, without, lacks?, missing, instead of, rather than, mentions?,
    mentioned, refers?, references?, imports?, links?, points? (?:to|at), describes, declares,
    asked, says?, named, called(?! from| by| in), temporary, scratch, throwaway, example,
    for instance, e\.g, such as, like, next steps?, follow-ups?, future, option \w, alternative\w*,
    convention\w*, typically, usually, normally, ideally, denied, blocked
""")
_NOT_YET_AFTER = _any_of(r"""
    new(?: file| module)?(?=\s*(?:[)|:\]]|$)), create, to be \w+, propos\w+, would,
    will (?:be|hold|contain|have|own|cover|export|define), could, at some point, later, planned,
    (?:should|must|can|needs? to) be (?:created|added|written), or similar, optional,
    (?:is|are|gets?) (?:generated|created|written|needed|required|produced),
    (?:was|were) (?:denied|blocked), if (?:it |one )?(?:exists|present), at (?:run|build) ?time,
    (?<=\| )(?:no|none|add|todo)(?= \|)
""")
_NOT_YET_HEADING = _any_of(r"""
    propos\w+, suggest\w*, recommend\w*, plan(?:ned)?, to (?:create|add|write|delete|remove), new,
    next steps?, follow-ups?, future, todo, missing, gaps?, options?, target, after, steps?, would,
    \w+'d, should, could, will, layout, design, outputs?, generated, phase \w+, looked for,
    searched, tried, create, add, lacks?, no, not, needs?, needed
""")
_LOOKED_AT = _any_of(r"""
    see, look(?:ed)? at, read, checked, reviewed, inspected, examined, opened, found, verified,
    confirmed, traced, updated, edited, modified, changed, fixed, patched, created, added, wrote,
    implemented, according to, per, cites?
""")
_IS_THERE = _any_of(r"""
    is, are, was, were, \w+(?<=t)'s, lives?, lies?, sits?, resides?, happens?, occurs?, starts?,
    comes?, originates?, defined, declared, located, bugs?, issues?, problems?, cause, logic
""")
_DOES = _any_of(r"""
    is, was, has, does, defines, declares, contains, provides, implements, handles, exports,
    imports, uses, calls, reads, sets, shows, says, confirms, validates, checks, returns, parses,
    covers?, already
""")
_LISTS_FILES = _any_of(r"""
    files?, paths?, locations?, sources?, evidence, references?, findings?, changes, changed,
    modified
""")
_LINKING = _any_of(r"""
    which, that, this, it, they, those, these, the, file, files, path, lines?, project, but,
    however, is, are, was, were, has, have, had, been, does, do, did, now, since, also, I, we, can,
    could, later, already, itself, actually, just, there, though
""")

# A finding at a line often says that something else is deleted or missing, so there the words must
# be about the path: "I removed the check at X", "X, which no longer exists".
_WENT_BEFORE = rf"(?<!\bis )(?<!\bare )(?<!gets ){_GONE}(?:\W+\w+){{0,6}}\W*$"
_WENT_AFTER = rf"\W*(?:{_LINKING}\W+)*{_GONE}"
_BECOMES = r"[`*\s]*(?:(?:→|->|=>)[`*\s]*_|\|? ?[❌✗✘])"
_TO_BE_APPENDED = r"\b(?:append|insert|add)(?:ing)?\b[^(]* (?:at|after|as) [`*]*$"
_OWNER = (
    r"(?<![\w.-])(?<!the )(?!(?:it|[tw]hat|t?here|let|today|_+)`?')[\w.-]+`?'s (?:\w+ ){0,2}[(`]*$"
)
_PROPOSES = _any_of(
    r"propos\w+, suggest\w*, recommend\w*, (?:I|we)(?:'d| would), plan, new (?:\w+ )?files?"
)
_CLAIMS_TO_HAVE_MADE = r"(?<!\bbe )(?<!\bis )(?<!\bare )(?<!gets )\b(?:created|added|wrote)\b"

_CLAIM_BEFORE = (
    rf"(?:{_LOOKED_AT}(?:\W+\w+){{0,8}}|{_IS_THERE}(?:\W+\w+){{0,4}} (?:in|at|by|from|inside)"
    rf"(?:\W+_+\W+and)?|{_LISTS_FILES}\**:)\W*$"
)
_CLAIM_AFTER = rf"[`*]* {_DOES}"
_IS_LIST_OF_FILES = rf"{_LISTS_FILES}|{_LOOKED_AT}"


def is_claimed(lead_in: str, before: str, after: str) -> bool:
    """Whether a path without a line is spoken of as being there."""
    is_item = not any(char.isalpha() for char in before)
    return bool(
        _search(_CLAIM_BEFORE, before)
        or _match(_CLAIM_AFTER, after)
        or (is_item and _search(_IS_LIST_OF_FILES, lead_in))
    )


def is_proposal(clause: str) -> bool:
    return bool(_search(_PROPOSES, clause))


def is_excused(lead_in: str, before: str, after: str, following: str, has_line: bool) -> bool:
    """Whether a path is proposed, gone, missing or someone else's.

    `before` and `after` are the rest of its clause, and `following` is the next one. `lead_in`
    holds the headings above it, and the line that opens its list.
    """
    if _search(_OWNER, before) or _search(_ELSEWHERE, f"{lead_in}\n{before}_{after}"):
        return True
    if _search(_GONE, lead_in) or _match(_WENT_AFTER, following):
        return True
    if has_line:
        went = _search(_WENT_BEFORE, before) or _match(_WENT_AFTER, after)
        return bool(went or _search(_TO_BE_APPENDED, before))
    if _search(_GONE, before) or _search(_GONE, after) or _match(_BECOMES, after):
        return True
    if _search(_CLAIMS_TO_HAVE_MADE, f"{lead_in}\n{before}"):
        return False
    return bool(
        _search(_NOT_YET_BEFORE, before)
        or _search(_NOT_YET_AFTER, after)
        or _search(_NOT_YET_HEADING, lead_in)
    )
