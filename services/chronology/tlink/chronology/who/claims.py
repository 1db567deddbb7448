"""Who says so: "police say", "the complaint alleges", "according to the pilot"."""

from typing import NamedTuple

from tlink.chronology.spelling import spell
from tlink.chronology.status import Statuses
from tlink.chronology.who.cast import Cast, is_passive, listed, subject_of
from tlink.document.model import ROOT, Status
from tlink.document.pairs import lineage
from tlink.english.names import BODIES, plain_words
from tlink.english.syntax import Syntax

_SAYING = frozenset(
    """say tell announce report confirm add note state write explain reveal disclose admit
    acknowledge concede recall testify inform mention declare reply comment claim allege insist
    argue contend assert maintain aver swear complain deny estimate warn indicate advise""".split()
)
_FINDING = frozenset({"find", "conclude", "determine", "hold", "rule", "show", "suggest"})
"""These have a source only in an authority or a record: not in "he found that it was shut"."""
_AUTHORITIES = frozenset(
    """court judge jury magistrate tribunal board commission panel investigation investigator
    inquiry report record study audit review analysis test examination evidence data document
    log""".split()
)
_OF_A_DEED = {"accuse": "of", "charge": "with", "claim": "to", "deny": "", "admit": ""}
"""Verbs that make a claim of a clause with no tense, and the word before it: "accused of lying"."""
_CLAIMS = frozenset({"claim", "allegation", "assertion", "contention", "testimony", "statement"})
_CUES = frozenset({*_SAYING, *_FINDING, *_OF_A_DEED, *_CLAIMS})
_NO_SOURCES = frozenset(
    "plan schedule term rule law procedure formula need size method protocol criterion".split()
)
_NOBODY = frozenset({"i", "we", "me", "us", "my", "our", "this", "that", "which", "one", "you"})
_AS_OBJECT = {"he": "him", "she": "her", "they": "them", "his": "him", "their": "them"}
_IN_A_SOURCE = frozenset(
    {"det", "amod", "compound", "flat", "nummod", "nmod", "case", "conj", "cc", "obl"}
)
_MOST_WORDS = 10


class Claim(NamedTuple):
    """The word that heads the source, and the word that makes it one: "said", "according"."""

    source: int
    cue: str


def claim_of(syntax: Syntax, statuses: Statuses, word: int) -> Claim | None:
    """The nearest source of what the word tells. None if the writer tells it."""
    if _CUES.isdisjoint(syntax.lemmas) and "according to" not in syntax.markers:
        return None
    said = syntax.below(word, "ccomp")
    if (said and _is_reported(syntax, said[0])) or _is_aside(syntax, word):
        source = _speaker(syntax, statuses, word)
        return None if source is None else _claim(syntax, source, syntax.sentence.words[word])
    for clause in lineage(syntax.heads, word):
        for child in syntax.below(clause, "obl", "advcl", "nmod"):
            if syntax.markers[child] == "according to" and syntax.lemmas[child] not in _NO_SOURCES:
                return _claim(syntax, _author_of(syntax, child), "according")
        verbs = [each for each in syntax.below(clause, "parataxis") if _is_aside(syntax, each)]
        if syntax.heads[clause] != ROOT and _is_reported(syntax, clause):
            verbs.append(syntax.heads[clause])
        for verb in verbs:
            if (source := _speaker(syntax, statuses, verb)) is not None:
                return _claim(syntax, source, syntax.sentence.words[verb])
    return None


def source_name(cast: Cast, source: int) -> str:
    """The source's name where it is known, and else its own words."""
    syntax = cast.syntax
    entities = list(cast.all_at(source))
    is_whole = len(entities) > len(syntax.below(source, "conj"))
    if is_whole and (entities[0].is_named or syntax.sentence.upos[source] == "PRON"):
        return listed(entities)
    words = [source]
    for each in words:
        words += (w for w in syntax.children[each] if syntax.relations[w] in _IN_A_SOURCE)
    own_marker = {w for case in syntax.below(source, "case") for w in syntax.subtree(case)}
    kept = set(words) - own_marker
    if len(kept) > _MOST_WORDS:
        kept = {word for word in kept if word <= source}
    name, first = spell(syntax, kept).removesuffix("?"), min(kept)
    if name.lower() in _AS_OBJECT:
        return _AS_OBJECT[name.lower()]
    is_proper = syntax.tags[first].startswith("NNP") or (
        not name[1:2].islower() and name[1:2] != " "
    )
    return name if is_proper else name[:1].lower() + name[1:]


def with_source(phrase: str, syntax: Syntax, claim: Claim, name: str) -> str:
    """The phrase, ending in "according to" the source unless it already tells who says so."""
    lower = phrase.lower()
    if claim.cue.lower() in lower and syntax.sentence.words[claim.source].lower() in lower:
        return phrase
    joint = " " if phrase.endswith(("?", "…", ",")) else ", "
    has_article = "the" in syntax.forms_below(claim.source, "det") and name[:4].lower() != "the "
    article = "the " * (has_article and not BODIES.isdisjoint(plain_words(name)))
    return f"{phrase}{joint}according to {article}{name}"


def _claim(syntax: Syntax, source: int, cue: str) -> Claim | None:
    return None if syntax.forms[source] in _NOBODY else Claim(source, cue)


def _author_of(syntax: Syntax, source: int) -> int:
    """ "Lee" in "the facts alleged by Lee"; or else the source itself."""
    verbs = (verb for verb in syntax.below(source, "acl") if syntax.lemmas[verb] in _SAYING)
    agents = (w for verb in verbs for w in syntax.below(verb, "obl") if syntax.markers[w] == "by")
    return next(agents, source)


def _is_aside(syntax: Syntax, verb: int) -> bool:
    return syntax.lemmas[verb] in _SAYING and syntax.is_attribution(verb)


def _is_reported(syntax: Syntax, clause: int) -> bool:
    lemma, relation = syntax.lemmas[syntax.heads[clause]], syntax.relations[clause]
    if relation == "ccomp":
        return lemma in _SAYING or lemma in _FINDING
    if relation == "acl":
        return lemma in _CLAIMS and syntax.markers[clause] == "that"
    return relation in ("xcomp", "advcl") and _OF_A_DEED.get(lemma) == syntax.markers[clause]


def _speaker(syntax: Syntax, statuses: Statuses, verb: int) -> int | None:
    """None where nothing was in fact said: "did not say", "must show"."""
    if statuses.of(verb) not in (Status.FACT, Status.ALLEGED):
        return None
    if syntax.tags[verb].startswith("NN") or is_passive(syntax, verb):
        below = syntax.below(verb, "obl", "nmod")
        owners = (w for w in below if syntax.markers[w] == "by" or syntax.deprels[w] == "nmod:poss")
        return next(owners, None)
    subject = subject_of(syntax, verb)
    if subject is None or syntax.lemmas[verb] in _SAYING:
        return subject
    return subject if syntax.lemmas[subject].lower() in _AUTHORITIES else None
