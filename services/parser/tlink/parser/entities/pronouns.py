"""Resolves "he", "she", "it" and "they", where one reading is much likelier than all the others."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tlink.parser.entities.antecedents import (
    CLASSES,
    HE,
    IT,
    SHE,
    THEY,
    Antecedents,
    antecedents_of,
)
from tlink.parser.entities.mentions import EntityMention, Referent
from tlink.parser.entities.weights import ORGANISATION, PERSON, EntityWeights

_NEEDED = {HE: 0.85, SHE: 0.85, IT: 0.85, THEY: 0.92}
"""A pronoun is resolved if one referent has this chance. Chosen on GUM's training and dev files."""
_SETTLED = 0.9
"""From this chance on, later pronouns take a reading as certain, or a long chain would fade."""
_SHARPNESS = 1.5
"""Doubt would otherwise pile up along a chain, whose pronouns mostly stand or fall together."""
_NEGLIGIBLE = 0.005
_ROWS_AT_ONCE = 4096

Chances = dict[Referent | None, float]


class Resolution(NamedTuple):
    """A pronoun's likeliest referent, and the chance that it is right."""

    pronoun: EntityMention
    referent: Referent | None
    chance: float


def resolve_pronouns(text: str, mentions: Sequence[EntityMention], weights: EntityWeights) -> None:
    """Gives a referent to each third-person pronoun that is sure."""
    for pronoun, referent, chance in resolutions(antecedents_of(text, mentions), weights):
        if (
            referent
            and chance >= _NEEDED[CLASSES[pronoun.text]]
            and _may_stand_for(pronoun, referent)
        ):
            pronoun.referent = referent


def resolutions(candidates: Antecedents, weights: EntityWeights) -> Iterator[Resolution]:
    """Each pronoun's likeliest referent, summed over all the mentions that lead back to it."""
    mentions, features = candidates.mentions, candidates.features
    if not len(features):
        return
    parts = range(0, len(features), _ROWS_AT_ONCE)
    scores = [weights.antecedent_scores(features[at : at + _ROWS_AT_ONCE]) for at in parts]
    options = _likely_options(candidates, np.exp(np.concatenate(scores).astype(np.float64)))
    known: dict[EntityMention, Chances] = {}
    sexes: dict[Referent | None, int] = {}
    for place, odds in options.items():
        pronoun = mentions[place]
        chances: Chances = defaultdict(float)
        kind = CLASSES[pronoun.text]
        for option, share in odds:
            earlier = mentions[option]
            earlier = earlier.beside or earlier
            behind: Chances = {None: 1} if option == place else known.get(earlier, {})
            for referent, chance in (behind or {earlier.referent: 1}).items():
                if kind not in (HE, SHE) or sexes.get(referent, kind) == kind:
                    chances[referent] += share * chance
        chances = {referent: each**_SHARPNESS for referent, each in chances.items()}
        total = sum(chances.values())
        best = max(chances, key=chances.__getitem__, default=None)
        chance = chances[best] / total if total else 0
        if chance >= _SETTLED and best and kind in (HE, SHE):
            sexes[best] = kind
        likely = {who: each / total for who, each in chances.items() if each > _NEGLIGIBLE * total}
        known[pronoun] = {best: 1} if chance >= _SETTLED else likely
        yield Resolution(pronoun, best, chance)


def _likely_options(
    candidates: Antecedents, odds: NDArray[np.float64]
) -> dict[int, list[tuple[int, float]]]:
    """For each pronoun, the options that are worth following, with their odds."""
    totals = np.bincount(candidates.pronouns, odds)
    kept = odds > _NEGLIGIBLE * totals[candidates.pronouns]
    columns = candidates.pronouns[kept], candidates.options[kept], odds[kept]
    options: dict[int, list[tuple[int, float]]] = defaultdict(list)
    for pronoun, option, share in zip(*(column.tolist() for column in columns), strict=True):
        options[pronoun].append((option, share))
    return options


def _may_stand_for(pronoun: EntityMention, referent: Referent) -> bool:
    kind = CLASSES[pronoun.text]
    if kind in (HE, SHE):
        is_other_sex = referent.female == (kind == HE)  # only a title makes it 0 or 1
        return referent.kind == PERSON and not is_other_sex
    if kind == IT:
        return referent.kind == ORGANISATION and not _may_be_empty(pronoun)
    return not (referent.is_named and referent.kind == PERSON)


def _may_be_empty(it: EntityMention) -> bool:
    """ "It is time" and "it is alleged that" are about nothing."""
    sentence = it.sentence
    verb = sentence.heads[it.head]
    below = {sentence.deprels[word] for word, head in enumerate(sentence.heads) if head == verb}
    is_passive = it.relation == "nsubj:pass" and not below.isdisjoint({"ccomp", "csubj:pass"})
    return it.relation == "expl" or is_passive or (it.relation == "nsubj" and "cop" in below)
