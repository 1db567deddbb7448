"""Lists what each third-person pronoun might stand for, with the features that tell which."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tlink.document.model import ROOT
from tlink.english.lexicon import REPORTING
from tlink.parser.entities.mentions import NAME, PRONOUN, EntityMention
from tlink.parser.entities.weights import FEMALE, ORGANISATION, PERSON

Numbers = NDArray[np.intp]

HE, SHE, IT, THEY = range(4)
CLASSES = {
    word: kind
    for kind, words in enumerate(
        (
            "he him his himself",
            "she her hers herself",
            "it its itself",
            "they them their themselves",
        )
    )
    for word in words.split()
}
VALUES = 16
"""Every feature is a number below this."""

_MOST_OPTIONS = {HE: 20, SHE: 20, IT: 16, THEY: 16}
_ROLES = {"nsubj": 1, "nsubj:pass": 2, "obj": 3, "iobj": 3, "obl": 4, "obl:agent": 4}
_ROLES |= {"nmod:poss": 5, "nmod": 6, "conj": 7, "root": 8, "appos": 9, "compound": 10, "expl": 11}
_CLAUSES = {"root": 1, "conj": 2, "parataxis": 2, "ccomp": 3, "advcl": 4, "acl:relcl": 5}
_DETERMINERS = {"the": 1, "this": 2, "that": 2, "these": 2, "those": 2, "a": 3, "an": 3, "no": 4}
_BREAK = re.compile(r"\n\s*\n")
_QUOTE = re.compile(r'["“”]')
_STEPS = np.array([1, 2, 3, 4, 6, 9, 14, 22, 40])
_CHANCES = np.array([0.03, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97])


class Antecedents(NamedTuple):
    """What each pronoun might stand for.

    A row for each pronoun and option, which are places in `mentions`.

    Each pronoun is also its own option, which means that it stands for none of the others.
    """

    mentions: Sequence[EntityMention]
    pronouns: Numbers
    options: Numbers
    features: Numbers


def antecedents_of(text: str, mentions: Sequence[EntityMention]) -> Antecedents:
    """Lists each third-person pronoun's options, with their features."""
    pronouns, options, ranks = _options(mentions)
    if not pronouns:
        return Antecedents(mentions, *[np.zeros(0, np.intp)] * 3)
    used = sorted(set(options))
    places = np.array([pronouns, options])
    own, other = np.searchsorted(used, places)
    columns = _features(_Facts(text, mentions, used), own, other, np.array(ranks))
    features = columns.T + VALUES * np.arange(len(columns))
    return Antecedents(mentions, places[0], places[1], features)


def _options(mentions: Sequence[EntityMention]) -> tuple[list[int], list[int], list[int]]:
    """Each pronoun's nearest earlier mentions that agree with it, and how near each one is."""
    earlier: list[list[int]] = [[], [], [], []]
    pronouns: list[int] = []
    options: list[int] = []
    ranks: list[int] = []
    for place, mention in enumerate(mentions):
        if mention.form is PRONOUN:
            if (kind := CLASSES.get(mention.text)) is None:
                continue
            own = [place, *earlier[kind][: -_MOST_OPTIONS[kind] - 1 : -1]]
            pronouns += [place] * len(own)
            options += own
            ranks += range(len(own))
            earlier[kind].append(place)
        elif not mention.beside:
            for kind in _agreeing(mention):
                earlier[kind].append(place)
    return pronouns, options, ranks


def _agreeing(mention: EntityMention) -> tuple[int, ...]:
    is_plural = mention.is_plural
    if is_plural and mention.form is not NAME:
        return (THEY,)
    chances, referent = mention.chances, mention.referent
    female = referent.female if referent and referent.is_named else chances[FEMALE]
    sexes = (HE,) if female < 0.02 else (SHE,) if female > 0.98 else (HE, SHE)
    if referent and referent.is_named and referent.kind == PERSON:
        return sexes
    if chances[PERSON] > 0.9 and not is_plural:
        return sexes if mention.form is NAME else (*sexes, THEY)
    is_many = is_plural or chances[ORGANISATION] > 0.15
    return (IT, *sexes * (chances[PERSON] > 0.15), *(THEY,) * is_many)


class _Facts:
    """What is known of some mentions, as a column for each fact."""

    def __init__(self, text: str, mentions: Sequence[EntityMention], places: list[int]) -> None:
        chosen = [mentions[place] for place in places]
        counts = Counter(mention.referent for mention in mentions)
        counts[None] = 0
        firsts = {mention.referent: mention for mention in reversed(mentions)}
        self.chances = np.digitize([_chances_of(mention) for mention in chosen], _CHANCES).T
        rows = [
            (*_of_words(m), counts[m.referent], firsts[m.referent] is m, m.index, m.head, m.start)
            for m in chosen
        ]
        (
            self.form,
            self.role,
            self.clause,
            self.reports,
            self.governor,
            self.above,
            self.detail,
            self.count,
            self.is_first,
            self.sentence,
            self.head,
            starts,
        ) = np.array(rows).T
        self.kind = np.array([CLASSES.get(mention.text, 0) for mention in chosen])
        lemmas: dict[str, int] = {}
        self.verb = np.array([lemmas.setdefault(_governing(m), len(lemmas)) for m in chosen])
        breaks = [0, *(match.end() for match in _BREAK.finditer(text))]
        quotes = [match.start() for match in _QUOTE.finditer(text)]
        self.paragraph = np.searchsorted(breaks, np.array(starts), side="right")
        opening = np.searchsorted(quotes, np.take(breaks, self.paragraph - 1))
        self.is_quoted = (np.searchsorted(quotes, starts) - opening) % 2


