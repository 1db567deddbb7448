"""Tells the names in a cited case from those of the people whom a text is about."""

import re
from collections.abc import Sequence

from tlink.parser.entities.mentions import NAME, EntityMention

_VERSUS_BEFORE = re.compile(r"(?:\b(?:vs?\.?|[Ii]n re|[Ee]x parte|[Mm]atter of)|\bex rel\.)\s+$")
# "Smith v. Jones", "Smith, 12 F.3d at 14" and "Smith, supra".
_CASE_AFTER = re.compile(
    r"\.?,?\s+vs?\.?\s"
    r"|\.?,\s+(?:\d{1,4}\s+[A-Z][\w.]*(?:\s[A-Z][\w.]*)?\s+(?:at\s+)?\d|supra\b)"
)
_OF_A_CITED_CASE = frozenset({"in", "see", "under", "citing", "quoting"})
_NEAR = 40


def cited_names(text: str, mentions: Sequence[EntityMention]) -> set[EntityMention]:
    """The mentions that name a case: "Smith v. Jones, 12 F.3d 10", and then "in Smith"."""
    names = [mention for mention in mentions if mention.form is NAME]
    cited = {name for name in names if _is_cited(text, name)}
    if not cited:
        return cited
    cases = {name.text.split()[0].rstrip(",") for name in cited}
    courts = {f"{case} Court" for case in cases}
    short = (n for n in names if n.text in courts or (n.text in cases and _means_a_case(n)))
    return cited.union(short)


def _is_cited(text: str, name: EntityMention) -> bool:
    if _CASE_AFTER.match(text, name.end):
        return True
    before = name.word_before().rstrip(".")
    is_likely = before in ("v", "vs", "re", "parte", "of", "rel", "")
    return is_likely and bool(_VERSUS_BEFORE.search(text, max(name.start - _NEAR, 0), name.start))


def _means_a_case(name: EntityMention) -> bool:
    after = name.sentence.words[name.words.stop : name.words.stop + 1]
    return name.word_before() in _OF_A_CITED_CASE or after in (["court"], ["case"], ["decision"])
