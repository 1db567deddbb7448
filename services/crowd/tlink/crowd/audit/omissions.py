"""Ranks what a corpus leaves unmarked by how likely it is to be a mention.

For events, each word is described by how often the corpus marks words like it: of its lemma, in
its role, in its document and so on. The word's own mark is left out of these rates, so an omission
cannot vouch for itself. A logistic regression learns from the corpus how far to trust each rate.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tlink.crowd.audit.marked import EVENT, TIME, AuditedSentence, Mark
from tlink.crowd.audit.usage import Use, usage
from tlink.document.model import ROOT
from tlink.protocols.audit import Finding
from tlink.runtime.stopping import checkpoint

Floats = NDArray[np.float64]
Codes = NDArray[np.int64]

LIKELY = 0.5
ENOUGH_EVENTS = 2_000
"""A corpus with fewer has too little to say for itself, so the tagger's opinion is heard too."""

_NEVER_EVENTS = {"PUNCT", "DET", "PRON", "CCONJ", "SCONJ", "PART"}
_FUNCTION_WORDS = {"aux", "aux:pass", "cop", "mark", "case", "det", "nmod:poss"}
_PRIOR_USES = 3
_RIDGE = 5.0
_NEWTON_STEPS = 8
# The ways in which words can be alike: within one lemma, and across lemmas.
_NARROW = (
    *("token pos", "lemma pos deprel", "lemma pos document", "lemma before", "lemma after"),
    *("lemma markers", "lemma roles"),
)
_WIDE = (
    *("lemma", "stem pos", "ending pos", "pos document", "pos deprel head"),
    *("pos deprel head-deprel", "pos before", "pos after", "pos roles", "tag markers"),
)


class Omission(NamedTuple):
    """An unmarked span, with the chance that it should be marked."""

    score: float
    use: Use


def omissions(
    sentences: Sequence[AuditedSentence], kind: str, least: float = LIKELY
) -> list[Omission]:
    """The unmarked spans that score at least `least`, best first. None overlaps a mention."""
    if not any(sentence.marks[kind] for sentence in sentences):
        return []
    found = _events(sentences, least) if kind == EVENT else _times(sentences, least)
    return sorted(found, key=lambda omission: -omission.score)


def omission_findings(sentences: Sequence[AuditedSentence]) -> Iterator[Finding]:
    """The likely omissions of events and times, the likeliest first."""
    ranked = [(omission, kind) for kind in (EVENT, TIME) for omission in omissions(sentences, kind)]
    for (score, (sentence, words)), kind in sorted(ranked, key=lambda item: -item[0].score):
        place = sentence.place(words)
        yield Finding("omission", place.text, f"unmarked {kind}", [place], round(score, 4))


def _events(sentences: Sequence[AuditedSentence], least: float) -> Iterator[Omission]:
    checkpoint()
    starts = np.cumsum([0, *(len(sentence.tokens) for sentence in sentences)])

    def flags(marks: Iterable[list[Mark]]) -> NDArray[np.bool_]:
        flagged = np.zeros(starts[-1], bool)
        for start, own in zip(starts.tolist(), marks, strict=False):
            for words, _ in own:
                flagged[start + words.start : start + words.stop] = True
        return flagged

    content = np.array([tag not in _NEVER_EVENTS for s in sentences for tag in s.sentence.upos])
    rows = np.flatnonzero(content & ~flags(sentence.marks[TIME] for sentence in sentences))
    marked = flags(sentence.marks[EVENT] for sentence in sentences)[rows].astype(float)
    if marked.all() or not marked.any():
        return
    columns = _rates(_traits(sentences, starts, rows), marked)
    # With little to learn from, the regression falls back on the lemma's rate and the tagger.
    prior = [0, 0, 1] + [0] * (len(columns) - 2)
    if sum(len(sentence.marks[EVENT]) for sentence in sentences) < ENOUGH_EVENTS:
        columns.append(np.where(flags(s.found[EVENT] for s in sentences)[rows], 0.9, 0.1))
        prior.append(1)
    odds = np.column_stack([np.ones(len(rows)), *(np.log(c / (1 - c)) for c in columns)])
    is_verb = np.array([pos == "VB" for sentence in sentences for pos in sentence.pos])[rows]
    scores = np.zeros(len(rows))
    for group in (is_verb, ~is_verb):
        scores[group] = _regression(odds[group], marked[group], np.array(prior, float))
    chosen = (scores >= least) & (marked == 0)
    for score, place in zip(scores[chosen].tolist(), rows[chosen].tolist(), strict=True):
        index = starts.searchsorted(place, "right") - 1
        word = place - int(starts[index])
        yield Omission(score, Use(sentences[index], range(word, word + 1)))