def _chances_of(mention: EntityMention) -> tuple[float, float, float]:
    """That it is a person, an organisation and a woman, by all that the document says of it."""
    own, referent = mention.chances, mention.referent
    if not (referent and referent.is_named):
        return own[PERSON], own[ORGANISATION], own[FEMALE]
    person = max(own[PERSON], 0.9 * (referent.kind == PERSON))
    organisation = max(own[ORGANISATION], 0.9 * (referent.kind == ORGANISATION))
    return person, organisation, own[FEMALE] if referent.female == 0.5 else referent.female


def _governing(mention: EntityMention) -> str:
    return mention.sentence.lemmas[mention.sentence.heads[mention.head]]


def _of_words(mention: EntityMention) -> tuple[int, ...]:
    """Its form and role; its governor's role, sense, place and own governor; and one detail."""
    sentence, head = mention.sentence, mention.head
    governor = sentence.heads[head]
    clause = _CLAUSES.get(sentence.deprels[governor], 0) if governor != ROOT else 6
    above = sentence.heads[governor] if governor != ROOT else ROOT
    if mention.form is PRONOUN:
        detail = 5 + mention.text.endswith(("self", "selves"))
        detail += 2 * (sentence.upos[governor] != "VERB")
    elif mention.form is NAME:
        detail = 9 + bool(mention.title or mention.descriptions) + 2 * (len(mention.words) > 1)
    else:
        near = range(max(head - 3, 0), head)
        below = [sentence.words[word].lower() for word in near if sentence.heads[word] == head]
        first, second, *_ = *below, "", ""
        first = first if first in _DETERMINERS or first in CLASSES else second
        detail = 13 if first in CLASSES or first in ("my", "our") else _DETERMINERS.get(first, 0)
    form = mention.form + 4 * mention.is_plural
    reports = _governing(mention) in REPORTING
    return form, _ROLES.get(mention.relation, 0), clause, reports, governor, above, detail


def _step(counts: Numbers) -> Numbers:
    return _STEPS.searchsorted(counts, "right")


def _features(facts: _Facts, own: Numbers, other: Numbers, ranks: Numbers) -> Numbers:
    """`own` and `other` are the rows of the pronoun and its option. No option has zeros."""
    kind = facts.kind[own]
    gap = facts.sentence[own] - facts.sentence[other]
    governor, role = facts.governor[other], facts.role[other]
    # The place of the first of these that holds.
    closeness = np.argmax(
        [
            gap > 0,
            governor == facts.governor[own],
            governor == facts.above[own],
            facts.above[other] == facts.governor[own],
            facts.head[other] == facts.above[own],
            ranks >= 0,
        ],
        axis=0,
    )
    person, organisation, female = facts.chances[:, other]
    is_subject = (role == 1) | (role == 2)
    # How many subjects lie between the two. Each pronoun's rows start with its own, at rank 0.
    subjects: Numbers = np.cumsum(is_subject)
    between = subjects - is_subject - subjects[np.arange(len(ranks)) - ranks]
    of_option = [
        _step(ranks),
        _step(gap),
        np.clip(between, 0, 4) + 5 * is_subject,
        np.minimum(facts.paragraph[own] - facts.paragraph[other], 3),
        closeness,
        facts.form[other],
        role,
        facts.clause[other],
        facts.detail[other],
        _step(facts.count[other]),
        facts.is_first[other] + 2 * (facts.role[own] == role),
        facts.reports[other] + 2 * facts.reports[own] + 4 * (facts.verb[own] == facts.verb[other]),
        facts.is_quoted[other] + 2 * facts.is_quoted[own],
        np.where(kind <= SHE, person, 8 + np.maximum(person, organisation) // 2),
        np.where(kind > SHE, 8 + organisation // 2, np.where(kind == HE, 7 - female, female)),
        abs(person - facts.chances[0, own]) // 2 + 4 * (kind > SHE),
    ]
    of_pronoun = [
        np.maximum(kind, SHE) + 4 * (ranks == 0),
        facts.role[own],
        facts.clause[own],
        facts.detail[own],
        np.where(kind <= SHE, 8, np.maximum(facts.chances[0, own], facts.chances[1, own])),
    ]
    return np.concatenate([(np.array(of_option) + 1) * (ranks > 0), of_pronoun])
