"""Dates that a sentence gives together: a list of them, or the two ends of a life."""

from itertools import pairwise

from tlink.chronology.dating.anchor import Anchor
from tlink.chronology.dating.period import DAY
from tlink.chronology.dating.wording import WITHIN, marker_of
from tlink.english.syntax import Syntax

_JOINING = frozenset({",", "and", "again", *WITHIN})
_DASHES = frozenset({"-", "–", "—", "--"})
_LIFE = range(10 * 365 * DAY, 115 * 365 * DAY)


def listed_together(syntax: Syntax, anchors: list[Anchor], member: Anchor) -> list[Anchor]:
    """The dates of "in 1990, 1992 and 1995", if the member is in such a list among the anchors."""
    runs = [[anchors[0]]]
    for before, after in pairwise(anchors):
        between = _between(syntax, before, after)
        is_alike = 0.5 < before.period.length / after.period.length < 2
        if between and _JOINING.issuperset(between) and is_alike:
            runs[-1].append(after)
        else:
            runs.append([after])
    run = next((each for each in runs if member in each), [])
    if len(run) < 2 or "and" not in _between(syntax, *run[-2:]) or not run[0].mention:
        return []
    opening = syntax.forms[max(run[0].mention.words.start - 2, 0) : run[0].mention.words.start + 1]
    is_plain = marker_of(syntax, run[0].mention) in ("", "for", "of", *WITHIN)
    return run if is_plain and "between" not in opening else []


def life_span(syntax: Syntax, anchors: list[Anchor]) -> tuple[range, Anchor, Anchor] | None:
    """The name, birth and death in a sentence that opens "Ada Quill (1901 – 1988) was"."""
    if len(anchors) < 2 or "(" not in syntax.forms:
        return None
    birth, death = anchors[:2]
    assert birth.mention is not None and death.mention is not None
    opening, after = syntax.forms.index("("), death.mention.words.stop
    name = range(opening)
    is_name = opening > 0 and all(syntax.tags[word] == "NNP" for word in (0, opening - 1))
    is_bracketed = opening < birth.mention.words.start and ")" in syntax.forms[after : after + 6]
    is_dashed = not _DASHES.isdisjoint(_between(syntax, birth, death))
    is_life = death.period.first - birth.period.first in _LIFE
    # A war, too, "was" from one year to another, but it has an article.
    is_person = is_name and syntax.clauses.isdisjoint(name) and "the" not in syntax.forms[:1]
    return (name, birth, death) if is_person and is_bracketed and is_dashed and is_life else None


def _between(syntax: Syntax, before: Anchor, after: Anchor) -> list[str]:
    assert before.mention is not None and after.mention is not None
    return syntax.forms[before.mention.words.stop : after.mention.words.start]