def _traits(sentences: Sequence[AuditedSentence], starts: Codes, rows: Codes) -> dict[str, Codes]:
    """What the contexts are made of, as numbers, for the words at these places in the corpus."""

    def coded(values: Iterable[Iterable[str]]) -> Codes:
        numbers: dict[str, int] = defaultdict(count().__next__)
        return np.fromiter(map(numbers.__getitem__, chain.from_iterable(values)), np.int64)

    token, lemma = coded(s.tokens for s in sentences), coded(s.lemmas for s in sentences)
    deprel = coded(s.sentence.deprels for s in sentences)
    heads = np.fromiter(chain.from_iterable(s.sentence.heads for s in sentences), np.int64)
    heads = np.where(heads == ROOT, ROOT, heads + np.repeat(starts[:-1], np.diff(starts)))
    below = [_dependents(sentence) for sentence in sentences]
    traits = {
        "token": token,
        "lemma": lemma,
        "deprel": deprel,
        "before": np.roll(token, 1),
        "after": np.roll(token, -1),
        "head": np.where(heads == ROOT, 0, lemma[heads] + 1),
        "head-deprel": np.where(heads == ROOT, 0, deprel[heads] + 1),
        "pos": coded(s.pos for s in sentences),
        "tag": coded(s.sentence.xpos for s in sentences),
        "stem": coded([form[:5] for form in s.lemmas] for s in sentences),
        "ending": coded([form[-3:] for form in s.lemmas] for s in sentences),
        "document": coded([s.document.id] * len(s.pos) for s in sentences),
        "markers": coded(markers for markers, _ in below),
        "roles": coded(roles for _, roles in below),
    }
    return {name: codes[rows] for name, codes in traits.items()}


def _dependents(marked: AuditedSentence) -> tuple[list[str], list[str]]:
    """For each word, the function words below it, and the roles of its other dependents."""
    sentence = marked.sentence
    markers, roles = [""] * len(marked.pos), [""] * len(marked.pos)
    for head, deprel, lemma in zip(sentence.heads, sentence.deprels, marked.lemmas, strict=True):
        if deprel in _FUNCTION_WORDS:
            markers[head] += f"{lemma} "
        elif head != ROOT and deprel != "punct":
            roles[head] += f"{deprel} "
    return markers, roles


def _rates(traits: dict[str, Codes], marked: Floats) -> list[Floats]:
    """How often the other words of each context are marked. Rare contexts lean on wider ones."""

    def rate(context: str, prior: Floats) -> Floats:
        codes = np.zeros(len(marked), np.int64)
        for trait in map(traits.__getitem__, context.split()):
            codes = codes * (trait.max() + 1) + trait
        codes = np.unique(codes, return_inverse=True)[1]
        others, hits = np.bincount(codes)[codes] - 1, np.bincount(codes, marked)[codes] - marked
        return np.asarray((hits + _PRIOR_USES * prior) / (others + _PRIOR_USES))

    role = rate("tag deprel", marked.mean())
    lemma = rate("lemma pos", role)
    return [role, lemma, *(rate(c, lemma) for c in _NARROW), *(rate(c, role) for c in _WIDE)]


def _regression(odds: Floats, marked: Floats, prior: Floats) -> Floats:
    """A logistic regression's probabilities, by Newton's method. Weights shrink to `prior`."""
    weights = np.zeros(odds.shape[1])
    for _ in range(_NEWTON_STEPS):
        likely = _sigmoid(odds @ weights)
        curvature = (odds.T * (likely * (1 - likely))) @ odds + _RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(
            curvature, odds.T @ (marked - likely) - _RIDGE * (weights - prior)
        )
    return _sigmoid(odds @ weights)


def _sigmoid(odds: Floats) -> Floats:
    return np.asarray((1 + np.tanh(odds / 2)) / 2)


def _times(sentences: Sequence[AuditedSentence], least: float) -> Iterator[Omission]:
    """The rate at which the same words are a time elsewhere, leaning on the tagger's opinion."""
    counts: dict[AuditedSentence, dict[range, tuple[int, int]]] = defaultdict(dict)
    for uses in usage(sentences, TIME, lemmas=False).values():
        for sentence, words in uses.unmarked:
            counts[sentence][words] = (len(uses.marked), uses.total - 1)
    for sentence in sentences:
        found, scored = {mark.words for mark in sentence.found[TIME]}, []
        for words in found | counts[sentence].keys():
            hits, others = counts[sentence].get(words, (0, 0))
            prior = 0.7 if words in found else 0.1
            scored.append(((hits + _PRIOR_USES * prior) / (others + _PRIOR_USES), words))
        taken = sentence.covered(EVENT, TIME)
        for score, words in sorted(scored, key=lambda s: (-s[0], -len(s[1]), s[1].start)):
            if score >= least and taken.isdisjoint(words):
                taken.update(words)
                yield Omission(score, Use(sentence, words))
