"""Runs the dating network over a document: which words name happenings, and when those were."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from tlink.chronology.dating.anchors import Anchors
from tlink.chronology.dating.candidates import CandidateFinder
from tlink.chronology.dating.choice import Choice, choose
from tlink.chronology.dating.network import STATUSES, Network
from tlink.chronology.dating.story import Place, Story
from tlink.chronology.dating.wording import governor_of
from tlink.document.model import ROOT, BlockKind, Status
from tlink.runtime.stopping import checkpoint

LISTED = 0.25
"""A word makes a statement if it has this chance of being in a chronology of everything."""
_WORTH_DATING = 0.1
"""A word with less chance than this of being an entry is dated only if a time modifies it."""
_HEARD = 0.35
"""Words with this chance of being entries sway the dates of the words around them."""
_WORDS_AT_ONCE = 256
_FACT = STATUSES.index(Status.FACT)
_NEVER_FACTS = (Status.NEGATED, Status.DENIED, Status.ALLEGED)
_NOT_TOLD = (BlockKind.FURNITURE, BlockKind.CODE)


@dataclass(slots=True)
class DatedWord:
    """A word that may name a happening, by the indices of its sentence and of itself.

    `chance` is that a chronology of everything in the document would list it, and `importance`
    that it would be a key entry. `status_confidence` is the chance that `status` is right
    about whether it is a fact.
    """

    sentence: int
    word: int
    chance: float
    choice: Choice
    status: Status
    status_confidence: float
    importance: float


def date_words(story: Story, network: Network) -> tuple[Anchors, list[DatedWord]]:
    """The story's anchors, and its words that may name happenings, in text order."""
    mentions = [mention for some in story.times.values() for mention in some]
    for mention in mentions:
        story.row(mention.sentence, mention.head)
    in_times = {(mention.sentence, word) for mention in mentions for word in mention.words}
    rows = {place: story.row(*place) for place in _places(story) if place not in in_times}
    nodes, chances = network.read(story)
    listed = network.listed(nodes, chances)
    anchors = Anchors(story, partial(network.weigh, story, nodes))

    modified = {(m.sentence, governor_of(story.syntax(m.sentence), m)) for m in mentions}
    is_worth_it = (np.maximum(chances, listed) >= _WORTH_DATING).tolist()
    places = [place for place, row in rows.items() if is_worth_it[row] or place in modified]
    finder, dated = CandidateFinder(story, anchors), []
    for first in range(0, len(places), _WORDS_AT_ONCE):
        checkpoint()
        some = places[first : first + _WORDS_AT_ONCE]
        own_rows, candidates = [rows[place] for place in some], finder.of(some)
        candidates.voices[:] = chances[own_rows] >= _HEARD
        ruled = [story.statuses(index).of(word) for index, word in some]
        opinions = network.judge(nodes, own_rows, candidates, ruled)
        choices = choose(candidates, opinions.periods, chances[own_rows], network.calibration)
        listings, keys = listed[own_rows].tolist(), opinions.importance.tolist()
        statuses = opinions.statuses.tolist()
        for n, place in enumerate(some):
            status, sureness = _status(story, place, statuses[n], ruled[n])
            importance = _importance(keys[n], listings[n])
            dated.append(DatedWord(*place, listings[n], choices[n], status, sureness, importance))
    return anchors, dated


def _places(story: Story) -> list[Place]:
    return [
        (index, word)
        for index, sentence in enumerate(story.sentences)
        if story.kinds[index] not in _NOT_TOLD
        for word in sorted(sentence.story)
        if word != ROOT
    ]


def _importance(key: float, chance: float) -> float:
    """`key` was learnt from listed words alone, so it is lowered for one that may not be listed."""
    return round(key * math.sqrt(chance), 3)


def _status(
    story: Story, place: Place, chances: list[float], ruled: Status
) -> tuple[Status, float]:
    """The network says whether it is a fact, and the rules why not, if they can.

    What the rules find negated or alleged is never a fact. If the network disagrees, it is unclear.
    Under a modal verb, the rules alone decide.
    """
    if ruled is not Status.FACT and story.statuses(place[0]).has_modal(place[1]):
        return ruled, 1.0
    fact = chances[_FACT]
    if fact >= 0.5 and ruled not in _NEVER_FACTS:
        return Status.FACT, fact
    if ruled is not Status.FACT:
        return ruled, 1 - fact
    others = [status for status in STATUSES if status is not Status.FACT]
    return max(others, key=lambda status: chances[STATUSES.index(status)]), 1 - fact
